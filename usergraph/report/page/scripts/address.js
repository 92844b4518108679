// The address names the filters and the open dialogue, and the page shows whatever it names.
const form = byId("filters");
const FILTERS = [...form.elements].map((field) => field.name);

/** The address's filters, and its dialogue's row if it names one. */
function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const filters = Object.fromEntries(FILTERS.map((name) => [name, given.get(name) ?? ""]));
  const trials = rowsByGoal.get(given.get("dialogue")) ?? [];
  return { filters, row: trials.find((row) => row.trial === Number(given.get("trial"))) };
}

function addressOf(filters, row) {
  const pairs = Object.entries(filters).filter(([, value]) => value);
  if (row) pairs.push(["dialogue", row.id], ...(hasTrials ? [["trial", row.trial]] : []));
  return `#${new URLSearchParams(pairs)}`;
}

/** Go to an address, in a new entry of the history unless `replace`. `cause` is what made the entry. */
function go(address, { cause = null, replace = false } = {}) {
  if (replace || address === (location.hash || "#")) history.replaceState(history.state, "", address);
  else history.pushState(cause, "", address);
  return showAddress();
}

/** Whether a click on a link is meant for this tab. */
const isPlainClick = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
