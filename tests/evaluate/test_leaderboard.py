import json
import shutil

import numpy as np
import pandas as pd
import pytest

import invented
import profiler
from profiler.evaluate.board_words import plain_split
from profiler.evaluate.significance import paired_p

SUITE = """
[[compare]]
input = "posts.csv"
target = ["mood"]
unit = "post"
systems = ["linear", "baseline", {name = "linear", plus = "affect-features"}]

[[compare]]
input = "posts.csv"
target = ["stars"]
unit = "post"
systems = ["linear", "baseline"]
"""
BROKEN = """
import profiler

class Failing:
    def fit(self, features, y):
        return 1 / 0

@profiler.hookimpl
def profiler_declare():
    return [profiler.System("failing", profiler.HashedNgrams, Failing)]
"""


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    folder = tmp_path_factory.mktemp("suite")
    invented.labelled_posts(120).to_csv(folder / "posts.csv", index=False)
    (folder / "suite.toml").write_text(SUITE)
    profiler.compare_suite(folder / "suite.toml", folder / "results")
    return folder


@pytest.fixture
def mine(suite, tmp_path):
    return shutil.copytree(suite, tmp_path / "mine")


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_rankings_tests_and_the_matrix(cli, suite):
    board = profiler.leaderboard(suite / "results")
    mood, stars = (each.table.set_index("system") for each in board.rankings)
    assert list(mood.index) == ["linear", "linear,plus=affect-features", "baseline", "(trivial baseline)"]
    assert mood["rank"].tolist()[:3] == [1, 1, 3] and mood["p"].iloc[1] == 1 and mood["p"]["baseline"] < 0.001
    assert (
        stars["low"]["linear"] <= stars["score"]["linear"] <= stars["high"]["linear"] and stars["seconds"]["linear"] > 0
    )
    assert board.overall.iloc[:, :4].to_numpy().tolist() == [
        ["linear", 2.5, 1, 2],
        ["linear,plus=affect-features", 1.5, 1, 1],
        ["baseline", 0, 2.5, 2],
    ]
    assert "2 of 2" in cli("leaderboard", suite / "results").out


def test_a_suite_resumes_and_notices_changed_data(cli, mine):
    run = ("compare", "--suite", mine / "suite.toml", "-o", mine / "results")
    invented.labelled_posts(120).to_csv(mine / "posts.csv", index=False)
    (mine / "suite.toml").write_text(SUITE.replace('unit = "post"', 'unit = "post"\ndataset = "d"'))
    shutil.rmtree(mine / "results")
    cli(*run)
    (mine / "results/stars/d/linear/scores.json").unlink()
    said = cli(*run)
    assert said.err.count("is up to date") == 4 and "stars on d" in said.out and "mood on" not in said.out
    invented.labelled_posts(120, seed=1).to_csv(mine / "posts.csv", index=False)
    assert "up to date" not in cli(*run).err
    assert len(profiler.leaderboard(mine / "results").rankings) == 4  # Other data never shares a ranking, or a folder.


def test_a_failing_system_or_entry_loses_no_other(cli, write, suite, out):
    entries = SUITE.replace(
        '["linear", "baseline", {name = "linear", plus = "affect-features"}]', '["failing", "baseline"]'
    )
    file = write("suite.toml", '[[compare]]\ninput = "absent.csv"\ntask = "pan20"\n' + entries)
    said = cli.fails("compare", "--suite", file, "-i", suite, "-o", out, "--plugin", write("broken.py", BROKEN))
    assert "Entry 1" in said and "failing: ZeroDivisionError" in said and "broken.py, line 6" in said
    assert len(list(out.rglob("scores.json"))) == 3
    assert "unknown field `sytems`" in cli.fails(
        "compare", "--suite", write("a.toml", SUITE.replace("sys", "sy")), "-o", out
    )


def test_folders_merge_and_different_results_of_one_name_both_stay(cli, suite, mine):
    edit(next(mine.glob("results/stars/*/linear/scores.json")), resamples=[0.5] * 1000)
    mood, stars = profiler.leaderboard([suite / "results", mine / "results"]).rankings
    assert len(mood.results) == 3 and sum(name.endswith("results/linear") for name in stars.results) == 2
    edit(next(mine.rglob("scores.json")), format=99)
    assert "Upgrade" in cli.fails("leaderboard", mine)
    assert "holds no results" in cli.fails("leaderboard", mine / "absent")


@pytest.mark.parametrize("official", [False, True])
def test_a_tira_run_is_entered_and_published_rows_rank_only_on_the_official_set(
    cli, pan, pan_train, tmp_path, out, official
):
    cli("run", "-i", pan, "-o", tmp_path / "theirs")
    cli("compare", "-i", pan, "--run", f"their team={tmp_path / 'theirs'}", "-o", out, *["--official"] * official)
    cli("compare", "-i", pan_train, "--test", pan, "--system", "baseline", "-o", out)
    (ranking,) = profiler.leaderboard(out).rankings
    table = ranking.table.set_index("system")
    assert (
        table["score"]["their_team"] == profiler.evaluate(tmp_path / "theirs", pan)["accuracy"]
        and "baseline" in table.index
    )
    cited = table if official else ranking.published.set_index("system")
    assert cited["score"]["Pizarro"] == 0.8805 and "pan.webis.de" in cited["source"]["Pizarro"]
    assert ("Pizarro" in table.index) == official
    assert "need a test set" in cli.fails("compare", "-i", pan, "--system", "baseline", "--official")


