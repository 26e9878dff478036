"""`trend`, `contrast` and `prevalence`, and `--by`, `--where` and `--model`, on invented posts with planted truths."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import invented
import profiler
from conftest import TESTS
from run.test_abstaining import PLUGIN as PETS

WORDS = [f"{start}{end}" for start in ("ba", "ko", "mi", "su", "te", "vo") for end in ("l", "nd", "rk", "st", "x")]
MARKUP = '=1+1 <img src=x onerror="window.ran=1"></script>'


def dump(authors=40, each=30, seed=0):
    """Team a says `zyzzyva` and the north `quokka`. `said` is a poor guess at `truth`."""
    random, size = np.random.default_rng(seed), authors * each
    author = np.arange(size) % authors
    team, north = author % 2 == 0, (author % 2 == 0) != (author % 10 < 2)
    text = pd.Series([" ".join(words) for words in random.choice(WORDS, (size, 8))])
    for word, among in {"zyzzyva": team, "quokka": north}.items():
        text = text.mask(among & (random.random(size) < 0.3), text + f" {word}")
    truth = random.random(size) < 0.1
    return pd.DataFrame(
        {
            "post_id": [str(1_500_000_000_000_000_001 + 7 * number) for number in range(size)],
            "author_id": [f"u{number}" for number in author],
            "created_at": pd.Timestamp("2022-01-31") + pd.to_timedelta(random.integers(28 * 24, size=size), "h"),
            "text": text,
            "lang": "en",
            "followers": 10 * author + 500 * team,
            "team": np.where(team, "a", "b"),
            "region": np.where(north, "north", "south"),
            "truth": np.where(truth, "yes", "no"),
            "said": np.where(random.random(size) < np.where(truth, 0.8, 0.25), "yes", "no"),
            "score": random.normal(size=size) + author % 5,
        }
    )


POSTS = dump()


def study(name, posts=POSTS, by=None, where=None, model=None, **settings):
    return profiler.analyze(name, posts, by=by, where=where, model=model, settings=settings)


def shares(posts=POSTS, **how):
    return study("prevalence", posts, **{"measure": "said"} | how).tables["shares"].query("label == 'yes'")


@pytest.fixture
def path(tmp_path):
    POSTS.to_csv(tmp_path / "posts.csv", index=False)
    return tmp_path / "posts.csv"


def coded_sheet(posts=POSTS, **how):
    sheet = study("prevalence", posts, measure="said", **how).tables["sample"]
    return sheet.assign(said=sheet["post_id"].map(posts.set_index("post_id")["truth"]))


def test_trend_is_the_mean_of_authors_means_in_local_periods(cli, path, out):
    cli("analyze", "trend", "-i", path, "-o", out, "--by", "team", "--set", "measure=score", "--set", "zone=Asia/Tokyo")
    series = pd.read_csv(out / "trend-series.csv").set_index(["period", "group"])
    local = POSTS["created_at"] + pd.Timedelta(hours=9)
    monday = (local - pd.to_timedelta(local.dt.day_of_week, "D")).dt.strftime("%Y-%m-%d")
    means = POSTS.groupby([monday, "team", "author_id"])["score"].agg(["mean", "size"]).groupby(level=[0, 1])
    assert series["estimate"].tolist() == pytest.approx(means["mean"].mean().tolist())
    assert series["posts"].tolist() == means["size"].sum().tolist()
    assert series["thin"].tolist() == (means.size() < 10).tolist() and series["thin"].any()
    plain = stats.ttest_1samp(means.get_group(("2022-02-07", "a"))["mean"], 0).confidence_interval()
    assert series.loc[("2022-02-07", "a"), ["low", "high"]].tolist() == pytest.approx(plain, abs=0.1)


def test_a_share_of_independent_posts_has_wilsons_interval():
    row = shares(dump(1000, 1)).iloc[0]
    wilson = stats.binomtest(round(row["counted"] * 1000), 1000).proportion_ci(method="wilson")
    assert (row["low"], row["high"]) == pytest.approx(wilson, abs=1e-3) and row["estimate"] == row["counted"]


def test_one_prolific_account_makes_no_finding():
    loud = dump(1, 3000, 1).assign(author_id="loud", post_id=range(3000), said="yes", text="wombat wombat")
    posts = pd.concat([POSTS, loud])
    assert shares(posts)["low"].item() < 0.3 < 0.7 < shares(posts)["estimate"].item()
    assert shares(posts, weigh="authors")["estimate"].item() < 0.35
    features = study("contrast", posts, by="team", min_authors=1).tables["features"].set_index("feature")
    assert not features.loc["wombat", "significant"]


def test_contrast_finds_a_planted_word_and_adjusts_for_a_covariate(cli, path, out):
    dump(100).to_csv(path, index=False)

    def found(*more):
        cli("analyze", "contrast", "-i", path, "-o", out, "--by", "team", *more)
        return pd.read_csv(out / "contrast-features.csv").query("significant and set == 'words' and group == 'a'")

    assert found()["feature"].tolist() == ["zyzzyva", "quokka"]
    assert found("--set", "covariates=region")["feature"].tolist() == ["zyzzyva"]
    examples = pd.read_csv(out / "contrast-examples.csv").query("feature == 'zyzzyva'")
    assert examples["author_id"].nunique() == 3 and examples["text"].str.contains("zyzzyva").all()


def test_contrast_is_a_regression_on_authors_rates():
    table = study("contrast", by="team").tables["features"].set_index("feature")
    words = POSTS["text"].str.split().groupby([POSTS["team"], POSTS["author_id"]]).sum()
    rates = words.map(lambda each: 100 * each.count("quokka") / len(each))
    row = table.loc["quokka"]
    assert (row["mean"], row["mean_rest"], row["authors"]) == pytest.approx((rates["a"].mean(), rates["b"].mean(), 20))
    assert row["effect"] == pytest.approx((rates["a"].mean() - rates["b"].mean()) / rates.std())
    error = np.sqrt(rates["a"].var() / 19 + rates["b"].var() / 19) / rates.std()  # HC3, for two groups of 20.
    assert row["high"] - row["effect"] == pytest.approx(stats.t.ppf(0.975, 38) * error, rel=1e-4)
    assert table["q"].to_numpy() == pytest.approx(stats.false_discovery_control(table["p"]))


def test_contrast_takes_numbers_many_groups_and_every_kind_of_feature(write):
    marks = np.where(POSTS["team"] == "a", " #Tag 🎉", "")
    posts = POSTS.assign(text=POSTS["text"] + marks, third=POSTS["team"].where(POSTS["followers"] % 40 > 0, "c"))
    lexicon = write("mine.csv", "word,category\nzyzz*,odd\nbal,plain\n")
    features = "hashtags,emoji,affect-words,sociolinguistic,valence,score"
    table = study("contrast", posts, by="followers", features=features, lexicon=lexicon).tables["features"]
    assert {"#tag", "🎉", "odd", "valence"} <= set(table.query("significant and effect > 0")["feature"])
    assert set(table["set"]) == {*features.split(","), "lexicon"} and set(table["group"]) == {"followers"}
    effects = study("contrast", posts, by="third").tables["features"].query("feature == '#tag'").set_index("group")
    assert effects.loc["a", "effect"] > 0 > effects.loc["b", "effect"] and len(effects) == 3


def test_contrast_within_authors_counts_each_once():
    late = POSTS["created_at"] >= "2022-02-14"
    posts = POSTS.assign(text=POSTS["text"].mask(late, POSTS["text"] + " wombat"))
    first = study("contrast", posts, by="created_at>=2022-02-14").tables["features"].iloc[0]
    assert first[["feature", "group", "authors"]].tolist() == ["wombat", "yes", 40]


def test_codes_correct_a_poor_model_and_score_it(tmp_path):
    (sheet := coded_sheet(sample=400)).to_csv(tmp_path / "coded.csv", index=False)
    found = study("prevalence", measure="said", coded=tmp_path / "coded.csv")
    row, truth = found.tables["shares"].iloc[1], (POSTS["truth"] == "yes").mean()
    assert row["low"] < truth < row["high"] < 0.2 < row["counted"] and (row["units"], row["coded"]) == (1200, 400)
    said, true = POSTS.set_index("post_id").loc[sheet["post_id"], ["said", "truth"]].eq("yes").to_numpy().T
    scores = found.tables["accuracy"].iloc[1]
    assert (scores["precision"], scores["recall"]) == pytest.approx((true[said].mean(), said[true].mean()))
    series = study("trend", measure="said", every="month", coded=tmp_path / "coded.csv").tables["series"]
    assert series["low"].iloc[-1] < truth < series["high"].iloc[-1] < series["counted"].iloc[-1]


@pytest.mark.parametrize(("apart", "threshold"), [(0, 1), (1, 1), (14, 7)])
def test_intervals_hold_a_rare_share_however_good_the_model(apart, threshold):
    from profiler.analyze.estimates import Cells

    random, trials = np.random.default_rng(0), 600  # Each trial is a cell.
    authors = np.arange(trials * 1000) // 20
    cells = Cells(authors // 50, authors, by_author=False)
    truth = 1.0 * (random.random(len(authors)) < random.beta(0.5, 9.5, trials * 50)[authors])
    scores = 1.0 * (apart * truth + random.normal(size=len(truth)) > threshold)
    coded = np.flatnonzero(random.random(len(truth)) < 0.2)
    for found in (cells.corrected(scores, coded, truth[coded], True), cells.mean(truth, True)):
        assert ((found.low <= 0.05) & (found.high >= 0.05)).mean() >= 0.93


def test_a_sheet_is_matched_by_identity_however_it_was_saved(tmp_path):
    sheet = coded_sheet()
    sheet.loc[150:, "said"] = None
    sheet[["post_id", "said"]].to_csv(tmp_path / "plain.csv", index=False)
    wanted = shares(coded=tmp_path / "plain.csv")
    saved = sheet.assign(post_id=sheet["post_id"].astype(float), said=sheet["said"].str.upper() + " ").sample(frac=1)
    saved.to_csv(tmp_path / "excel.csv", index=False, sep=";", encoding="utf-16")
    saved.to_excel(tmp_path / "excel.xlsx", index=False)
    for name in ("excel.csv", "excel.xlsx"):
        pd.testing.assert_frame_equal(shares(POSTS[::-1], coded=tmp_path / name), wanted)
    assert wanted["coded"].item() == 150
    assert coded_sheet(POSTS[::-1], sample=300)[:200].equals(coded_sheet()) and not coded_sheet(seed=1).equals(sheet)
    for table, cause in [
        (saved.drop(columns="key"), "was rounded"),
        (sheet.assign(said=None), "no codes yet"),
        (sheet.replace({"said": {"yes": "yse"}}), "'yse' is not one of no, yes"),
        (pd.concat([sheet, sheet[:1].assign(said="yes"), sheet[:1].assign(said="no")]), "in two ways"),
        (sheet.assign(post_id=range(200)).drop(columns="key"), "No coded row"),
    ]:
        table.to_csv(tmp_path / "bad.csv", index=False)
        with pytest.raises(profiler.ProfilerError, match=cause):
            shares(coded=tmp_path / "bad.csv")
    coded_sheet(where="team=a").to_csv(tmp_path / "narrow.csv", index=False)
    for where, warned in {"team=a": False, None: True}.items():
        notes = study("prevalence", where=where, measure="said", coded=tmp_path / "narrow.csv").notes
        assert any("drawn from only some" in note for note in notes) == warned


def test_a_rerun_keeps_a_sheet_that_was_filled_in(cli, path, out):
    command, sheet = (
        ("analyze", "prevalence", "-i", path, "-o", out, "--set", "measure=said"),
        out / "prevalence-sample.csv",
    )
    cli(*command, "--set", "sample=5")
    cli(*command)
    assert len(pd.read_csv(sheet)) == 200 and pd.read_csv(sheet)["said"].isna().all()
    coded_sheet().to_csv(sheet, index=False)
    filled = sheet.read_bytes()
    for more in (["--set", "seed=1"], ["--format", "jsonl"], ["--set", f"coded={sheet}"]):
        cli(*command, *more)
        assert sheet.read_bytes() == filled
    assert pd.read_csv(out / "prevalence-shares.csv")["coded"].tolist() == [200, 200]


def test_sets_of_labels_and_authors_can_be_coded(tmp_path):
    posts = invented.timelines(12)
    for measure, code, label in (("emotions", "Joy; love", "love"), ("type", "HUMAN", "human")):
        found = study("prevalence", posts, measure=measure, sample=10)
        assert "the model's alone" in found.methods and ("post_id" in found.tables["sample"]) == (measure != "type")
        found.tables["sample"].assign(**{measure: code}).to_csv(tmp_path / "coded.csv", index=False)
        table = study("prevalence", posts, measure=measure, coded=tmp_path / "coded.csv").tables["shares"]
        assert table.set_index("label").loc[label, ["estimate", "coded"]].tolist() == [1, 10]


@pytest.mark.parametrize(
    ("condition", "kept"),
    [
        ("team=A", POSTS["team"] == "a"),
        ("team != a", POSTS["team"] != "a"),
        ("author_id=u1|u2", POSTS["author_id"].isin(["u1", "u2"])),
        ("followers>100", POSTS["followers"] > 100),
        ("score<=0.5", POSTS["score"] <= 0.5),
        ("text~ZYZZ*|quokka", POSTS["text"].str.contains("zyzzyva|quokka")),
        ("text!~zyzz", POSTS["text"].notna()),
        ("created_at<=2022-02-10", POSTS["created_at"] < "2022-02-11"),
        ("created_at=2022-02", POSTS["created_at"].dt.month == 2),
        ("created_at>2022-02-10T12:00+02:00", POSTS["created_at"] > "2022-02-10 10:00"),
    ],
)
def test_conditions(condition, kept):
    assert shares(where=condition)["units"].item() == kept.sum()


def test_open_labels_are_split_by_their_scores_and_never_dropped_unseen(write):
    profiler.load_plugin(write("pets.py", PETS))
    texts = 4 * ["my cat and cat"] + 3 * ["my dog and dog"] + 2 * ["a cat went by"] + ["a dog went by"]
    posts = pd.DataFrame({"author_id": list("abcdefghij"), "text": texts, "lang": "en"})
    found = study("prevalence", posts, measure="pet")
    cats = found.tables["shares"].iloc[0]
    assert (cats["counted"], cats["units"], cats["open"]) == pytest.approx(((4 + 5 / 3) / 10, 10, 3), abs=1e-4)
    assert "left pet open for 3 posts by 3 authors" in found.methods
    found = study("prevalence", posts, by="pet", where="pet=cat", measure="is_repost")
    assert found.tables["shares"].set_index("group")["authors"].to_dict() == {"cat": 4, "undecided": 2}
    assert "is itself predicted" in found.methods and "likeliest label was used, which kept 2 posts" in found.methods
    assert "Left out 3 posts by 3 authors: the model left pet open" in study("contrast", posts, by="pet").methods


def test_an_own_model_is_a_measure_a_group_and_part_of_the_report(cli, path, out, tmp_path):
    profiler.train(POSTS, model := tmp_path / "team.model", target="team", unit="author")
    cli("analyze", "prevalence", "-i", path, "-o", out, "--model", model, "--set", "measure=team", "--by", "input.team")
    assert pd.read_csv(out / "prevalence-shares.csv")["counted"].tolist() == [1, 0, 0, 1]
    assert "our model team.model (SHA-256" in (out / "prevalence.html").read_text(encoding="utf-8")
    sections = profiler.report(POSTS.drop(columns="team"), by="region", where="team=a", model=model)
    authors = sections["Authors"].tables["authors"]
    assert authors["group"].value_counts().to_dict() == {"north": 16, "south": 4} and set(authors["team"]) == {"a"}


@pytest.mark.parametrize("name", ["sentiment", "emotion", "values"])
def test_own_labels_may_have_the_name_of_a_shipped_task(name):
    posts = POSTS[:400].rename(columns={"team": name})
    model, posts = profiler.train(posts, target=name, unit="post"), posts.drop(columns=name)
    estimates = profiler.report(posts, model=model)["Overview"].tables["estimates"]
    assert estimates["label"][estimates["measure"] == name].tolist() == ["a", "b"]
    found = study("prevalence", posts, by=name, model=model, measure="sentiment.sentiment").tables["shares"]
    assert {*found["group"]} == {"a", "b"} and {*found["label"]} == {"negative", "neutral", "positive"}
    with pytest.raises(profiler.ProfilerError, match="Two of the models"):
        profiler.predict(profiler.read(posts), model, profiler.shipped_model(name))


def test_a_report_takes_own_labels_called_posts():
    model = profiler.train(POSTS[:400].rename(columns={"team": "posts"}), target="posts", unit="post")
    authors = profiler.report(POSTS[:400], model=model)["Authors"].tables["authors"]
    assert {*authors["posts"]} == {10} and {*authors["posts (posts)"]} == {"a", "b"}


def test_own_labels_are_compared_on_the_same_systems_whatever_their_name():
    posts = POSTS[:120].rename(columns={"team": "emotion"})
    results = profiler.compare(posts, target="emotion", unit="post", intervals=False)
    assert {each.system for each in results} == {"affect-features", "baseline", "linear", "value-features"}


@pytest.mark.parametrize("name", ["affects", "moods"])
def test_other_analyses_give_each_group_what_its_posts_alone_would(name):
    posts = invented.timelines(6).assign(team=lambda each: np.where(each["user"] < "u3", "a", "b"))
    table, *_ = study(name, posts, by="team", where="author_id!=u0").tables.values()
    alone, *_ = study(name, posts[posts["user"].isin(["u1", "u2"])]).tables.values()
    pd.testing.assert_frame_equal(table[table["group"] == "a"].drop(columns="group"), alone)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("contrast", "--by COLUMN, such as team"),
        ("contrast --by taem", "did you mean 'team'"),
        ("contrast --by team --where team=a", "two groups of two authors or more, and team has a (20 authors)"),
        ("contrast --by author_id=u1", "yes (1 author)"),
        ("contrast --by team --set covariates=region,team", "they give team away"),
        ("contrast --by team --set features=wrods", "did you mean 'words'"),
        ("trend", "--set measure=NAME"),
        ("trend --set measure=text", "text is no measure"),
        ("trend --set measure=said --by followers", "--by 'followers>NUMBER'"),
        ("trend --set measure=said --set zone=Mars", "no time zone"),
        ("trend --set measure=said --set marks=soon", "'soon' is not a date"),
        ("prevalence --set measure=said --set sample=0", "from 1 up"),
        ("moods --where team", "not a condition"),
        ("moods --where team=c", "The choices are: a, b"),
        ("moods --where team>1", "team holds text"),
        ("moods --where followers>many", "needs a number"),
        ("moods --where followers>9999", "No post is left"),
    ],
)
def test_bad_input_gets_its_cause(cli, path, out, arguments, cause):
    assert cause in cli.fails("analyze", *arguments.split(), "-i", path, "-o", out)


def test_a_trend_needs_dates():
    with pytest.raises(profiler.Unsupported, match="needs created_at"):
        study("trend", POSTS.drop(columns="created_at"), measure="said")


@pytest.mark.parametrize("name", ["trend", "contrast", "prevalence"])
def test_pages_draw_end_in_methods_and_keep_text_as_text(show, out, name):
    posts = POSTS.assign(text=MARKUP + POSTS["text"], team=POSTS["team"].replace("a", MARKUP))
    settings = {"trend": {"measure": "said", "marks": "2022-02-09=<b>x</b>"}, "prevalence": {"measure": "said"}}
    profiler.analyze(name, posts, out, by="team", settings=settings.get(name))
    page = show(out / f"{name}.html")
    assert page.locator(".chart:has(.trace .point)").count() == page.locator(".chart").count() > 0
    assert page.locator("section > :last-child").inner_text().startswith("Of 1,200 posts by 40 authors")
    assert page.locator(".legendtext").first.text_content() == MARKUP
    assert page.evaluate("window.ran") is None and page.locator("section img").count() == 0
    assert name != "prevalence" or pd.read_csv(out / "prevalence-sample.csv")["text"].str.startswith("'=").all()


def test_the_worked_study_finds_what_was_invented():
    examples = TESTS.parent / "examples"
    how = {"posts": examples / "commuters.csv", "by": "travels", "where": "type=human"}
    series = study("trend", **how, measure="affect", every="month").tables["series"]
    hostility = series.query("group == 'driver' and label == 'hostility'")["estimate"].to_numpy()
    assert hostility[2:].min() > hostility[:2].max()
    words = set(study("contrast", **how).tables["features"].query("significant")["feature"])
    assert {"car", "bike"} <= words and "hiring" not in words
    found = study("prevalence", **how, measure="affect", coded=examples / "commuters-coded.csv")
    row = found.tables["shares"].set_index(["group", "label"]).loc["driver", "hostility"]
    assert row["low"] < 0.297 < row["high"] and not any("drawn from only some" in note for note in found.notes)
