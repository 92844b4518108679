// A reply from its marks: text, a tag that opens, or nothing to close one. Only these tags are made.
const REPLY_TAGS = new Set("p em strong s code pre ul ol li blockquote hr table thead tbody tr th td".split(" "));
const INLINE_TAGS = new Set(["em", "strong", "s", "code", "a"]);
const DEEPEST = 40;

function replyElement({ text, marks }) {
  if (!marks) return element("p", "said", text || "(nothing)");
  const open = [element("div", "said markdown")];
  for (const mark of marks) {
    const parent = open[Math.min(open.length - 1, DEEPEST)];
    if (typeof mark === "string") parent.append(mark);
    else if (mark.length) open.push(parent.appendChild(markElement(...mark)));
    else open.pop();
  }
  return open[0];
}

function markElement(tag, start) {
  if (tag === "ol") return Object.assign(element("ol"), { start });
  if (REPLY_TAGS.has(tag)) return element(tag);
  return tag === "a" ? element("span", "was-link") : element("p", "heading");
}

/** The reply's words as they are shown, with a line for each block. */
function textOfReply({ text, marks }) {
  const textOf = (mark) => (typeof mark === "string" ? mark : mark.length && !INLINE_TAGS.has(mark[0]) ? "\n" : "");
  return marks ? marks.map(textOf).join("") : text;
}
