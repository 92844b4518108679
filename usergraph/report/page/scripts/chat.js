// One run's dialogue: a verdict that stays in view, above the goal, the checks and the turns, which scroll.
const CHECK_MARKS = { passed: "✓", failed: "✗", unscored: "?" };

function chatElement(dialogue, { column, outcome }) {
  const { blame, reason } = dialogue;
  const turns = dialogue.turns.map((turn, number) => turnElement(turn, number, blame));
  const goal = element("h3", "", "Goal");
  const commands = outcome !== "passed" && commandsElement(dialogue, index.notes[column]);
  const body = element("div", "body",
    goal,
    element("p", "goal-text", dialogue.goal),
    element("ul", "checks", ...dialogue.checks.map((check) => checkElement(check, turns))),
    dialogue.scores && folded("part", "scores", element("pre", "", dialogue.scores)),
    commands,
    element("h3", "", "Turns"),
    ...turns,
    element("p", "note", `End: ${dialogue.end}`));
  body.tabIndex = 0;
  const jumps = [jump("Goal and checks", goal), jump("Rerun", commands), jump(`Turn ${blame?.turn}`, turns[blame?.turn])];
  const verdict = element("div", "verdict",
    element("div", "outcome", isComparison && element("b", "", index.runs[column]), chip(outcome),
      blame && element("small", "", `blame: ${named(blame.party)}`), element("span", "jumps", ...jumps)),
    reason && element("p", "reason", reason));
  return element("section", "chat", verdict, body);
}

function checkElement({ outcome, text, quote, turn }, turns) {
  return element("li", outcome, element("b", "", CHECK_MARKS[outcome]), text, quote && ` “${quote}”`, " ",
    outcome === "failed" && jump(`turn ${turn}`, turns[turn]));
}

/** A button that scrolls to `target`, if there is one. */
function jump(label, target) {
  return target && button("link", () => reveal(target), label);
}

/** Scroll the chat's body, and nothing around it, so that `target` is `gap` pixels from its top. */
function reveal(target, gap = 8) {
  const body = target.closest(".body");
  body.scrollTop += target.getBoundingClientRect().top - body.getBoundingClientRect().top - gap;
}

/** Scroll to what was searched for, or else to the wrong argument or the blamed turn, with a little of what led to it. */
function revealFinding(chat) {
  const targets = [".turn .said mark", ".turn mark", ".blamed dt.wrong", ".blamed"];
  const target = targets.map((selector) => chat.querySelector(selector)).find(Boolean);
  if (!target) return;
  target.closest("details")?.setAttribute("open", "");
  reveal(target, chat.querySelector(".body").clientHeight / 4);
}
