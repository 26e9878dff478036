import random

import pandas as pd
import pytest

import invented
import profiler
from conftest import TESTS, rows_of
from profiler_affect import AFFECTS, EMOTIONS
from profiler_affect.wordlists import mood_lexicon

TASKS = ["sentiment", "affect", "circumplex", "emotion"]


def predict(task, *texts, model=None, lang="en"):
    return profiler.run(pd.DataFrame({"text": texts, "lang": lang}), task=None if model else task, model=model)[task]


SENTENCES = {
    "joviality": "What a wonderful day, I love this!",
    "sadness": "I miss her so much, I can't stop crying",
    "hostility": "I am furious, these idiots lost my bag again",
    "fear": "Terrified about the operation tomorrow",
    "guilt": "I regret what I said, it was my fault",
    "surprise": "Wow, I can't believe that just happened",
    "self-assurance": "So proud of myself, I nailed it",
    "attentiveness": "Curious to see how this works, fascinating stuff",
    "shyness": "That was so embarrassing, I'm still blushing",
    "fatigue": "Absolutely exhausted, I need sleep",
    "serenity": "Feeling calm and relaxed by the lake",
    "neutral": "The train to the airport leaves at six",
}


def test_every_affect_can_be_predicted():
    assert predict("affect", *SENTENCES.values())["affect"].tolist() == list(SENTENCES)


def test_spanish():
    sentences = {
        "joviality": "¡Qué día tan maravilloso, me encanta!",
        "sadness": "La extraño tanto, no paro de llorar",
        "hostility": "Estoy furioso, estos idiotas perdieron mi maleta",
        "fear": "Tengo mucho miedo por la operación de mañana",
        "fatigue": "Estoy agotada, necesito dormir",
        "neutral": "El tren al aeropuerto sale a las seis",
    }
    found = {task: predict(task, *sentences.values(), lang="es") for task in TASKS}
    assert found["affect"]["affect"].tolist() == list(sentences)
    assert found["sentiment"]["sentiment"].tolist() == ["positive", *["negative"] * 4, "neutral"]
    assert "sadness" in found["emotion"]["emotions"][1] and found["emotion"]["emotions"][5] == ["neutral"]
    assert found["circumplex"]["valence"][0] > 3.4 > 2.8 > found["circumplex"]["valence"][1]


def test_sentiment_follows_a_negation_to_the_end_of_its_clause():
    expected = {
        "No complaints": "positive",
        "The soup was good": "positive",
        "The soup was not good": "negative",
        "I don't think the people who came last night were very happy": "negative",
        "I didn't sleep, but the concert was wonderful": "positive",
        "The soup is on the stove": "neutral",
    }
    assert predict("sentiment", *expected)["sentiment"].tolist() == list(expected.values())


@pytest.mark.parametrize("task", TASKS)
def test_spelling_changes_no_score(task):
    texts = ["I'm not happy today", "I´m not haaaappy today", "I'm not ｈａｐｐｙ today", "I’m 𝐧𝐨𝐭 𝓱𝓪𝓹𝓹𝔂 todayyyy"]
    assert len(predict(task, *texts).select_dtypes("floating").drop_duplicates()) == 1


@pytest.mark.parametrize("task", TASKS)
def test_bare_links_and_short_foreign_posts_get_no_answer(task):
    found = predict(task, "https://a.org/x", "@you https://a.org", "Je suis très triste", "Ich bin müde", "😡", "ok")
    assert found["reason"][:2].str.contains("links").all() and found["reason"][2:4].str.contains("languages").all()
    assert found[:4].select_dtypes("floating").isna().all(axis=None) and found["reason"][4:].isna().all()


def test_neutral_never_stands_beside_an_emotion():
    posts = TESTS.parent / "examples/tweets.csv"
    for per in ("post", "author"):
        sets = profiler.run(posts, task="emotion", per=per)["emotion"]["emotions"].dropna()
        assert len(sets) and all(each == ["neutral"] or "neutral" not in each for each in sets)


def test_an_author_gets_their_leading_affect_beyond_neutral():
    texts = [SENTENCES["neutral"]] * 3 + [SENTENCES["fear"], SENTENCES["neutral"]]
    posts = pd.DataFrame({"user": list("aaaab"), "text": texts, "post_id": list("12345"), "lang": "en"})
    each, authors = (profiler.run(posts, task="affect", per=per)["affect"] for per in ("post", "author"))
    assert authors[["affect", "affect_share"]].to_numpy().tolist() == [["fear", 0.25], ["neutral", 1]]
    assert authors["affect_mean:fear"][0] == pytest.approx(each["affect:fear"][:4].mean(), abs=1e-4)


def test_negation_and_emoji():
    texts = [
        "I am happy",
        "I am not happy",
        "I'm not scared at all",
        "I can't wait, so excited",
        "Not now. So tired",
        "Monday 😴",
        "Monday 😡",
    ]
    found = predict("affect", *texts)["affect"].tolist()
    assert found[0] == found[3] == "joviality" and found[1] != "joviality" and found[2] != "fear"
    assert found[4:] == ["fatigue", "fatigue", "hostility"]
    glad, denied, calm, furious = predict("circumplex", *texts[:2], "I feel calm", "I am furious!!").itertuples()
    assert glad.valence > 3.3 and denied.valence < 3 and furious.activation > calm.activation


