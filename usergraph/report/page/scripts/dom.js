"use strict";
// Making elements. Text from a dialogue reaches the page only through `element`, which makes text nodes of it.
const NAMES = { system: "bot", unscored: "not scored" };

const byId = (id) => document.getElementById(id);
const named = (word) => NAMES[word] ?? word;
const dotted = (...parts) => parts.filter(Boolean).join(" · ");
const chip = (word) => element("span", `chip ${word}`, named(word));

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

function button(className, onclick, ...children) {
  return Object.assign(element("button", className, ...children), { onclick });
}

function folded(className, summary, ...children) {
  return element("details", className, element("summary", "", summary), ...children);
}
