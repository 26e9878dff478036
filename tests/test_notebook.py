"""Results show well in a notebook and in a terminal, and the example notebook runs."""

import lxml.html
import pytest

import invented
import profiler
from conftest import TESTS

MARKUP = "<img src=x onerror=alert(1)> $1 or $2"


def test_results_show_with_users_text_as_text():
    posts = invented.labelled_posts(40).assign(text=lambda table: MARKUP + table["text"], y=[MARKUP, "b"] * 20)
    how = {"target": "y", "unit": "post", "system": "baseline"}
    (result,) = profiler.compare(posts, **how, intervals=False, errors=True)
    findings = profiler.Findings({MARKUP: posts.rename(columns={"mood": MARKUP})}, notes=[MARKUP], methods=MARKUP)
    board = profiler.leaderboard(profiler.compare(posts, **how, intervals=False, dataset="mine"))
    for shown in (profiler.read(posts), profiler.train(posts, **how), result, result.scores, findings, board):
        page = lxml.html.fromstring(shown._repr_html_())
        assert page.xpath("//table") and not page.xpath("//img") and "mathjax_ignore" in page.classes
        assert (MARKUP if shown is not board else "y on mine") in page.text_content()
        assert 3 < len(repr(shown).splitlines()) < 18


@pytest.mark.extra
def test_the_example_notebook_runs():
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    notebook = nbformat.read(TESTS.parent / "examples/tour.ipynb", 4)
    slow = "import time\nfor _ in profiler.progress(range(3), 'Waiting'):\n    time.sleep(0.6)"
    notebook.cells.append(nbformat.v4.new_code_cell(slow))
    nbclient.NotebookClient(notebook, timeout=300).execute()
    *_, inspected, waited = notebook.cells
    shown = [output.data for output in inspected.outputs if "data" in output]
    charts = [each["application/vnd.plotly.v1+json"] for each in shown if "application/vnd.plotly.v1+json" in each]
    assert "Suspects" in shown[0]["text/html"] and len(charts) == 4
    assert all(chart["config"]["modeBarButtons"] for chart in charts)
    assert "Waiting" in "".join(output.text for output in waited.outputs if output.name == "stdout")
