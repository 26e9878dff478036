// Draws the charts, and shows each table a page at a time. Cells are set as text, never as markup.
const SCORES = document.body.classList.contains("scores");
const [PAGE, DIGITS] = SCORES ? [40, 4] : [15, 3];
// The toolbar is this list and nothing else. Plotly's own has a button that uploads the chart's data.
const toolbarButtons = () => [["toImage"], ["zoom2d", "pan2d", "zoomIn2d", "zoomOut2d", "resetScale2d"]];

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function shown(cell) {
  if (typeof cell === "boolean") return cell ? "yes" : "no";
  if (typeof cell !== "number") return Array.isArray(cell) ? cell.join(", ") : String(cell ?? "");
  if (cell !== 0 && Math.abs(cell) < 1e-4) return cell.toExponential(1);
  return cell.toLocaleString("en", Math.abs(cell) >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: DIGITS });
}

function compare(a, b) {
  return typeof a === "number" && typeof b === "number" ? a - b : shown(a).localeCompare(shown(b));
}

function drawTable(holder, { columns, rows, total }) {
  const controls = add(holder, "div", { className: "controls" });
  const search = add(controls, "input", { type: "search", placeholder: "Search", ariaLabel: "Search the table" });
  const [back, forward] = ["Previous", "Next"].map((textContent) => add(controls, "button", { textContent }));
  const status = add(controls, "span", { role: "status" });
  const table = add(add(holder, "div", { className: "scroll" }), "table");
  const [head, body] = [add(add(table, "thead"), "tr"), add(table, "tbody")];
  const numeric = columns.map((_, i) => rows.some((row) => typeof row[i] === "number"));
  const haystacks = new Map(rows.map((row) => [row, row.join("\n").toLowerCase()]));
  if (rows.length <= PAGE && holder.dataset.name !== "authors") controls.style.display = "none";

  function render(page) {
    const needle = search.value.trim().toLowerCase();
    const found = rows.filter((row) => haystacks.get(row).includes(needle));
    const [first, last] = [page * PAGE, Math.min((page + 1) * PAGE, found.length)];
    body.replaceChildren();
    for (const row of found.slice(first, last)) {
      const line = add(body, "tr", { onclick: () => line.classList.toggle("open") });
      row.map(shown).forEach((textContent, i) => {
        add(line, "td", { textContent, title: textContent, className: numeric[i] ? "number" : "" });
      });
    }
    const cut = total > rows.length ? ` (the page holds ${shown(rows.length)} of ${shown(total)} rows)` : "";
    status.textContent = (found.length ? `${shown(first + 1)} to ${shown(last)} of ${shown(found.length)}` : "No match") + cut;
    Object.assign(back, { disabled: page === 0, onclick: () => render(page - 1) });
    Object.assign(forward, { disabled: last >= found.length, onclick: () => render(page + 1) });
  }

  columns.forEach((textContent, i) => {
    const cell = add(head, "th", { className: numeric[i] ? "number" : "" });
    add(cell, "button", { textContent }).onclick = () => {
      const sign = cell.ariaSort === "descending" ? 1 : -1;
      for (const other of head.children) other.ariaSort = null;
      cell.ariaSort = sign > 0 ? "ascending" : "descending";
      rows.sort((a, b) => (a[i] === null) - (b[i] === null) || sign * compare(a[i], b[i]));
      render(0);
    };
  });
  search.oninput = () => render(0);
  render(0);
}

JSON.parse(document.getElementById("data").textContent).forEach(({ charts, tables }, number) => {
  const section = document.getElementById(`section-${number + 1}`);
  section.querySelectorAll(".table").forEach((holder, i) => drawTable(holder, tables[i]));
  section.querySelectorAll(".chart").forEach((holder, i) => {
    holder.style.height = `${charts[i].layout.height ?? 380}px`;
    Plotly.newPlot(holder, charts[i].data, charts[i].layout, { responsive: true, displaylogo: false, modeBarButtons: toolbarButtons() });
  });
});
