"""What a report says, and its form for sharing. Pages are opened in Chromium if there is one on the path."""

import re

import pandas as pd
import pytest

import invented
import profiler
from conftest import TESTS
from profiler.analyze.sharing import with_common_reasons
from profiler.run.choice import ready_tasks

EXAMPLES = TESTS.parent / "examples"
MARKUP = '</script><img src=x onerror="window.ran=1"><a href="https://example.org">{{7*7}}</a><!--'
TELLTALE = """
import pandas as pd, plotly.graph_objects as go, profiler

def tell(corpus, predictions):
    posts = corpus.posts
    tables = {"posts": posts, "sizes": pd.DataFrame({"counted": [len(posts)]})}
    charts = {posts["handle"][0]: go.Figure(go.Bar(x=posts["handle"]))}
    return profiler.Findings(tables, charts, [posts["text"][0]], posts["text"][0], aggregates=["sizes"])

def refuse(corpus, predictions):
    raise profiler.Unsupported(corpus.posts["handle"][0])

@profiler.hookimpl
def profiler_declare():
    return [profiler.Analysis("tell", tell), profiler.Analysis("refuse", refuse)]
"""


@pytest.fixture(scope="module")
def posts():
    """Twelve authors, whose ids, handles and posts all have `zq` in them."""
    read = profiler.read(invented.timelines(12)).posts.groupby("author_id").head(14).reset_index(drop=True)
    number = read["author_id"].str[1:].astype(int)
    table = read[["created_at", "lang"]].assign(
        post_id="zq-post" + read.index.astype("str"),
        author_id="zq-id" + read["author_id"],
        handle="zq_handle" + read["author_id"],
        text=read["text"] + " zq_rare",
        team=(number % 2).map({0: "team-north", 1: "team-south"}),
        friend="zq_handleu" + (10 + number % 2).astype("str"),
    )
    table.loc[:2, "text"] = "RT @zq_other: " + table["text"][:3]
    table.loc[3:4, "lang"] = "de"
    return table


