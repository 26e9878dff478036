"""Lifting CDATA out of PAN's files gives exactly what parsing them whole does."""

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from profiler.read import cdata, pan

SOUND = ["hi", " ", "é😀", "\r\n", "\r", "\n", "]]", "]", ">", "&amp;", "<b>", "<![CDATA["]
PIECES = [*SOUND, "]]>", "\x01", "\0", "\uffff"]
TEXTS = st.lists(st.sampled_from(SOUND) | st.sampled_from(PIECES), max_size=3).map("".join)
PLAIN = "<document><![CDATA[{}]]></document>"
FORMS = [
    "<document>{}</document>",
    '<document id="1"> <![CDATA[{}]]></document>',
    "<document><![CDATA[{}]]><![CDATA[more]]></document>",
    "<!-- <![CDATA[{}]]> -->",
    "<title><![CDATA[{}]]></title>",
    "<document><![CDATA[{}",
]
POSTS = st.lists(st.builds(str.format, st.just(PLAIN) | st.sampled_from([PLAIN] * 9 + FORMS), TEXTS), max_size=3)
ROOTS = ["<author>"] * 5 + ['<author type="blog">', '<?xml version="1.0" encoding="ISO-8859-1"?><author>', "<other>"]
FILES = st.builds(
    lambda root, posts, encoding: f"{root}\n{''.join(posts)}</author>".encode(encoding, "replace"),
    st.sampled_from(ROOTS),
    POSTS,
    st.sampled_from(["utf-8"] * 19 + ["latin-1"]),
)


def read(files):
    texts, sizes, genres, faults = pan._posts(files)
    return texts.to_pylist(), sizes.tolist(), genres, {row: str(fault) for row, fault in faults.items()}


@settings(max_examples=500)
@given(st.lists(FILES, max_size=3))
def test_the_texts_and_faults_are_the_parsers(files):
    nothing = cdata.Lifted([b""] * len(files), pa.array([], pa.large_string()), np.zeros(len(files) + 1, int))
    lifted = read(files)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cdata, "lifted", lambda _: nothing)
        assert lifted == read(files)


def test_files_of_one_shape_are_parsed_once(override):
    parsed, parse = [], pan._parsed
    override("read.pan._parsed", lambda data, parser: parsed.append(data) or parse(data, parser))
    files = [f"<author>{PLAIN.format(f'post {number}') * 2}</author>".encode() for number in range(3)]
    assert read(files)[:2] == (["post 0", "post 0", "post 1", "post 1", "post 2", "post 2"], [2, 2, 2])
    assert len(parsed) == 1
