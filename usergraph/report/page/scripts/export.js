// Saving the dialogues that passed the filters.
async function exportCsv() {
  const cells = listed.entries.flatMap((entry) => entry.cells);
  const lines = await ofEachDialogue((dialogue) => dialogue.csv);
  const file = new Blob(["\ufeff", index.header, ...cells.map((cell) => lines[cell.place])], { type: "text/csv" });
  Object.assign(element("a"), { href: URL.createObjectURL(file), download: "dialogues.csv" }).click();
}
