// Finding words in the dialogues, and marking them. Curly and straight quotes are alike, as are all spaces.
const SNIPPET = 50;
let searchTexts;

/** A pattern for each word or "phrase" of the query. A dialogue's title is one phrase. */
function termsOf(query) {
  const plain = query.trim().replace(/[“”„«»]/g, '"');
  const isTitle = /^[^"]+, trial \d+$/.test(plain);
  const terms = isTitle ? [plain] : [...plain.matchAll(/"([^"]*)"?|\S+/g)].map((match) => match[1] ?? match[0]);
  return terms.map((term) => term.trim()).filter(Boolean).map((term) => {
    const escaped = term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    const loose = escaped.replace(/['‘’]/g, "['‘’]").replace(/"/g, '["“”]').replace(/\s+/g, "\\s+");
    return new RegExp(isTitle ? `^${loose}$` : loose, "im");
  });
}

/** All that can be found in each dialogue, by the cells' `place`. */
function loadSearchTexts() {
  return (searchTexts ??= ofEachDialogue(textOfDialogue).then((texts) => {
    for (const { title, cells } of rows) {
      for (const { place, cause, labels } of cells.filter(Boolean)) {
        texts[place] = [texts[place], title, cause?.text, cause?.family, ...labels.tag, ...labels.rule].join("\n");
      }
    }
    return texts;
  }));
}

function textOfDialogue({ turns, goal, reason, end, checks }) {
  const unmet = checks.filter((check) => check.outcome !== "passed").map((check) => check.text);
  const said = turns.flatMap((turn) => [textOfReply(turn), ...(turn.calls ?? []).map(textOfCall)]);
  const asSent = turns.filter((turn) => turn.marks).map((turn) => turn.text);
  return [...said, goal, reason, ...unmet, end, ...asSent].join("\n");
}

/** The words around the first term's first match, within its line. */
function snippetOf(text, [term]) {
  const { index: start, 0: found } = term.exec(text), end = start + found.length;
  const before = text.slice(Math.max(start - SNIPPET, 0), start), after = text.slice(end, end + SNIPPET);
  const cut = (part, line) => (line.length === SNIPPET && line === part ? "…" : "");
  const head = before.split("\n").at(-1), tail = after.split("\n")[0];
  return `${cut(before, head)}${head}${found}${tail}${cut(after, tail)}`;
}

/** Put each match under `root` in a <mark>, also where it runs over several elements. */
function highlight(root, terms) {
  if (!terms.length) return;
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT), nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  const pattern = new RegExp(terms.map((term) => term.source).join("|"), "gim");
  const matches = [...nodes.map((node) => node.data).join("").matchAll(pattern)];
  let offset = 0;
  for (const node of nodes) {
    const start = offset, end = (offset += node.length);
    const inside = matches.filter((match) => match.index < end && match.index + match[0].length > start);
    for (const match of inside.reverse()) {
      const range = new Range();
      range.setStart(node, Math.max(match.index, start) - start);
      range.setEnd(node, Math.min(match.index + match[0].length, end) - start);
      range.surroundContents(element("mark"));
    }
  }
}
