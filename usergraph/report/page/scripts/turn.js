// One turn: the calls that were made in it, and then the words that they led to.
function turnElement(turn, number, blame) {
  const { speaker, calls = [], faults = [] } = turn;
  const heading = dotted(String(number), named(speaker), turn.source, turn.seconds);
  const behind = [turn.marks && `as sent: ${turn.text}`, turn.behind].filter(Boolean).map((text) => element("pre", "", text));
  const bubble = element("div", `bubble by-${speaker}`,
    behind.length ? folded("", heading, ...behind) : element("small", "", heading),
    (turn.text || !calls.length) && replyElement(turn),
    turn.read && element("small", "read", `read: ${turn.read}`));
  return element("div", blame?.turn === number ? `turn blamed ${blame.party}` : "turn",
    ...calls.map((call) => callElement(call, speaker)),
    bubble,
    ...faults.map(([party, reason]) => element("p", `why ${party}`, reason)));
}
