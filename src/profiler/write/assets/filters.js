// The controls that choose rows. Each gives a function that reads it: a test of a row, or null if it is not set.
const MOST_CHOICES = 40;
const DATE = /^\d{4}-\d\d-\d\d/;
const SPACED_LETTER = "[\\p{Script=Latin}\\p{Script=Greek}\\p{Script=Cyrillic}]";

// Each word must start a word of the text, so "male" does not find "female". A handle's @ is optional.
function wordFilter(input, textOf) {
  return () => {
    const words = input.value.split(/\s+/).map((word) => word.replace(/^@/, "")).filter(Boolean);
    const patterns = words.map((word) => {
      const boundary = new RegExp(`^${SPACED_LETTER}`, "u").test(word) ? `(?<!${SPACED_LETTER})` : "";
      return new RegExp(boundary + word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"), "iu");
    });
    return patterns.length ? (row) => patterns.every((pattern) => pattern.test(textOf(row))) : null;
  };
}

function rangeFilter(holder, { label, cells, numeric }) {
  const [low, high] = ["from", "to"].map((end) =>
    add(holder, "input", { type: numeric ? "number" : "date", step: "any", placeholder: end, ariaLabel: `${label} ${end}` }),
  );
  const valueOf = numeric ? Number : (text) => text.slice(0, 10);
  return () => {
    const [least, most] = [low, high].map(({ value }) => (value ? valueOf(value) : undefined));
    const within = (value) => !(value < least || value > most);
    return low.value || high.value ? (row) => cells[row] !== null && within(valueOf(cells[row])) : null;
  };
}

// A cell may be a set of labels, and then any of them can be chosen.
const labelsOf = (cell) => (Array.isArray(cell) && cell.length ? cell.map(plain) : [plain(cell)]);

function choiceFilter(holder, { label, cells }, choices) {
  const select = add(holder, "select", { ariaLabel: label });
  for (const choice of ["(any)", ...choices]) add(select, "option", { textContent: choice.slice(0, 80) || "(blank)" });
  return () => {
    const chosen = choices[select.selectedIndex - 1];
    return chosen === undefined ? null : (row) => labelsOf(cells[row]).includes(chosen);
  };
}

function columnFilter(panel, column) {
  const entry = add(panel, "div");
  add(entry, "b", { textContent: column.label });
  const holder = add(entry, "div", { className: "fields" });
  const known = column.cells.filter((cell) => cell !== null);
  if (column.numeric || (known.length && known.every((cell) => DATE.test(cell)))) return rangeFilter(holder, column);
  const choices = [...new Set([...new Set(column.cells)].flatMap(labelsOf))];
  if (choices.length <= MOST_CHOICES) return choiceFilter(holder, column, choices.sort());
  return wordFilter(add(holder, "input", { placeholder: "has the words", ariaLabel: column.label }), column.text);
}