def test_one_language_gets_that_languages_published_scores(cli, pan, out):
    cli("compare", "-i", pan / "es", "--test", pan / "es", "--system", "baseline", "-o", out)
    assert profiler.leaderboard(out).rankings[0].published["score"][0] == pytest.approx((0.9333 + 0.8172) / 2)


def test_names_stay_text_in_every_format(cli, mine, show):
    name = '=1|<img src=x onerror="window.ran=1">_\\input{x}&[a](b)'
    edit(next(mine.glob("results/mood/*/baseline/scores.json")), name=name)
    for suffix in ("md", "tex", "csv", "html"):
        cli("leaderboard", mine / "results", "-o", mine / f"board.{suffix}")
    assert r"=1\|\<img" in (mine / "board.md").read_text() and r"\[a\](b)" in (mine / "board.md").read_text()
    assert r"\_\textbackslash{}input\{x\}\&" in (mine / "board.tex").read_text()
    assert f"'{name}" in set(pd.read_csv(mine / "board.csv")["system"])
    page = show(mine / "board.html")
    assert name in page.locator("td").all_text_contents() and page.evaluate("window.ran") is None
    assert "no leaderboard format" in cli.fails("leaderboard", mine / "results", "-o", mine / "board.pdf")


def test_the_page_sorts_and_draws(suite, tmp_path, show):
    profiler.leaderboard(suite / "results", tmp_path / "board.html")
    mood = show(tmp_path / "board.html").locator("section").nth(1)
    assert (
        mood.locator(".errorbar .xerror").count() == 3
        and mood.locator("figure").nth(1).locator(".legend .traces").count() == 3
    )
    cells = mood.locator(".heatmap-label").all_text_contents()
    assert sum(map(int, cells)) == 120
    mood.get_by_role("combobox").select_option("baseline")
    mood.page.wait_for_timeout(300)
    assert mood.locator(".heatmap-label").all_text_contents() != cells
    table = mood.locator("[data-name=ranking]")
    table.get_by_role("button", name="rank", exact=True).click()
    assert table.locator("td").nth(1).inner_text() == "baseline"


def test_the_page_says_who_is_best_whether_that_is_real_and_what_it_costs(suite, tmp_path, show):
    profiler.leaderboard(suite / "results", tmp_path / "board.html")
    page = show(tmp_path / "board.html")
    best, real, time = page.locator("#section-2 .value").all_inner_texts()
    assert (best, real) == ("linear", "Not clearly") and time.endswith(" s")
    assert page.locator("#section-3 .value").nth(1).inner_text() == "Yes"
    assert page.locator("[data-name=verdicts] tbody tr").count() == 2
    text = page.locator("main").inner_text()
    assert "linear (plus affect-features)" in text and "5-fold cross-validation by author" in text
    assert "ByAuthor" not in text and "plus=" not in text


def test_published_rows_stand_by_ours_with_why_they_differ_and_overlap_stays_unranked(cli, pan, out, show):
    cli("compare", "-i", pan / "es", "--system", "baseline", "-o", out)
    cli("compare", "-i", pan / "es", "--test", pan / "es", "--system", "baseline", "-o", out)
    cli("leaderboard", out, "-o", out / "board.html")
    fair, overlapping = show(out / "board.html").locator("section").all()[1:]
    assert "ours are from 5-fold cross-validation by author. Both are for Spanish only." in fair.inner_text()
    assert "published, not comparable" in fair.locator("[data-name=ranking] tr", has_text="Pizarro").inner_text()
    assert "not ranked" in overlapping.locator("tbody tr").first.inner_text()
    assert not overlapping.locator(".card").count() and "rank" not in overlapping.locator("th").all_inner_texts()


@pytest.mark.parametrize(
    ("splitter", "words"),
    [
        (profiler.ByAuthor(10, 2), "10-fold cross-validation by author, repeated 2 times"),
        (profiler.ByTime(), "a test on the latest 30%"),
        (
            profiler.Daily(start="2022-04-18"),
            "a test on each day from 2022-04-18, after training on the 7 days before it",
        ),
    ],
)
def test_splits_are_put_in_words(splitter, words):
    assert plain_split(repr(splitter)) == words


@pytest.mark.parametrize(("authors", "posts"), [(30, 1), (200, 1), (15, 20)])
def test_equal_systems_are_told_apart_no_more_often_than_stated(authors, posts):
    random = np.random.default_rng(0)
    drawn = random.multinomial(authors, np.ones(authors) / authors, 400) / authors

    def rejected(gap):
        skill = random.normal(0.75, 0.08, (2, 1000, authors))
        first, second = random.binomial(posts, (skill + np.array([gap, 0])[:, None, None]).clip(0, 1)) / posts
        return np.mean([paired_p(each.mean(), (drawn @ each).round(6), authors) < 0.05 for each in first - second])

    assert rejected(0) <= 0.055 and rejected(0.25) > 0.5


def test_an_entry_says_how_to_read_its_input(cli, write, tmp_path, out):
    invented.labelled_posts(60).assign(created_at="01/02/2024").to_csv(tmp_path / "posts.csv", index=False)
    entry = '[[compare]]\ninput = "posts.csv"\ntarget = ["mood"]\nunit = "post"\nsystems = ["baseline"]\n'
    command = "compare", "--suite", write("suite.toml", entry), "-o", out
    assert "day first or month first" in cli.fails(*command)
    assert "each entry gives its own" in cli.fails(*command, "--date-order", "dmy")
    assert "from its file" in cli.fails(*command, "-i", tmp_path, "--date-order", "dmy")
    write("suite.toml", entry + 'date_order = "dmy"')
    assert "baseline" in cli(*command).out