@pytest.mark.parametrize("task", TASKS)
def test_identity_words_change_nothing(task):
    identities = ["a man", "a gay woman", "a Muslim", "an African American", "a white Christian", "an old Jewish lady"]
    found = predict(task, *(f"My neighbour is {who} who takes the bus" for who in identities))
    assert len(found.select_dtypes("floating").drop_duplicates()) == 1


def test_run_gives_every_task_and_sums_up_authors(cli, write, out):
    rows = [
        "ann,Thank you so much!,en",
        "ann,So happy today,en",
        "ann,The bus is at six,en",
        "ann,RT @bob: I hate this,en",
        "bob,Was für ein schöner Tag,de",
    ]
    path = write("a.csv", "\n".join(["user,text,lang", *rows]))
    cli("run", "-i", path, "-o", out)
    cli("validate", "-i", out, "--input", path)
    affect, emotion = rows_of(out / "affect.jsonl"), rows_of(out / "emotion.jsonl")
    assert [row["affect"] for row in affect] == ["joviality", "joviality", "neutral", None, None]
    assert "repost" in affect[3]["reason"] and "languages" in affect[4]["reason"]
    assert emotion[0]["emotions"] == ["gratitude"] and list(emotion[0]["scores"]["emotions"]) == list(EMOTIONS)
    valences = [row["valence"] for row in rows_of(out / "circumplex.jsonl")[:3]]
    cli("run", "-i", path, "-o", out, "--per", "author")
    ann, bob = rows_of(out / "affect.jsonl")
    assert (ann["posts"], ann["affect"], ann["scores"]["affect"]["neutral"]) == (3, "joviality", 0.3333)
    assert ann["affect_share"] == 0.6667
    assert (bob["posts"], bob["affect"]) == (0, None) and bob["reason"]
    assert rows_of(out / "circumplex.jsonl")[0]["valence"] == pytest.approx(sum(valences) / 3, abs=1e-4)
    assert "about authors" in cli.fails("run", "-i", path, "-o", out, "--per", "post", "--task", "bot-gender")


def test_the_same_answer_alone_or_among_others():
    for task in TASKS:
        together = predict(task, "", "@you https://a.org", *SENTENCES.values()).select_dtypes("floating")
        pd.testing.assert_series_equal(
            together.iloc[4], predict(task, SENTENCES["hostility"]).select_dtypes("floating").iloc[0], check_names=False
        )


@pytest.mark.parametrize("system", ["default", "cued", "de-choudhury"])
def test_training_on_a_dump_takes_its_trailing_mood_tags(cli, tmp_path, system):
    invented.tagged_posts().to_csv(tmp_path / "a.csv", index=False)
    said = cli("train", "-i", tmp_path / "a.csv", "--task", "affect", "--system", system, "-o", tmp_path / "m").err
    assert "90 posts were labelled" in said
    assert predict("affect", "the party", "that night shift", "a spider", model=tmp_path / "m")["affect"].tolist() == [
        "joviality",
        "fatigue",
        "fear",
    ]


def test_no_system_sees_the_tag_that_is_its_label():
    rng = random.Random(0)
    texts = [f"today was day {rng.randrange(10**6)} #{rng.choice(['happy', 'tired'])} https://a.org" for _ in range(90)]
    results = profiler.compare(
        pd.DataFrame({"text": texts, "lang": "en"}), task="affect", system=["de-choudhury", "lexicon", "linear"]
    )
    assert all(result.scores["affect_accuracy"] < 0.65 and result.details["folds"] == 3 for result in results)


def test_a_dump_without_tags_says_what_is_needed(cli, write, tmp_path):
    assert "mood hashtag" in cli.fails(
        "train", "-i", write("a.csv", "text\nhello\n"), "--task", "affect", "-o", tmp_path / "m"
    )


@pytest.mark.parametrize(("task", "metric"), [("emotion", "emotions_macro_f1"), ("circumplex", "valence_r")])
@pytest.mark.parametrize("system", ["default", "cued"])
def test_training_on_label_columns(task, metric, system):
    assert profiler.compare(invented.rated_posts(), task=task, system=system)[0].scores[metric] > 0.9


def test_the_mood_lexicon():
    moods = mood_lexicon()
    assert len(moods) > 200 and set(moods["affect"]) == set(AFFECTS)
    assert moods.loc["tired"].tolist() == [3.5, 3.0, "fatigue"]


def test_named_features(cli, write, tmp_path):
    cli("features", "-i", write("a.csv", "text\nnot happy but tired!\n"), "--per", "post", "-o", tmp_path / "f.csv")
    assert pd.read_csv(tmp_path / "f.csv").loc[
        0, ["joviality", "negated_joviality", "fatigue", "exclamation"]
    ].tolist() == [0, 1, 1, 1]


def test_a_spanish_dump_leaves_the_value_models_out(cli, write, out):
    said = cli("run", "-i", write("a.csv", "text,lang\nhola,es\n"), "-o", out).err
    assert "Left out values: no post is in its languages" in said
    assert {path.stem for path in out.glob("*.jsonl")} == {"bot-gender", *TASKS}
