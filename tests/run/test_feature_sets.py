import re

import numpy as np
import pandas as pd
import pytest

import profiler

DICTIONARY = "%\n1\tjoy\n2\tkin\n%\nhapp*\t1\nglad\t1\nsister\t2\nmum\t1\t2\n"
PATTERNS = {"joy": r"happ\w*|glad|mum", "kin": "sister|mum"}
WORDS = ["happy", "Happiness", "glad", "gladly", "sister", "MUM", "the", "tram", "unhappy", "42"]


@pytest.fixture
def posts():
    random = np.random.default_rng(0)
    texts = [", ".join(random.choice(WORDS, random.integers(1, 12))) + "!" for _ in range(60)]
    return pd.DataFrame({"id": range(60), "author": [f"a{row % 4}" for row in range(60)], "text": texts})


def plain_count(text, pattern):
    words = re.findall(r"\w+", text.lower())
    return 100 * sum(bool(re.fullmatch(pattern, word)) for word in words) / len(words)


@pytest.mark.parametrize("per", ["post", "author"])
def test_lexicon_percentages_equal_a_plain_count(cli, write, out, posts, per):
    dump, words = write("posts.csv", posts.to_csv(index=False)), write("words.dic", DICTIONARY)
    options = "--per", per, "--set", "features=lexicon", "--set", f"lexicon={words}"
    cli("features", "-i", dump, "-o", out / "counts.csv", *options)
    table = pd.read_csv(out / "counts.csv")
    texts = posts["text"] if per == "post" else posts.groupby("author")["text"].agg(" ".join)
    for category, pattern in PATTERNS.items():
        assert table[category].tolist() == pytest.approx([plain_count(text, pattern) for text in texts])


def test_phrases_hashtags_reposts_and_taken_names(write):
    words = write("words.csv", "word,category\nkind of,hedge\nkind,lang\n")
    texts = ["kind of #kind @ann https://example.org 🙂 yes", "RT @ann: kind", "?!"]
    table = profiler.features(pd.DataFrame({"text": texts}), per="post", settings={"lexicon": words})
    assert table.loc[0, ["word_count", "hedge", "lexicon:lang"]].tolist() == [4, 50, 25]
    assert table["hedge"][1:].isna().all()


def test_the_lexicon_set_asks_for_its_file(posts):
    assert "word_count" not in profiler.features(posts)
    with pytest.raises(profiler.ProfilerError, match="--set lexicon=FILE"):
        profiler.features(posts, settings={"features": "lexicon"})


def test_scores_are_those_of_run_and_their_means():
    settings = {"features": "scores", "tasks": "circumplex,values"}
    run = profiler.run("examples/tweets.csv", task=["circumplex", "values"])
    posts = profiler.features("examples/tweets.csv", per="post", settings=settings)
    authors = profiler.features("examples/tweets.csv", settings=settings).set_index("author_id")
    pd.testing.assert_series_equal(posts["valence"], run["circumplex"]["valence"])
    np.testing.assert_allclose(authors["value_system:hedonism"], run["values"]["value_system:hedonism"])
    means = posts.groupby("author_id")["valence"].mean()[authors["lang"] == "en"]
    np.testing.assert_allclose(authors["valence"][means.index], means)
    with pytest.raises(profiler.ProfilerError, match="no scores for each post"):
        profiler.features("examples/tweets.csv", per="post", settings={"features": "scores", "tasks": "bot-gender"})


def test_a_shipped_model_is_loaded_once():
    assert profiler.shipped_model("affect").parts is profiler.shipped_model("affect").parts
