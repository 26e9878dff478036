import pandas as pd
import pytest

import invented
import profiler
from conftest import rows_of

VOICES = {
    "self-transcendence": "We must care for the poor, treat everyone equally and protect nature",
    "self-enhancement": "Winning the deal made us rich, and success brings money and power",
    "conservation": "Obey the law, keep our borders safe and honour our traditions and faith",
    "openness-to-change": "Think for yourself, be free to choose, and explore new creative ideas",
    "hedonism": "Life is for pleasure, and we all deserve to have fun and enjoy it",
}


@pytest.fixture
def voices(tmp_path):
    rows = [(name, f"{text} {n}", "en") for name, text in VOICES.items() for n in range(3)]
    rows += [("other", "Hoy vamos al partido con toda la familia", "es"), ("fan", "RT @a: so much fun here", "en")]
    pd.DataFrame(rows, columns=["user", "text", "lang"]).to_csv(tmp_path / "voices.csv", index=False)
    return tmp_path / "voices.csv"


def test_each_author_and_post_gets_its_system(cli, voices, out):
    cli("run", "-i", voices, "-o", out, "--task", "values")
    rows = {row["author_id"]: row for row in rows_of(out / "values.jsonl")}
    assert {name: row["value_system"] for name, row in rows.items()} == {n: n for n in VOICES} | {
        "other": None,
        "fan": None,
    }
    assert sum(rows["hedonism"]["scores"]["value_system"].values()) == pytest.approx(1, abs=1e-3)
    cli("run", "-i", voices, "-o", out, "--task", "values", "--per", "post")
    assert [row["value_system"] for row in rows_of(out / "values.jsonl")[:15:3]] == list(VOICES)
    assert "17 predictions" in cli("validate", "-i", out, "--input", voices).out


def test_a_post_without_an_appeal_gets_no_value_and_counts_for_no_author():
    plain = ["The table is in the kitchen.", "My train leaves at ten", "lol that was so weird"]
    texts = [*plain, *plain, VOICES["conservation"], *(f"{VOICES['self-transcendence']} {n}" for n in range(3))]
    posts = pd.DataFrame({"user": list("aaabbbbccc"), "text": texts, "lang": "en"})
    values = profiler.run(posts, task="valueeval")["valueeval"]["values"]
    assert (values.str.len() > 0).tolist() == [False] * 6 + [True] * 4
    authors = profiler.run(posts, task="values")["values"]
    assert authors["appeals"].tolist() == [0, 1, 3] and authors["value_system"].notna().tolist() == [False, False, True]
    assert authors["value_system:conservation"].isna().tolist() == [True, False, False]
    padded = profiler.run(posts.assign(user=list("cccbbbbccc")), task="values")["values"]
    pd.testing.assert_series_equal(
        *(each.filter(like="value_system:").iloc[-1] for each in (authors, padded)), check_names=False
    )


def test_counting_says_ties_and_never_picks_a_system_without_a_hit(cli, write, out):
    lexicon = write("own.csv", "word,value\nrich,Power\nfun*,hedonism\nlaw and order,Conservation\nzebra,animals\n")
    posts = write("a.csv", "user,text\na,rich and funny and fun\nb,rich law and order\nc,just a zebra\n")
    cli("run", "-i", posts, "-o", out, "--task", "values", "--system", "kakar", "--set", f"lexicon={lexicon}")
    a, b, c = rows_of(out / "values.jsonl")
    assert (a["value_system"], a["hits"], a["scores"]["value_system"]["hedonism"]) == ("hedonism", 3, 0.6667)
    assert (b["value_system"], b["tied"]) == (None, ["self-enhancement", "conservation"]) and "tie" in b["reason"]
    assert b["scores"]["value_system"]["conservation"] == 0.5
    assert (c["value_system"], c["scores"]["value_system"], c["reason"]) == (None, None, "no word of the lexicon")
    animals = f"lexicon={write('b.csv', 'word,value' + chr(10) + 'zebra,animals')}"
    run = ("run", "-i", posts, "-o", out, "--task", "values", "--system", "kakar", "--set", animals)
    assert "names no value system" in cli.fails(*run)


