"""What every page does, in Chromium if there is one on the path."""

import struct
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from axe_playwright_python.sync_playwright import Axe

import profiler
from conftest import TESTS
from profiler.write.page import write_page
from profiler.write.tables import save_table

EXAMPLES = TESTS.parent / "examples"
HOSTILE = ["=1+1", " +2", "@a", "\t=b", "＝c", "'=d", "'007", 'a,"b"\nc', "<img src=x onerror=window.ran=1>", "-e"]
TITLE = "A <b>title</b> & more"
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
ROWS = pd.DataFrame(
    {
        "handle": [f"u{number}" for number in range(40)],
        "gender": ["male", "female", "female", None] * 10,
        "score": np.arange(40) / 10,
        "day": pd.date_range("2022-01-01", periods=40),
        "=cmd|<b>": HOSTILE * 4,
    }
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    crowded = go.Scatter(x=[0, 0.01, 9], y=[0, 0, 9], text=["first", "second", "far"], mode="markers+text", name="dots")
    chart = go.Figure([crowded, go.Bar(x=[5], y=[5], name="<a href='x'>bar</a>")])
    path = tmp_path_factory.mktemp("page") / "page.html"
    write_page(path, TITLE, {"One": profiler.Findings({"rows": ROWS}, {TITLE: chart})}, tables_first=True)
    return path


def saved(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).press("Enter")
    return download.value.path().read_bytes()


def handles(page):
    return page.locator("tbody td:first-child").all_inner_texts()


def test_rows_are_searched_sorted_and_paged(path, show):
    page = show(path)
    page.get_by_role("button", name="Next").press("Enter")
    assert page.get_by_role("status").inner_text() == "16 to 30 of 40"
    page.get_by_role("searchbox").fill("male")
    assert handles(page) == [f"u{number}" for number in range(0, 40, 4)]
    page.get_by_role("button", name="score", exact=True).press("Enter")
    assert handles(page)[0] == "u36"
    page.get_by_role("searchbox").fill("@U17 female")
    assert handles(page) == ["u17"]


def test_filters_combine_and_the_rows_found_are_saved_as_our_own_writer_would(path, show, tmp_path):
    page = show(path)
    page.get_by_role("button", name="Filter by column").press("Enter")
    page.get_by_label("score from").fill("0.5")
    page.get_by_label("day to").fill("2022-01-12")
    page.get_by_role("combobox", name="gender").select_option("(blank)")
    assert handles(page) == ["u7", "u11"]
    page.get_by_role("button", name="Clear the filters").press("Enter")
    page.get_by_label("score to").fill("2.5")
    (tmp_path / "page.csv").write_bytes(saved(page, "Save CSV"))
    save_table(ROWS[:26], tmp_path / "ours.csv")
    theirs, ours = (pd.read_csv(tmp_path / name).drop(columns="day") for name in ("page.csv", "ours.csv"))
    pd.testing.assert_frame_equal(theirs, ours)
    assert theirs["'=cmd|<b>"][0] == "'=1+1" and page.evaluate("window.ran") is None


def test_a_row_and_a_legend_work_by_keyboard(path, show):
    page = show(path)
    page.get_by_role("button", name="u8", exact=True).press("Enter")
    assert HOSTILE[8] in page.get_by_role("dialog").inner_text()
    page.keyboard.press("Escape")
    assert page.evaluate("document.activeElement.textContent") == "u8"
    page.get_by_role("button", name="Zoom in").press("Enter")
    assert page.evaluate("document.querySelector('.chart').layout.xaxis.autorange") is False
    page.get_by_role("button", name="Show or hide dots").press("Enter")
    page.locator(".textpoint").first.wait_for(state="detached")


def test_charts_are_saved_large_on_white_with_their_titles(path, show):
    page = show(path, color_scheme="dark")
    assert page.locator(".textpoint text:visible").all_text_contents() == ["first", "far"]
    svg = ElementTree.fromstring(saved(page, "Save as SVG"))
    assert {TITLE, "<a href='x'>bar</a>"} <= set(svg.itertext()) and "255, 255, 255" in svg[0].get("style")
    assert struct.unpack(">II", saved(page, "Save as PNG")[16:24]) == (3600, 2256)


def test_on_a_phone_a_swipe_over_a_chart_scrolls(path, show):
    page = show(path, **PHONE)
    page.locator(".chart").scroll_into_view_if_needed()
    before, box, touch = (
        page.evaluate("scrollY"),
        page.locator(".nsewdrag").bounding_box(),
        page.context.new_cdp_session(page),
    )
    for step in range(8):
        point = {"x": box["x"] + 100, "y": box["y"] + 20 + 20 * step}
        touch.send("Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": [point]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert page.evaluate("scrollY") < before - 50
    assert page.evaluate("document.querySelector('.chart').layout.xaxis.autorange") is True


def test_long_tables_are_cut_to_fit_and_say_so(show, override, tmp_path):
    override("write.page.MOST_BYTES", 50_000)
    table = pd.DataFrame({"id": np.arange(5000) + 2**60})
    write_page(tmp_path / "a.html", "Long", {"One": profiler.Findings({"rows": table})})
    page = show(tmp_path / "a.html")
    assert len(page.locator("#data").text_content()) <= 50_000 and handles(page)[1] == str(2**60 + 1)
    assert "of 5,000 rows" in page.get_by_role("status").inner_text()


@pytest.mark.parametrize("kind", ["report", "board"])
def test_pages_fit_a_phone_and_pass_axe_in_both_themes(kind, show, tmp_path):
    path = tmp_path / f"{kind}.html"
    if kind == "report":
        profiler.report(EXAMPLES / "tweets.csv", path)
    else:
        profiler.leaderboard(TESTS / "data" / "results-1", path)
    page = show(path, **PHONE)
    page.evaluate("document.querySelector('[aria-expanded]')?.click()")
    for _ in ("light", "dark"):
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        found = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
        assert [each["id"] for each in found if each["impact"] in ("serious", "critical")] == []
        page.get_by_role("button", name="Dark theme").press("Enter")
        page.wait_for_selector("body[data-drawn]")
    assert not page.locator("form, input[type=file]").count()
