// Showing what the address names, and the events that change it.
let latestRequest = 0;

async function showAddress() {
  const request = ++latestRequest, { filters, row } = readAddress();
  for (const field of form.elements) if (field.value !== filters[field.name]) field.value = filters[field.name];
  byId("clear").hidden = !Object.values(filters).some(Boolean);
  if (!listed.filters || byId("rows").ariaBusy === "true" || addressOf(filters) !== addressOf(listed.filters)) {
    byId("rows").ariaBusy = true;
    if (filters.search) byId("count").textContent = "Searching…";
    const result = await applyFilters(filters);
    if (request !== latestRequest) return;
    showList({ ...result, filters });
    byId("rows").ariaBusy = false;
  }
  if (!row) return hideViewer();
  const dialogues = await Promise.all(row.cells.filter(Boolean).map(dialogueOf));
  if (request === latestRequest) showViewer(row, dialogues);
}

function onFilter({ target }) {
  // One search is one entry of the history, however many keys it takes.
  const filters = { ...readAddress().filters, [target.name]: target.value };
  go(addressOf(filters), { cause: target.name, replace: target.name === "search" && history.state === "search" });
}

async function onFilterLink(event) {
  if (!isPlainClick(event)) return;
  event.preventDefault();
  await go(event.currentTarget.getAttribute("href"));
  byId("rows").firstChild?.focus({ preventScroll: true });
  byId("dialogues").scrollIntoView();
}

function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (viewer.open && step) {
    event.preventDefault();
    stepDialogue(step);
  } else if (!viewer.open && event.key === "/" && event.target !== byId("search")) {
    event.preventDefault();
    byId("search").focus();
  }
}

for (const link of document.querySelectorAll("[data-filter]")) link.onclick = onFilterLink;
for (const link of document.querySelectorAll("[data-jump]")) link.onclick = () => byId(link.dataset.jump).scrollIntoView();
form.oninput = onFilter;
form.onsubmit = (event) => event.preventDefault();
byId("clear").onclick = () => go("#");
byId("more").onclick = showMore;
byId("export").onclick = exportCsv;
byId("previous").onclick = () => stepDialogue(-1);
byId("next").onclick = () => stepDialogue(1);
byId("close").onclick = () => viewer.close();
viewer.onclose = () => viewed && !viewer.open && leaveDialogue();
document.onkeydown = onKey;
window.onpopstate = showAddress;
showAddress().then(() => byId("clear").hidden || byId("dialogues").scrollIntoView());
