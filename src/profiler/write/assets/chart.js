// A Plotly chart in the page's theme, which a swipe scrolls past, and which is saved as a figure for a paper.
// The toolbar is this list and nothing else. Plotly's own has a button that uploads the chart's data.
const toolbarButtons = () => [["zoom2d", "pan2d", "zoomIn2d", "zoomOut2d", "resetScale2d"]];
const LIGHT = { paper: "#fff", ink: "#1d2530", rule: "#e3e7ed" };
const DARK = { paper: "#14181d", ink: "#e6eaf0", rule: "#2c343f" };
const NARROW = 500;
const SAVED = { width: 900, height: 540, titleLine: 24, titleCharacters: 90, pngScale: 4 };

function themed(layout, { paper, ink, rule }, narrow) {
  const copy = structuredClone(layout);
  const style = copy.template.layout;
  Object.assign(style, { paper_bgcolor: paper, plot_bgcolor: paper, modebar: { bgcolor: paper, color: ink } });
  style.font.color = ink;
  for (const axis of [style.xaxis, style.yaxis]) Object.assign(axis, { gridcolor: rule, zerolinecolor: rule });
  if (narrow) {
    style.font.size = 11;
    Object.assign(style.margin, { l: 40, r: 8 });
    style.legend = { orientation: "h", y: 1.06, yanchor: "bottom" };
  }
  // Dragging zooms only once the toolbar is asked for it. Menus are the page's own, which a keyboard can work.
  return { ...copy, dragmode: false, updatemenus: [] };
}

function titleLines(title) {
  const lines = title.match(new RegExp(`\\S.{0,${SAVED.titleCharacters}}(?=\\s|$)|\\S+`, "g")) ?? [];
  return lines.map((line) => line.replaceAll("&", "&amp;").replaceAll("<", "&lt;"));
}

function unescaped(text) {
  return text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&#36;", "$").replaceAll("&amp;", "&");
}

class Chart {
  constructor(figure, { data, layout }) {
    Object.assign(this, { data, layout, title: figure.querySelector("figcaption").textContent });
    this.holder = figure.querySelector(".chart");
    this.controls = figure.querySelector(".controls");
    this.menus = (layout.updatemenus ?? []).map((menu) => this.addMenu(menu.buttons));
    for (const format of ["svg", "png"]) {
      const name = format.toUpperCase();
      addButton(this.controls, name, () => this.save(format)).ariaLabel = `Save as ${name}: ${this.title}`;
    }
  }

  addMenu(buttons) {
    const select = add(this.controls, "select", { ariaLabel: `What to show in: ${this.title}` });
    for (const { label } of buttons) add(select, "option", { textContent: unescaped(label ?? "") });
    select.onchange = () => {
      const { method = "restyle", args } = buttons[select.selectedIndex];
      if (["restyle", "relayout", "update"].includes(method)) Plotly[method](this.holder, ...args);
    };
    return select;
  }

  async draw(dark) {
    const first = !this.holder.data;
    const layout = themed(this.layout, dark ? DARK : LIGHT, this.holder.clientWidth < NARROW);
    const toolbar = matchMedia("(pointer: coarse)").matches ? false : "hover";
    const config = { responsive: true, displaylogo: false, displayModeBar: toolbar, modeBarButtons: toolbarButtons() };
    await Plotly.react(this.holder, this.data, layout, config);
    if (first) this.holder.on("plotly_afterplot", () => this.tidy());
    this.tidy();
  }

  tidy() {
    this.hideCrowdedLabels();
    for (const entry of this.holder.querySelectorAll(".legend .traces")) {
      const toggle = entry.querySelector(".legendtoggle");
      if (!toggle) continue;
      Object.assign(toggle, { tabIndex: 0, role: "button", ariaLabel: `Show or hide ${entry.textContent}` });
      toggle.onkeydown = (event) => {
        if (!["Enter", " "].includes(event.key)) return;
        event.preventDefault();
        for (const type of ["mousedown", "mouseup"]) toggle.dispatchEvent(new MouseEvent(type));
      };
    }
  }

  // Of points' labels that would print over one another at this width, the first stays.
  hideCrowdedLabels() {
    const labels = [...this.holder.querySelectorAll(".textpoint text")];
    const kept = [];
    labels.map((label) => label.getBoundingClientRect()).forEach((box, place) => {
      const crowded = kept.some((o) => box.left < o.right && o.left < box.right && box.top < o.bottom && o.top < box.bottom);
      labels[place].style.visibility = crowded ? "hidden" : "";
      if (!crowded) kept.push(box);
    });
  }

  // On white whatever the theme, with the title, and with what is chosen in the menus and the legend.
  save(format) {
    const title = [this.title, ...this.menus.map((menu) => menu.value)].join(": ");
    const lines = titleLines(title);
    const layout = themed(this.layout, LIGHT, false);
    const room = SAVED.titleLine * lines.length;
    const height = (layout.height ?? SAVED.height) + room;
    Object.assign(layout.template.layout.font, { family: "Helvetica, Arial, sans-serif", size: 14 });
    layout.margin = { ...layout.margin, t: room + 64 };
    layout.title = { text: lines.join("<br>"), font: { size: 17 }, x: 0.02, y: 1 - 28 / height, yref: "container" };
    const size = { width: SAVED.width, height, scale: format === "png" ? SAVED.pngScale : 1 };
    return Plotly.downloadImage({ data: structuredClone(this.data), layout }, { format, filename: fileName(title), ...size });
  }
}
