// The commands that rerun and shrink a dialogue, to copy.
function commandsElement({ rerun, shrink }, notes) {
  return element("div", "commands",
    element("h3", "", "Rerun"),
    rerun && commandElement("rerun", "Play this goal again, from the folder where the run was started:", rerun),
    ...notes.map((note) => element("p", "note", note)),
    shrink && commandElement("shrink", "Cut it down to a short goal that still fails:", shrink));
}

function commandElement(className, label, command) {
  // A line may break between words, but not at a flag's hyphens.
  const words = command.split(/( +)/).map((word) => (word.trim() ? element("span", "", word) : word));
  const code = element("code", className, ...words);
  const copy = button("", async () => {
    getSelection().selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(command);
      copy.textContent = "Copied";
    } catch {
      copy.textContent = "Selected"; // A page that is not served securely has no clipboard.
    }
  }, "Copy");
  return element("div", "command", element("small", "", label), code, copy);
}
