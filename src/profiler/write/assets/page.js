// Starts the page. Tables work at once, and charts are drawn one at a time, so that it never stops answering.
const DATA = JSON.parse(document.getElementById("data").textContent);
const NEEDS_SHIELD = new RegExp(DATA.needsShield);
const charts = [];

document.querySelectorAll("section").forEach((section, number) => {
  section.querySelectorAll(".table").forEach((holder, i) => new Table(holder, DATA.tables[number][i]));
  section.querySelectorAll("figure").forEach((figure, i) => charts.push(new Chart(figure, DATA.charts[number][i])));
});

const dialog = document.querySelector("dialog");
dialog.querySelector("button").onclick = () => dialog.close();

const themeButton = document.getElementById("theme");
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const isDark = () => themeButton.ariaPressed === "true";

// The body's `data-drawn` says that every chart is done.
async function setTheme(dark) {
  themeButton.ariaPressed = String(dark);
  document.documentElement.style.colorScheme = dark ? "dark" : "light";
  delete document.body.dataset.drawn;
  for (const chart of charts) {
    await chart.draw(isDark()).catch(console.error);
    await new Promise((resume) => setTimeout(resume));
  }
  document.body.dataset.drawn = "";
}

addEventListener("DOMContentLoaded", () => {
  themeButton.onclick = () => setTheme(!isDark());
  prefersDark.onchange = () => setTheme(prefersDark.matches);
  setTheme(prefersDark.matches);
});
