import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import profiler
from profiler import Lexicon, ProfilerError, read_lexicon


def posts(*texts):
    return profiler.read(pd.DataFrame({"text": texts, "lang": "en"})).own_posts()


def test_words_and_phrases_match_within_a_post():
    lexicon, found = (
        Lexicon({"family": ["my wife", "wife"], "own": ["my"], "good": ["👍"]}),
        posts("My WIFE and my", "wife 👍🏽"),
    )
    assert lexicon.count(found).tolist() == [[2, 2, 0], [1, 0, 1]]
    assert lexicon.count(found, longest=True).tolist() == [[1, 1, 0], [1, 0, 1]]


def test_a_word_beats_a_stem_and_a_longer_stem_a_shorter():
    lexicon = Lexicon({"short": ["hap*"], "long": ["happi*", "so sad*"], "word": ["happen"], "star": ["f*ck", ":*"]})
    found = posts("Hap", "HAPPIEST", "happen", "happens", "so sadly", "unhappy", "f*ck :*")
    assert [lexicon.categories[row.argmax()] if row.any() else None for row in lexicon.count(found)] == [
        "short",
        "long",
        "word",
        "short",
        "long",
        None,
        "star",
    ]


WORDS = st.text("ab", min_size=1, max_size=3)


@given(st.sets(WORDS | WORDS.map(lambda word: word + "*"), min_size=1), st.lists(WORDS, min_size=1, max_size=8))
def test_counts_match_matching_by_hand(terms, words):
    expected = sum(
        any(word == term or (term[-1] == "*" and word.startswith(term[:-1])) for term in terms) for word in words
    )
    assert Lexicon({"all": terms}).count(posts(" ".join(words))).item() == expected


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.dic", "%\n01\tposemo (Positive Emotions)\n2\tnegemo\n%\nhapp*\t01\nlet down\t2\nbittersweet\t1\t2\n"),
        (
            "a.dic",
            "\ufeff%\r\n1 posemo\r\n2 negemo\r\n%\r\n\r\nHapp* 1\r\nlet down 2\r\nbittersweet 1 2\r\nkind <of>1/2\r\n",
        ),
        ("a.dicx", "DicTerm,posemo,negemo\nhapp*,X,\nlet down,,X\nbittersweet,X,X\n"),
        (
            "nrc.txt",
            "\nhapp*\tposemo\t1\nhapp*\tnegemo\t0\nlet down\tnegemo\t1\n"
            "bittersweet\tposemo\t1\nbittersweet\tnegemo\t1\n",
        ),
        (
            "a.csv",
            "My lexicon\n\nCategory;Word\nposemo;happ*\nnegemo;let down\nposemo;bittersweet\nnegemo;Bittersweet\n",
        ),
        (
            "a.tsv",
            "word\temotion\tassociation\nhapp*\tposemo\t1\nlet down\tnegemo\t1\n"
            "bittersweet\tposemo\t1\nbittersweet\tnegemo\t1",
        ),
    ],
)
def test_every_form_gives_the_same_weights(write, name, content):
    table = read_lexicon(write(name, content))
    assert table.to_dict("index") == {
        "happ*": {"posemo": 1, "negemo": 0},
        "let down": {"posemo": 0, "negemo": 1},
        "bittersweet": {"posemo": 1, "negemo": 1},
    }
    np.testing.assert_array_equal(Lexicon(table).count(posts("Happily, never let down")), [[1, 1]])


def test_numbers_and_words_that_look_like_none(write):
    table = read_lexicon(write("a.csv", "word;weight\nnull;0,5\nNA;-2\n"))
    assert table["weight"].to_dict() == {"null": 0.5, "na": -2}


@pytest.mark.parametrize(("name", "content"), [("a.csv", ""), ("a.csv", "word\nhappy\n"), ("a.dic", "happy 1\n")])
def test_a_file_without_categories_is_refused(write, name, content):
    with pytest.raises(ProfilerError, match="no terms with categories"):
        read_lexicon(write(name, content))
