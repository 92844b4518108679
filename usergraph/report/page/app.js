"use strict";
// Text from a dialogue reaches the page only through `element`, which makes text nodes of it.
const byId = (id) => document.getElementById(id);
const index = JSON.parse(byId("index").textContent);
const blocks = document.querySelectorAll("script.block");
const rows = index.rows.map(([id, trial, domains, cells]) => ({
  id, trial, domains,
  cells: cells.map((cell) => cell && { outcome: cell[0], cause: cell[1], turns: cell[2], place: cell[3] }),
}));
const PAGE = 100;
const NAMES = { system: "bot", unscored: "not scored" };
const MARKS = { passed: "✓", failed: "✗", unscored: "?" };
const FILTERS = ["search", "outcome", "party", "domain", "cause"];
const hasTrials = rows.some((row) => row.trial > 0);
let matching = rows, current = -1, latest = 0, searchable;

const named = (word) => NAMES[word] ?? word;
const outcomeOf = (passed) => (passed === null ? "unscored" : passed ? "passed" : "failed");
const titleOf = (row) => (hasTrials ? `${row.id}, trial ${row.trial}` : row.id);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

function unpack(number) {
  const text = atob(blocks[number].textContent), bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

async function ofEach(pick) {
  const picked = [];
  for (let number = 0; number < blocks.length; number++) picked.push(...(await unpack(number)).map(pick));
  return picked;
}

function wordsOf(dialogue) {
  const turns = dialogue.turns.map((turn) => `${turn.text} ${turn.tool_calls ? JSON.stringify(turn.tool_calls) : ""}`);
  return [dialogue.id, dialogue.goal, dialogue.blame?.reason, dialogue.error, ...turns].join("\n").toLowerCase();
}

async function filter() {
  const request = ++latest;
  const [search, outcome, party, domain, cause] = FILTERS.map((id) => byId(id).value);
  const query = search.trim().toLowerCase();
  const terms = [...query.matchAll(/"([^"]+)"|\S+/g)].map((match) => match[1] ?? match[0]);
  if (query) byId("count").textContent = "Searching…";
  const texts = query && (await (searchable ??= ofEach(wordsOf)));
  if (request !== latest) return;
  const fits = (cell) => cell
    && (["", "changed", cell.outcome].includes(outcome))
    && (!party || index.causes[cell.cause]?.[0] === party)
    && (!cause || String(cell.cause) === cause)
    && (!query || terms.every((term) => texts[cell.place].includes(term)));
  const hasChanged = (row) => new Set(row.cells.filter(Boolean).map((cell) => cell.outcome)).size > 1;
  matching = rows.filter((row) => row.cells.some(fits)
    && (!domain || row.domains.split(", ").includes(domain))
    && (outcome !== "changed" || hasChanged(row)));
  byId("count").textContent = `${matching.length} of ${rows.length}`;
  byId("rows").replaceChildren();
  showMore();
}

function showMore() {
  const shown = byId("rows").childElementCount;
  matching.slice(shown, shown + PAGE).forEach((row, offset) => {
    const name = element("span", "", titleOf(row), element("small", "", row.domains));
    const button = element("button", "row", name, ...row.cells.map(cellOf));
    button.onclick = () => open(shown + offset);
    byId("rows").append(button);
  });
  byId("more").hidden = shown + PAGE >= matching.length;
}

function cellOf(cell, column) {
  if (!cell) return element("small", "", "not run");
  const [party, cause] = index.causes[cell.cause] ?? [];
  const about = [index.runs.length > 1 && index.runs[column], `${cell.turns} turns`, party && `blame: ${named(party)}`];
  const chip = element("span", `chip ${cell.outcome}`, named(cell.outcome));
  return element("span", "", chip, " ", cause, element("small", "", about.filter(Boolean).join(" · ")));
}

function turnOf(turn, number, dialogue) {
  const { speaker, text, tool_calls: calls, read, raw, source, ...rest } = turn, seconds = dialogue.turn_seconds[number];
  const faults = [dialogue.blame, ...dialogue.slips].filter((fault) => fault?.turn === number);
  const label = [number, named(speaker), source, seconds !== undefined && `${seconds.toFixed(2)} s`];
  const behind = Object.entries({ "raw output": raw, ...rest }).filter(([, value]) => value !== undefined)
    .map(([name, value]) => element("pre", "", `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`));
  const heading = label.filter((part) => part || part === 0).join(" · ");
  return element("div", `turn by-${speaker} ${faults[0]?.party ?? ""} ${dialogue.blame?.turn === number ? "blamed" : ""}`,
    behind.length ? element("details", "", element("summary", "", heading), ...behind) : element("small", "", heading),
    element("p", "", text || (calls ? "" : "(nothing)")),
    ...(read ? [element("small", "read", `read: ${read}`)] : []),
    ...(calls ?? []).map((call) => element("pre", "", `calls ${JSON.stringify(call)}`)),
    ...[...new Set(faults.map((fault) => fault.reason))].map((reason) => element("div", "why", reason)));
}

function chatOf(dialogue, column) {
  const { blame } = dialogue, outcome = outcomeOf(dialogue.success);
  const checks = dialogue.checks.map((check) => element("li", outcomeOf(check.passed),
    element("b", "", MARKS[outcomeOf(check.passed)]),
    check.task !== null && `${dialogue.domains[check.task]}: `, check.reason, check.quote && ` “${check.quote}”`));
  const verdict = blame ? `Blame: ${named(blame.party)}${blame.turn === null ? "" : `, turn ${blame.turn}`}. ${blame.reason}`
    : dialogue.unscored_reason ?? dialogue.error;
  return element("section", "",
    index.runs.length > 1 && element("h3", "", index.runs[column]),
    element("p", "", element("span", `chip ${outcome}`, named(outcome)), " ", verdict),
    element("h3", "", "Goal"), element("p", "", dialogue.goal), element("ul", "checks", ...checks),
    ...dialogue.turns.map((turn, number) => turnOf(turn, number, dialogue)),
    element("p", "note", `End: ${dialogue.end_reason}`));
}

async function open(position) {
  const row = matching[position];
  if (!row) return;
  current = position;
  const chats = await Promise.all(row.cells.map(async (cell, column) => cell
    && chatOf((await unpack(Math.floor(cell.place / index.block)))[cell.place % index.block], column)));
  if (current !== position) return;
  const viewer = byId("viewer");
  byId("title").textContent = titleOf(row);
  byId("chats").replaceChildren(...chats.filter(Boolean));
  viewer.style.setProperty("--columns", byId("chats").childElementCount);
  if (!viewer.open) {
    viewer.showModal();
    byId("close").focus();
  }
  viewer.scrollTop = 0;
  viewer.querySelector(".blamed")?.scrollIntoView({ block: "nearest" });
}

async function exportCsv() {
  const lines = await ofEach((dialogue) => dialogue.csv);
  const chosen = matching.flatMap((row) => row.cells.filter(Boolean).map((cell) => lines[cell.place]));
  const link = element("a");
  link.href = URL.createObjectURL(new Blob(["\ufeff", index.header, ...chosen], { type: "text/csv" }));
  link.download = "dialogues.csv";
  link.click();
}

const domains = new Set(rows.flatMap((row) => row.domains.split(", ")).filter(Boolean));
for (const domain of [...domains].sort()) byId("domain").append(new Option(domain, domain));
index.causes.forEach(([party, cause], number) => byId("cause").append(new Option(`${named(party)}: ${cause}`, number)));
for (const id of FILTERS) byId(id).oninput = filter;
for (const button of document.querySelectorAll("[data-cause]")) {
  button.onclick = async () => {
    for (const id of FILTERS) byId(id).value = id === "cause" ? button.dataset.cause : "";
    await filter();
    byId("rows").firstChild.focus({ preventScroll: true });
    byId("dialogues").scrollIntoView();
  };
}
byId("more").onclick = showMore;
byId("export").onclick = exportCsv;
byId("close").onclick = () => byId("viewer").close();
byId("previous").onclick = () => open(current - 1);
byId("next").onclick = () => open(current + 1);
document.onkeydown = (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (byId("viewer").open) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) open(current + step);
  } else if (event.key === "/" && event.target !== byId("search")) {
    event.preventDefault();
    byId("search").focus();
  }
};
filter();
