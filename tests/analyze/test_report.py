"""The report, in Chromium if there is one on the path."""

import pandas as pd

import invented
import profiler

MARKUP = '</script><img src=x onerror="window.ran=1"><a href="https://example.org">{{7*7}}</a><!--'


def test_charts_are_drawn_and_authors_can_be_searched_and_sorted(cli, show, tmp_path):
    invented.timelines(shifted=True).iloc[:-7].to_csv(tmp_path / "a.csv", index=False)
    cli("report", "-i", tmp_path / "a.csv", "-o", tmp_path / "report.html", "--set", "phrases=born")
    page = show(tmp_path / "report.html")
    assert page.locator("h2").all_inner_texts() == [
        "Overview",
        "Authors",
        "Affects",
        "Moods",
        "Change",
        "Bots",
        "Cascades",
        "Value profiles",
    ]
    assert page.locator(".chart:has(.trace .point, .trace .js-line)").count() == page.locator(".chart").count() == 19
    authors = page.locator("[data-name=authors]")
    assert authors.locator("tbody tr").count() == 15
    authors.get_by_role("button", name="Next").click()
    assert authors.get_by_role("status").inner_text() == "16 to 24 of 24"
    for _ in range(2):
        authors.get_by_role("button", name="posts", exact=True).click()
    assert authors.locator("td").first.inner_text() == "u23"
    authors.get_by_role("searchbox").fill("U17")
    assert authors.locator("tbody tr td:first-child").all_inner_texts() == ["u17"]


def test_text_stays_text(show, write, tmp_path):
    posts = pd.DataFrame({"user": [MARKUP], "text": f"{MARKUP} <b>happy</b>", "lang": "en"})
    lexicon = write("a.csv", "word,valence,activation\n<b>happy</b>,8,6\n")
    profiler.report(posts, tmp_path / "report.html", settings={"lexicon": lexicon})
    page = show(tmp_path / "report.html")
    assert page.locator("[data-name=authors] td").first.text_content() == MARKUP
    assert page.locator(".textpoint").first.text_content() == "<b>happy</b>"
    assert page.evaluate("window.ran") is None and page.locator("section img, section a[href*=example]").count() == 0


def test_what_the_data_cannot_support_is_said_and_not_drawn(toy):
    posts = pd.DataFrame({"user": "a", "text": ["Heute fahren wir mit dem Zug an die Küste und bleiben bis Sonntag."]})
    sections = profiler.report(posts)
    assert list(sections["Overview"].charts) == ["Posts by language"] and "no times" in sections["Overview"].notes[0]
    for heading, cause in {
        "Affects": "English",
        "Moods": "English",
        "Change": "created_at",
        "Bots": "Spanish",
        "Volume": "created_at",
    }.items():
        assert cause in sections[heading].notes[0] and not sections[heading].charts


def test_a_plugin_adds_a_section(toy, show, tmp_path):
    profiler.report(invented.stream(), tmp_path / "report.html")
    assert (
        "Capitals <b>count</b>."
        in show(tmp_path / "report.html").locator("section:has(h2:text-is('Volume'))").inner_text()
    )
