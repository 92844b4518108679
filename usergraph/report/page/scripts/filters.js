// Which dialogues the filters let through. An entry of the list has a `row`, and the `cells` that passed the filters.
const CHANGES = ["worse", "better", "changed"];

/** The entries, and what they were chosen from. A filter by change gives one entry for each goal. */
async function applyFilters(filters) {
  const terms = termsOf(filters.search), texts = terms.length ? await loadSearchTexts() : null;
  const fits = (cell) => fitsLabels(cell, filters) && terms.every((term) => term.test(texts[cell.place]));
  const [outcome, column] = filters.outcome.split(":");
  const byGoal = CHANGES.includes(outcome);
  const entries = byGoal ? changedGoals(outcome, column, fits) : dialoguesWith(outcome, column, fits);
  return { entries, byGoal, terms, texts, total: byGoal ? rowsByGoal.size : rows.length };
}

function fitsLabels({ cause, labels }, filters) {
  return (!filters.blame || named(cause?.party) === filters.blame)
    && (!filters.cause || cause?.key === filters.cause || cause?.family === filters.cause)
    && Object.keys(labels).every((kind) => !filters[kind] || labels[kind].includes(filters[kind]));
}

/** The rows with the outcome in the run of `column`, or else in every run. */
function dialoguesWith(outcome, column, fits) {
  return rows.flatMap((row) => {
    const asked = (column ? [row.cells[Number(column)]] : row.cells).filter(Boolean);
    const cells = asked.every((cell) => !outcome || cell.outcome === outcome) ? asked.filter(fits) : [];
    return cells.length ? [{ row, cells }] : [];
  });
}

/** The goals that went that `way` against the first run. Each has all its trials, and the row that shows it best. */
function changedGoals(way, column, fits) {
  const changes = new Map();
  index.changes.forEach((goals, at) => {
    const ways = way === "changed" ? ["better", "worse"] : at === Number(column) ? [way] : [];
    for (const each of ways) for (const id of goals[each]) changes.set(id, { at, isWorse: each === "worse" });
  });
  return [...rowsByGoal].filter(([id]) => changes.has(id)).flatMap(([id, trials]) => {
    const { at, isWorse } = changes.get(id), [good, bad] = isWorse ? [0, at] : [at, 0];
    const failures = trials.filter((row) => row.cells[bad]?.outcome === "failed");
    const row = failures.find((each) => each.cells[good]?.outcome === "passed") ?? failures[0] ?? trials[0];
    const cells = trials.flatMap((each) => each.cells).filter((cell) => cell && fits(cell));
    return cells.length ? [{ row, cells, trials }] : [];
  });
}
