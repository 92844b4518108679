// The list of dialogues, a page at a time.
const PAGE = 100;
let listed = { entries: [], terms: [] };

function showList(result) {
  listed = result;
  byId("count").textContent = `${listed.entries.length} of ${listed.total}${listed.byGoal ? " goals" : ""}`;
  byId("export").disabled = !listed.entries.length;
  byId("rows").replaceChildren();
  showMore();
}

function showMore() {
  const shown = byId("rows").childElementCount;
  byId("rows").append(...listed.entries.slice(shown, shown + PAGE).map(entryElement));
  byId("more").hidden = shown + PAGE >= listed.entries.length;
}

/** The row's place in the list, or -1. Where goals are listed, any trial has its goal's. */
function positionOf(row) {
  return listed.entries.findIndex((entry) => entry.row === row || entry.trials?.includes(row));
}

function focusEntry(position) {
  while (byId("rows").childElementCount <= position) showMore();
  const link = byId("rows").children[position];
  link?.focus({ preventScroll: true });
  link?.scrollIntoView({ block: "nearest" });
}

function entryElement(entry) {
  const { row, cells, trials } = entry, { domain, tag } = cells[0].labels;
  const title = element("span", "", trials ? row.id : row.title);
  const name = element("span", "", title, element("small", "", dotted(domain.join(", "), tag.join(", "))));
  const outcomes = row.cells.map((cell, column) => cellElement(cell, column, entry));
  const snippet = listed.texts && element("small", "snippet", snippetOf(listed.texts[cells[0].place], listed.terms));
  const link = element("a", "row", name, element("span", "cells", ...outcomes, snippet));
  for (const part of [title, ...outcomes, snippet].filter(Boolean)) highlight(part, listed.terms);
  link.href = addressOf(listed.filters, row);
  link.onclick = (event) => {
    if (!isPlainClick(event)) return;
    event.preventDefault();
    openDialogue(row);
  };
  return link;
}

function cellElement(cell, column, { trials }) {
  const run = isComparison && index.runs[column];
  if (!cell) return element("small", "", dotted(run, "not run"));
  const outcomes = (trials ?? []).map((row) => row.cells[column]?.outcome).filter(Boolean);
  const passes = outcomes.filter((outcome) => outcome === "passed").length;
  const size = outcomes.length > 1 ? `passed ${passes} of ${outcomes.length} trials` : `${cell.turns} turns`;
  const about = dotted(run, size, cell.cause && `blame: ${named(cell.cause.party)}`);
  return element("span", "", chip(cell.outcome), " ", cell.cause?.text, element("small", "", about));
}