@pytest.fixture(scope="module")
def report(posts, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    return profiler.report(posts, path, by="team", settings={"every": "month"}), path


def test_it_opens_on_what_was_read_what_was_found_and_how_far_to_trust_it(report, show):
    page = show(report[1])
    assert page.locator("h2").all_inner_texts()[:5] == ["Overview", "Authors", "Groups", "Contrast", "Trend"]
    assert page.locator("#section-1 h3").all_inner_texts() == ["What was read", "What was found", "How far to trust it"]
    assert page.locator(".card .value").all_inner_texts()[:2] == ["168", "12"]
    bots = page.locator(".card", has_text="Type of authors")
    assert re.search(r"bot\s+[\d.]+%\s+[\d.]+% to [\d.]+%", bots.inner_text())
    bots.get_by_text("How well the model does").click()
    assert "PAN 2019" in bots.inner_text()
    assert page.locator(".chart:has(.main-svg)").count() == page.locator(".chart").count() > 15


@pytest.fixture(scope="module")
def tiny():
    return profiler.report(EXAMPLES / "tweets.csv")


@pytest.mark.parametrize("measure", ["gender", "affect", "valence"])
def test_its_estimates_are_those_of_the_study(tiny, measure):
    ours = tiny["Overview"].tables["estimates"].query("measure == @measure")
    study = profiler.analyze("prevalence", EXAMPLES / "tweets.csv", settings={"measure": measure}).tables["shares"]
    pd.testing.assert_frame_equal(ours.reset_index(drop=True), study[list(ours)])


def test_each_section_says_what_it_left_out(report):
    for heading in ("Overview", "Affects", "Moods", "Value profiles"):
        assert re.search(r"eft out 5 of \d+ posts \(a repost.*: 3; .*language.*: 2\)", str(report[0][heading].notes))
    assert "Left out 3 posts by 1 author" in str(report[0]["Trend"].notes)


def test_an_author_opens_to_scores_evidence_and_posts(report, show):
    page = show(report[1])
    authors = page.locator("[data-name=authors]")
    authors.get_by_role("button", name="What the columns mean").click()
    assert "The probability of bot" in authors.inner_text()
    authors.get_by_role("searchbox").fill("@ZQ_handleu11")
    authors.locator("td button").press("Enter")
    opened = page.get_by_role("dialog").inner_text()
    assert "zq-idu11" in opened and "Words towards" in opened and opened.count("zq_rare") >= 3
    assert re.search(r"human\s+\d+%|bot\s+\d+%", opened)


def test_a_blank_has_its_reason(tiny):
    authors = tiny["Authors"].tables["authors"]
    for name in ("type", "gender", "affect", "value_system"):
        assert authors[name].hasnans and authors[name].isna().equals(authors[f"{name} reason"].notna())


@pytest.mark.parametrize("by", ["team", "friend", "text~zq_rare|tired"])
def test_the_form_for_sharing_holds_aggregates_only(cli, posts, write, tmp_path, by):
    posts.to_csv(path := tmp_path / "zq-file.csv", index=False)
    lexicon = write("zq-words.csv", "word,valence,activation\nzq_rare,8,6\n")
    chosen = ("--by", by, "--where", "author_id!=zq-idu11", "--set", f"lexicon={lexicon}")
    cli("report", "--share", "-i", path, "-o", tmp_path / "a.html", *chosen, "--plugin", write("tell.py", TELLTALE))
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert not re.search("zq[-_]", page) and str(tmp_path) not in page
    assert '"counted"' in page and "Type of authors" in page and "Affects other than neutral" in page
    assert ("team-north" in page) == (by == "team")


def test_a_rare_reason_is_not_shared():
    reasons = [*["a repost"] * 5, "zq.xml is broken", *["cannot open /a/zq/b"] * 5, None]
    shared = with_common_reasons(pd.DataFrame({"author_id": list("abcdefghijkl"), "reason": reasons}))["reason"]
    assert shared.value_counts().to_dict() == {"a repost": 5, "other causes": 6}


def test_text_stays_text(show, write, tmp_path):
    posts = pd.DataFrame({"user": [MARKUP, "b"], "text": f"{MARKUP} <b>happy</b>", "lang": "en", "<i>a": [MARKUP, "b"]})
    lexicon = write("a.csv", "word,valence,activation\n<b>happy</b>,8,6\n")
    profiler.report(posts, tmp_path / "report.html", by="<i>a", settings={"lexicon": lexicon})
    page = show(tmp_path / "report.html")
    assert page.locator("[data-name=authors] td").first.text_content() == MARKUP
    assert page.locator(".textpoint").first.text_content() == "<b>happy</b>"
    page.locator("[data-name=authors] td button").first.click()
    assert MARKUP in page.get_by_role("dialog").inner_text()
    assert page.evaluate("window.ran") is None and page.locator("img, a[href*=example]").count() == 0


def test_what_the_data_cannot_support_is_said_and_not_drawn(toy):
    posts = pd.DataFrame({"user": "a", "text": ["Heute fahren wir mit dem Zug an die Küste und bleiben bis Sonntag."]})
    sections = profiler.report(posts)
    assert not sections["Overview"].charts and not sections["Overview"].cards["What was found"]
    causes = {"Affects": "English", "Moods": "English", "Bots": "languages"}
    for heading, cause in (causes | dict.fromkeys(["Trend", "Change", "Volume"], "created_at")).items():
        assert cause in sections[heading].notes[0] and not sections[heading].charts


def test_without_a_follow_graph_nothing_is_said_of_who_follows_whom():
    found = profiler.analyze("cascades", EXAMPLES / "reposts.csv", settings={"test_days": 0})
    assert "follow nobody" not in str(found.notes) and "depths" not in found.tables
    assert "depth" not in found.tables["posts"] and found.tables["posts"]["reposts"].sum() > 0


def test_a_plugin_adds_a_section(toy, show, tmp_path):
    profiler.report(invented.stream(), tmp_path / "report.html")
    section = show(tmp_path / "report.html").locator("section:has(h2:text-is('Volume'))")
    assert "Capitals <b>count</b>." in section.inner_text()


def test_each_shipped_models_record_has_the_figures_of_its_card():
    cards = {"bot-gender": "bot-gender.md", "values": "values.md", "valueeval": "values.md"}
    for task in ready_tasks():
        record = profiler.shipped_model(task).system.record
        card = (EXAMPLES.parent / "docs" / cards.get(task, "affect.md")).read_text(encoding="utf-8")
        assert all(figure in card for figure in re.findall(r"\d*\.\d+%?|\d+%", record)), task


def test_a_table_with_room_for_few_authors_has_the_most_active_as_the_whole_one_does(override):
    whole = profiler.report(EXAMPLES / "tweets.csv")["Authors"].tables["authors"]
    override("analyze.authors.MOST_ROWS", 3)
    override("run.summaries.BATCH_POSTS", 10)
    few = profiler.report(EXAMPLES / "tweets.csv")["Authors"]
    assert few.tables["authors"].astype(str).to_numpy().tolist() == whole[:3].astype(str).to_numpy().tolist()
    assert "only the most active" in few.notes[-1]
