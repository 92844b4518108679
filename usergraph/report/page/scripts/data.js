// The index, and the packed blocks of dialogues. A row is a goal and a trial, with a cell for each run.
const index = JSON.parse(byId("index").textContent);
const blocks = document.querySelectorAll("script.block");
const isComparison = index.runs.length > 1;
const hasTrials = index.rows.some(([, trial]) => trial > 0);
const rows = index.rows.map(([id, trial, cells]) => ({
  id,
  trial,
  title: hasTrials ? `${id}, trial ${trial}` : id,
  cells: cells.map(unpackCell),
}));
const rowsByGoal = new Map(rows.map((row) => [row.id, []]));
for (const row of rows) rowsByGoal.get(row.id).push(row);

function unpackCell(cell, column) {
  if (!cell) return null;
  const [outcome, cause, turns, labels, place] = cell;
  return { column, outcome, turns, place, cause: index.causes[cause], labels: index.labels[labels] };
}

function unpackBlock(number) {
  const text = atob(blocks[number].textContent), bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

async function dialogueOf(cell) {
  return (await unpackBlock(Math.floor(cell.place / index.block)))[cell.place % index.block];
}

/** What `pick` takes from each dialogue, by the cells' `place`. */
async function ofEachDialogue(pick) {
  const picked = [];
  for (let number = 0; number < blocks.length; number++) picked.push(...(await unpackBlock(number)).map(pick));
  return picked;
}
