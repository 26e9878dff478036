// Helpers for the other scripts. Whatever comes from the data is set as text, never as markup.

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function addButton(parent, textContent, onclick) {
  return add(parent, "button", { textContent, onclick });
}

const withCommas = (number) => number.toLocaleString("en");

function fileName(title) {
  return title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "").slice(0, 80) || "saved";
}