def test_counting_takes_the_dictionary_of_each_language():
    posts = pd.DataFrame({"text": ["Wir wollen mehr Arbeitsplätze", "Queremos más trabajo ya"], "lang": ["de", "es"]})
    table = profiler.run(posts, task="values", system="kakar", per="post")["values"]
    assert table["value_system"][0] == "self-enhancement" and "languages" in table["reason"][1]


def test_base_rates_are_learned_without_labels(cli, tmp_path):
    posts = invented.timelines(40)
    posts["text"] = VOICES["conservation"] + ". " + posts["text"]
    assert (profiler.run(posts, task="values")["values"]["value_system"] == "conservation").sum() > 20
    profiler.train(posts, tmp_path / "m", task="values")
    assert profiler.run(posts, model=tmp_path / "m")["values"]["value_system"].value_counts().max() < 20


def test_valueeval_is_shipped_trained_and_learns():
    table = profiler.run(pd.DataFrame({"text": list(VOICES.values()), "lang": "en"}), task="valueeval")["valueeval"]
    assert "Universalism: concern" in table["values"][0] and "Self-direction: thought" in table["values"][3]
    (result,) = profiler.compare(invented.arguments(), task="valueeval", system="default", intervals=False)
    assert result.scores["values_f1"] > 0.9


def test_the_official_f1_is_not_the_mean_of_f1s(write, out):
    truth = invented.arguments().head(4).assign(post_id=list("abcd"), Hedonism=[1, 1, 0, 0])
    truth["Universalism: nature"] = [1, 0, 0, 0]
    said = ['["Hedonism", "Universalism: nature"]', *['["Universalism: nature"]'] * 3]
    write(
        "out/valueeval.jsonl",
        "".join(f'{{"post_id": "{i}", "values": {s}}}\n' for i, s in zip("abcd", said, strict=True)),
    )
    precision, recall = (1 + 1 / 4) / 2, (1 / 2 + 1) / 2
    assert profiler.evaluate(out, truth)["values_f1"] == pytest.approx(2 * precision * recall / (precision + recall))


@pytest.mark.extra
@pytest.mark.parametrize("header", ["", "4 2\n"])
def test_a_lexicon_grows_from_seeds_and_can_be_used(cli, write, voices, out, header):
    pytest.importorskip("gensim")
    seeds = write("seeds.csv", "word,value\nwealthy,power\ndelight,hedonism\n")
    vectors = write("v.txt", header + "wealthy 1 0\nrich 0.9 0.1\ndelight 0 1\nzebra -1 0\n")
    cli("analyze", "value-lexicon", "-i", voices, "-o", out, "--set", f"lexicon={seeds}", "--set", f"vectors={vectors}")
    grown = {"lexicon": out / "value-lexicon-words.csv"}
    assert pd.read_csv(grown["lexicon"])["term"].tolist() == ["wealthy", "delight", "rich"]
    table = profiler.run(voices, task="values", system="kakar", settings=grown)["values"]
    assert table.dropna(subset="value_system")["author_id"].tolist() == ["self-enhancement"]


def test_a_lexicon_grows_by_our_vectors(write, voices):
    seeds = {"lexicon": write("seeds.csv", "word,value\nwealthy,power\nfun,hedonism\n")}
    assert "affluent" in set(profiler.analyze("value-lexicon", voices, settings=seeds).tables["added"]["term"])


@pytest.mark.extra
def test_a_lexicon_grows_by_the_posts(write):
    pytest.importorskip("gensim")
    seeds = {"lexicon": write("seeds.csv", "word,value\nwealthy,power\nfun,hedonism\n")}
    added = profiler.analyze("value-lexicon", invented.network(), settings=seeds | {"vectors": "input"}).tables["added"]
    assert set(added["seed"]) == {"fun"}
