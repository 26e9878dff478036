// A table that is searched, filtered, sorted and saved, and shown a page at a time.
const PAGE_ROWS = 15;
const UNPAGED_ROWS = 30;
const SEARCHED_ROWS = 12;
const COLLATOR = new Intl.Collator("en", { numeric: true });

class Table {
  constructor(holder, { columns, size, total }) {
    this.name = holder.dataset.name;
    // A table of two columns has room for whole texts.
    this.saved = columns.map((column, i) => readColumn(columns.length === 2 && i ? { ...column, role: "prose" } : column));
    this.columns = mainColumns(this.saved);
    this.rows = Array.from({ length: size }, (_, row) => row);
    this.total = total;
    this.pageRows = size > UNPAGED_ROWS || this.name === "authors" ? PAGE_ROWS : UNPAGED_ROWS;
    this.opens = this.columns.some((column) => column.long || column.parts.length);
    this.filters = [];
    this.addControls(holder);
    this.addTable(holder);
    this.addPager(holder);
    holder.oninput = () => this.filter();
    this.filter();
  }

  addControls(holder) {
    const controls = add(holder, "div", { className: "controls" });
    if (this.rows.length > SEARCHED_ROWS || this.name === "authors") {
      const search = add(controls, "input", { type: "search", placeholder: "Search", ariaLabel: "Search the table" });
      const texts = [];
      const textOf = (row) => (texts[row] ??= this.columns.map(({ cells }) => plain(cells[row])).join("\n"));
      this.filters.push(wordFilter(search, textOf));
      this.addPanel(holder, controls, "Filter by column", (panel) => this.addFilters(panel));
    }
    const explained = this.columns.filter((column) => column.meaning);
    if (explained.length) {
      this.addPanel(holder, controls, "What the columns mean", (panel) => {
        for (const { label, meaning } of explained) {
          const entry = add(panel, "p");
          add(entry, "b", { textContent: label });
          entry.append(meaning);
        }
      });
    }
    addButton(controls, "Save CSV", () => saveCsv(this.name, this.saved, this.found));
  }

  // A button that shows and hides a panel, which is filled when it is first shown.
  addPanel(holder, controls, title, fill) {
    const panel = add(holder, "div", { className: "panel", hidden: true });
    const button = addButton(controls, title, () => {
      if (!panel.hasChildNodes()) fill(panel);
      panel.hidden = !panel.hidden;
      button.ariaExpanded = String(!panel.hidden);
    });
    button.ariaExpanded = "false";
  }

  addFilters(panel) {
    this.filters.push(...this.columns.map((column) => columnFilter(panel, column)));
    addButton(panel, "Clear the filters", () => {
      for (const input of panel.querySelectorAll("input")) input.value = "";
      for (const select of panel.querySelectorAll("select")) select.selectedIndex = 0;
      this.filter();
    }).style.alignSelf = "end";
  }

  addTable(holder) {
    const scroll = add(holder, "div", { className: "scroll", tabIndex: 0, role: "group", ariaLabel: this.name });
    const table = add(scroll, "table");
    this.head = add(add(table, "thead"), "tr");
    this.body = add(table, "tbody");
    for (const column of this.columns) {
      const cell = add(this.head, "th", { className: column.numeric ? "number" : "", scope: "col", title: column.meaning });
      addButton(cell, column.label.trim() || "(no name)", () => this.sort(column, cell));
    }
  }

  addPager(holder) {
    this.pager = add(holder, "div", { className: "controls" });
    this.back = addButton(this.pager, "Previous", () => this.show(this.page - 1));
    this.forward = addButton(this.pager, "Next", () => this.show(this.page + 1));
    this.status = add(this.pager, "span", { role: "status" });
  }

  sort({ cells, numeric }, heading) {
    const sign = heading.ariaSort === "descending" || (!heading.ariaSort && !numeric) ? 1 : -1;
    for (const other of this.head.children) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const [keys, compare] = numeric ? [cells, (a, b) => a - b] : [cells.map(plain), COLLATOR.compare];
    this.rows.sort((a, b) => (cells[a] === null) - (cells[b] === null) || sign * compare(keys[a], keys[b]));
    this.filter();
  }

  filter() {
    const tests = this.filters.map((read) => read()).filter(Boolean);
    this.found = this.rows.filter((row) => tests.every((test) => test(row)));
    this.show(0);
  }

  show(page) {
    const [first, size] = [page * this.pageRows, this.found.length];
    const last = Math.min(first + this.pageRows, size);
    this.page = page;
    this.body.replaceChildren();
    for (const row of this.found.slice(first, last)) this.addRow(row);
    const held = this.rows.length;
    const cut = this.total > held ? ` (the page holds the first ${withCommas(held)} of ${withCommas(this.total)} rows)` : "";
    const range = `${withCommas(first + 1)} to ${withCommas(last)} of ${withCommas(size)}`;
    this.status.textContent = (size ? range : "No rows") + cut;
    this.pager.hidden = held > 0 && size === this.total && size <= this.pageRows;
    this.back.disabled = page === 0;
    this.forward.disabled = last >= size;
  }

  addRow(row) {
    const line = add(this.body, "tr");
    this.columns.forEach((column, place) => {
      const [text, reason] = [column.text(row), column.reason(row)];
      const className = !text && reason ? "reason" : column.numeric ? "number" : column.role;
      const cell = add(line, "td", { className, title: text || reason });
      if (this.opens && place === 0) add(cell, "button", { textContent: text || "–", ariaHasPopup: "dialog" });
      else cell.textContent = text || reason;
    });
    if (this.opens) line.onclick = () => getSelection().isCollapsed && openRow(this.columns, row);
  }
}
