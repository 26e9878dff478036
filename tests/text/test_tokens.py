import time

import emoji
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import profiler
from profiler import Documents, Kind, Sequences, tokenize
from profiler.text.spelling import normalise


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Can't well-known it’s 'quoted'", "Can't well-known it’s ' quoted '"),
        ("see https://t.co/x). now", "see https://t.co/x ) . now"),
        ("(http://a.org/Heron_(bird))", "( http://a.org/Heron_(bird) )"),
        (
            "gluedhttps://t.co/x www.a.es pic.twitter.com/x end.Next",
            "glued https://t.co/x www.a.es pic.twitter.com/x end . Next",
        ),
        ("@a_b: hi,@c@social.example.org @d.bsky.social", "@a_b : hi , @c@social.example.org @d.bsky.social"),
        ("#año #1 a#b #你好 ##x", "#año #1 a #b #你好 # #x"),
        ("3.14, 1,000 at 10:30.", "3.14 , 1,000 at 10:30 ."),
        ("ok:-))) <3 xD expo xp :P note:Dogs", "ok :-))) <3 xD expo xp :P note : Dogs"),
        ("wait...what?!!", "wait ... what ? !!"),
        ("picnic👨‍👩‍👧👨‍👩‍👧 👍🏿🇵🇹🇰🇪 3️⃣", "picnic 👨‍👩‍👧 👨‍👩‍👧 👍🏿 🇵🇹 🇰🇪 3️⃣"),
        ("می\u200cروم किताबें привет 你好", "می\u200cروم किताबें привет 你 好"),
        ("\u200d dangling 🐢\u200d next", "dangling 🐢 next"),
    ],
)
def test_splits(text, tokens):
    assert tokenize([text])[0] == tokens.split(" ")


def test_kinds():
    found = tokenize(["hi 42 #tag @you https://a.org 🐢 :) !"])
    assert found.kinds.tolist() == list(Kind)


def test_every_emoji_is_one_token_beside_itself():
    sequences = [each for each, data in emoji.EMOJI_DATA.items() if data["status"] != emoji.STATUS["component"]]
    found = tokenize(each * 2 for each in sequences)
    assert [found[i] for i in range(len(found))] == [[each, each] for each in sequences]
    assert set(found.kinds) == {Kind.EMOJI}


@pytest.mark.parametrize(
    "pair", [("Sooooo", "sooo"), ("it’s", "IT'S"), ("👍🏿", "👍"), ("https://t.co/a", "www.b.org/c")]
)
def test_spellings_share_a_hash(pair):
    first, second = tokenize(pair).hashes
    assert first == second


TRICKY = st.lists(st.sampled_from([*"a Z9_@#:.)/-'\n\0é你🐢\u200d\ufe0f🇵", "http://", "www.", ".com", "\u20e3"])).map(
    "".join
)


@given(st.lists(st.text() | TRICKY, max_size=6))
def test_tokens_keep_every_letter_and_ignore_their_neighbours(texts):
    found = tokenize(texts)
    for row, text in enumerate(texts):
        assert [c for c in "".join(found[row]) if c.isalnum()] == [c for c in text if c.isalnum()]
        assert not any(c.isspace() for token in found[row] for c in token)
        assert found[row] == tokenize([text])[0]


@pytest.mark.parametrize("unit", ["a.", "a-", "@", "@a@", ":", ":)", "#", "http://", "a.b/", "\u200d", "1,"])
def test_hostile_text_takes_linear_time(unit):
    tokenize(["warm"])
    start = time.perf_counter()
    assert len(tokenize([unit * 300_000])) == 1
    assert time.perf_counter() - start < 10  # Minutes if it were quadratic.


@given(st.lists(st.lists(st.integers(1, 5), min_size=1, max_size=12), min_size=1, max_size=4), st.integers(1, 3))
def test_ngram_counts_match_counting_by_hand(posts, n):
    offsets = np.cumsum([0, *map(len, posts)])
    counts = Sequences(np.concatenate(posts), offsets[:-1], offsets[1:], np.array([0, len(posts)])).count(n, n, bits=22)
    padded = [post if n == 1 else [0] * (n - 1) + post + [0] for post in posts]
    grams = [tuple(post[i : i + n]) for post in padded for i in range(len(post) - n + 1)]
    assert sorted(counts.counts) == sorted(map(grams.count, set(grams)))


@given(st.lists(st.sampled_from(["", " ", "@a", "@a #b", "one two @c"]), min_size=1), st.integers(-3, 2))
def test_the_token_at_a_place_is_never_a_neighbours(texts, place):
    tokens, rows = tokenize(texts), np.arange(len(texts) + 1)
    kinds = np.split(tokens.kinds, tokens.offsets[1:-1])
    expected = [int(each[place]) if -len(each) <= place < len(each) else -1 for each in kinds]
    assert Documents.of(tokens, None, rows[:-1], rows).at(tokens.kinds, place).tolist() == expected


def normalised(*texts):
    posts = profiler.read(pd.DataFrame({"text": texts, "lang": "en"})).own_posts().normalised()
    return [" ".join(posts.tokens.strings(range(*span))) for span in zip(posts.starts, posts.ends, strict=True)]


def test_spellings_are_normalised_and_other_posts_stay_as_they_are():
    spellings = {
        "sooooo haaaappyyy, goooood, tooooo": "so happy , good , too",
        "a good book": "a good book",
        "𝐈 𝓪𝓶 ｈａｐｐｙ！ ⓞⓚ ɢʟᴀᴅ": "I am happy ! ok glad",
        "don´t, don`t": "don't , don't",
        "muuuuy feliiiz, perrrro, esta\u0301": "muy feliz , perro , está",
        "NOOOO zzzzz 1000 @aaa https://t.co/xxxA 😀": "NO zzz 1000 @aaa https://t.co/xxxA 😀",
    }
    assert normalised(*spellings) == list(spellings.values())


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text(st.characters(exclude_categories=["Cs"]) | st.sampled_from("aaoo´ 𝐚")))
def test_normalising_never_lengthens_a_text(text):
    """Kernels have room for a post's characters as they were typed."""
    assert len(normalise(text)) <= len(text)


def test_ngrams_keep_the_spelling_that_they_were_fitted_with():
    posts = profiler.read(pd.DataFrame({"text": ["so happy", "sooo ｈａｐｐｙ"], "lang": "en"})).own_posts()
    for spelling in (0, 1):
        first, second = profiler.HashedNgrams(min_df=1, spelling=spelling).fit_transform(posts).toarray()
        assert (first == second).all() == bool(spelling)
