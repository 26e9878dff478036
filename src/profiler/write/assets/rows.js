// A table's columns and rows: as text, as CSV, and opened in the dialog. A row is its number.
const LONG_TEXT = 30;

function plain(cell) {
  if (typeof cell === "boolean") return cell ? "yes" : "no";
  if (Array.isArray(cell)) return cell.join(", ") || "none";
  return cell !== null && typeof cell === "object" ? JSON.stringify(cell) : String(cell ?? "");
}

// The numbers of a column get the same decimals, so that they line up.
function numberFormat(numbers, wanted) {
  const largest = numbers.reduce((most, each) => Math.max(most, Math.abs(each)), 0);
  const decimals = wanted ?? (numbers.every(Number.isInteger) || largest >= 1000 ? 0 : largest >= 10 ? 1 : 3);
  const format = new Intl.NumberFormat("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
  const tiny = (number) => (wanted !== null && number > 0 ? `<${format.format(10 ** -decimals)}` : number.toPrecision(2));
  const vanishes = (number) => number !== 0 && Math.abs(number) < 10 ** -decimals;
  return (number) => (vanishes(number) ? tiny(number) : format.format(number));
}

function readColumn({ values, codes, ...described }) {
  const cells = codes ? codes.map((code) => values[code]) : values;
  const known = values.filter((cell) => cell !== null);
  const numeric = known.length > 0 && known.every((cell) => typeof cell === "number");
  const format = numeric ? numberFormat(known, described.decimals) : plain;
  return {
    ...described,
    cells,
    numeric,
    label: described.name.replaceAll("_", " "),
    long: !numeric && described.role !== "prose" && known.some((cell) => plain(cell).length > LONG_TEXT),
    text: (row) => (cells[row] === null ? "" : format(cells[row])),
  };
}

// The columns of the table itself, each with the `parts` that stand under it in an opened row.
function mainColumns(columns) {
  return columns
    .filter((column) => !column.under)
    .map((column) => {
      const parts = columns.filter((part) => part.under && part.under === column.name);
      const reason = (row) => parts.find((part) => part.role === "reason")?.text(row) ?? "";
      return { ...column, parts, reason };
    });
}

function csvCell(cell) {
  if (typeof cell === "number" || cell === null) return String(cell ?? "");
  const text = typeof cell === "object" ? JSON.stringify(cell) : String(cell);
  const shielded = NEEDS_SHIELD.test(text) ? `'${text}` : text;
  return /[",\r\n]/.test(shielded) ? `"${shielded.replaceAll('"', '""')}"` : shielded;
}

function saveCsv(name, columns, rows) {
  const lines = [columns.map((column) => column.name), ...rows.map((row) => columns.map(({ cells }) => cells[row]))];
  const text = lines.map((line) => `${line.map(csvCell).join(",")}\r\n`).join("");
  const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: `${fileName(name)}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function addScores(entry, column, row) {
  const scores = column.parts.filter((part) => part.role === "score" && part.cells[row] > 0);
  if (!scores.length) return;
  const holder = add(entry, "dd", { className: "scores" });
  for (const { name, cells } of scores.sort((a, b) => b.cells[row] - a.cells[row])) {
    const line = add(holder, "p", { className: "share" });
    add(line, "bdi", { textContent: name.slice(name.indexOf(":") + 1) });
    add(line, "b", { textContent: `${(100 * cells[row]).toFixed(0)}%` });
    add(add(line, "span", { className: "track" }), "i").style.width = `${100 * cells[row]}%`;
  }
}

function openRow(columns, row) {
  const dialog = document.querySelector("dialog");
  const list = dialog.querySelector("dl");
  dialog.querySelector("h2").textContent = `${columns[0].label}: ${columns[0].text(row)}`;
  list.replaceChildren();
  for (const column of columns.slice(1).filter(({ role }) => role !== "summary")) {
    const whole = column.long || column.parts.some((part) => part.role !== "reason");
    const entry = add(list, "div", { className: whole ? "whole" : "" });
    const blank = column.reason(row) ? `No answer: ${column.reason(row)}.` : "–";
    add(entry, "dt", { textContent: column.label });
    add(entry, "dd", { textContent: column.text(row) || blank, className: column.text(row) && !column.long ? "answer" : "" });
    addScores(entry, column, row);
    for (const part of column.parts.filter((each) => !each.role && each.cells[row]?.length)) {
      const items = add(add(entry, "dd"), "ul");
      for (const textContent of part.cells[row]) add(items, "li", { textContent });
    }
  }
  dialog.showModal();
  dialog.scrollTop = 0;
}
