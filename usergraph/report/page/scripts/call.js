// A tool call: its arguments, each wrong one beside what was expected, and what came back.
const SHORT_PART = { lines: 6, characters: 400 };

function callElement(call, speaker) {
  const heading = element("div", "", `${named(speaker)} calls `, element("code", "", call.name),
    ...call.states.flatMap((state) => [" ", element("span", `chip ${state === "failed" ? "failed" : "unknown"}`, state)]));
  const pairs = element("dl", "", ...call.arguments.flatMap(argumentElements));
  return element("div", `call by-${speaker}`, heading, call.arguments.length && pairs, ...call.parts.map(partElement));
}

function argumentElements({ name, given, expected }) {
  if (!expected.length) return [element("dt", "", name), element("dd", "", element("pre", "", given))];
  const sides = [
    sideElement("failed", "given", given ?? "(left out)", expected.join("\n")),
    ...expected.map((value) => sideElement("passed", "expected", value, given ?? "")),
  ];
  return [element("dt", "wrong", `✗ ${name}`), element("dd", "wrong", ...sides)];
}

/** One of the two values, with the lines that the `other` lacks in bold. */
function sideElement(tone, label, value, other) {
  const bare = (line) => line.replace(/^(\s|- )+/, "").trimEnd().toLowerCase();
  const shared = new Set(other.split("\n").map(bare));
  const lines = value.split(/(?<=\n)/).map((line) => (shared.has(bare(line)) ? line : element("b", "", line)));
  return element("div", tone, element("small", "", label), element("pre", "", ...lines));
}

/** A result, an error or the changes. A long one is folded. */
function partElement([name, text]) {
  const lines = text.split("\n").length, isShort = lines <= SHORT_PART.lines && text.length <= SHORT_PART.characters;
  const label = isShort || lines === 1 ? name : `${name}, ${lines} lines`;
  return Object.assign(folded("part", label, element("pre", "", text)), { open: isShort });
}

function textOfCall(call) {
  const given = call.arguments.map(({ name, given, expected }) => [`${name}: ${given ?? ""}`, ...expected].join("\n"));
  return [call.name, ...given, ...call.parts.map(([, text]) => text)].join("\n");
}
