"""Time a report in headless Chromium: until its table of authors works, and for each search, filter and sort."""

import argparse
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

# Each runs in the page, and is timed until the next frame is painted.
STEPS = {
    "first search": "type(table.querySelector('[type=search]'), 'the')",
    "next search": "type(table.querySelector('[type=search]'), 'male')",
    "clearing it": "type(table.querySelector('[type=search]'), '')",
    "showing the filters": "table.querySelector('[aria-expanded]').click()",
    "a range": "type(table.querySelector('[aria-label=\"posts from\"]'), '22')",
    "a choice": "type(table.querySelector('[aria-label=gender]'), 'female')",
    "sorting by text": "table.querySelector('th:last-child button').click()",
    "opening an author": "table.querySelector('td button').click()",
}
TIMED = """async () => {
  const table = document.querySelector("[data-name=authors]");
  const type = (field, value) => Object.assign(field, { value }).dispatchEvent(new Event("input", { bubbles: true }));
  const start = performance.now();
  STEP;
  await new Promise((resume) => requestAnimationFrame(() => setTimeout(resume)));
  return (performance.now() - start) / 1000;
}"""

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("page", type=Path, help="A report, such as the one that scale.py leaves in build/.")
path = parser.parse_args().page.resolve()

with sync_playwright() as playwright:
    page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(offline=True)
    page.goto(path.as_uri())
    loaded = page.evaluate("performance.getEntriesByType('navigation')[0].domContentLoadedEventEnd") / 1000
    page.wait_for_selector("body[data-drawn]", timeout=120_000)
    drawn = page.evaluate("performance.now()") / 1000
    print(f"{path.stat().st_size / 1e6:.1f} MB, usable after {loaded:.2f} s, and every chart drawn after {drawn:.2f} s")
    for name, step in STEPS.items():
        print(f"{name}: {page.evaluate(TIMED.replace('STEP', step)):.3f} s")
