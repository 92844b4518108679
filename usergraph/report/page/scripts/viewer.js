// The dialog that shows a row: its runs side by side, or on a narrow screen one at a time.
const viewer = byId("viewer");
let viewed = null;

function openDialogue(row) {
  // On the way back the list scrolls to the dialogue that was read last, and the browser must not undo that.
  history.scrollRestoration = "manual";
  return go(addressOf(listed.filters, row), { cause: "opened" });
}

function switchDialogue(row) {
  return go(addressOf(listed.filters, row), { replace: true });
}

function stepDialogue(step) {
  const position = positionOf(readAddress().row), entry = position >= 0 && listed.entries[position + step];
  if (entry) switchDialogue(entry.row);
}

/** Go back to the list. A dialogue that was reached by its address has none behind it. */
function leaveDialogue() {
  if (history.state === "opened") history.back();
  else switchDialogue(null);
}

/** Show `row`, whose `dialogues` are those of its cells. */
function showViewer(row, dialogues) {
  const cells = row.cells.filter(Boolean), chats = cells.map((cell, at) => chatElement(dialogues[at], cell));
  viewed = row;
  showHeading(row);
  byId("chats").replaceChildren(...chats);
  byId("tabs").replaceChildren(...(cells.length > 1 ? cells : []).map((cell, at) =>
    button("", () => selectChat(at), element("span", "", index.runs[cell.column]), chip(cell.outcome))));
  viewer.style.setProperty("--columns", chats.length);
  for (const part of [byId("title"), ...viewer.querySelectorAll(".reason, .goal-text, .checks, .turn")]) {
    highlight(part, listed.terms);
  }
  const isOpening = !viewer.open;
  if (isOpening) viewer.showModal();
  if (isOpening || !viewer.matches(":focus-within") || document.activeElement.disabled) byId("close").focus();
  chats.forEach(revealFinding);
  selectChat(Math.max(cells.findLastIndex((cell) => cell.outcome === "failed"), 0));
}

function showHeading(row) {
  const position = positionOf(row), trials = rowsByGoal.get(row.id);
  byId("title").textContent = row.title;
  byId("position").textContent = position < 0 ? "" : `${position + 1} of ${listed.entries.length}`;
  byId("previous").disabled = position <= 0;
  byId("next").disabled = position < 0 || position === listed.entries.length - 1;
  byId("trials").replaceChildren(...(trials.length > 1 ? trials : []).map((trial) => trialElement(trial, trial === row)));
}

function trialElement(row, isShown) {
  const outcomes = row.cells.filter(Boolean).map((cell) => cell.outcome);
  const keys = outcomes.map((outcome) => element("i", `key ${outcome}`));
  const title = `Trial ${row.trial}: ${outcomes.map(named).join(", ")}`;
  const made = button("", () => switchDialogue(row), ...keys, String(row.trial));
  return Object.assign(made, { title, ariaLabel: title, ariaPressed: isShown });
}

function selectChat(selected) {
  [...byId("chats").children].forEach((chat, at) => chat.classList.toggle("selected", at === selected));
  [...byId("tabs").children].forEach((tab, at) => (tab.ariaPressed = at === selected));
  revealFinding(byId("chats").children[selected]);
}

function hideViewer() {
  if (!viewed) return;
  const position = positionOf(viewed);
  viewed = null;
  viewer.close();
  focusEntry(position);
  requestAnimationFrame(() => (history.scrollRestoration = "auto"));
}
