"""Every sample of every format gives its expected rows."""

import bz2
import gzip
import json
import lzma
import shutil
import zipfile

import pandas as pd
import pyarrow as pa
import pytest

import profiler
from conftest import TESTS, rows_of

SAMPLES = TESTS / "data" / "formats"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_sample(cli, tmp_path, name):
    expected, table = EXPECTED[name], tmp_path / "posts.jsonl"
    said = cli("convert", "-i", SAMPLES / name, "-o", table).out
    rows = rows_of(table)
    assert f"{expected['format']} (" in said
    assert f"{expected['bad_records']} bad record" in said
    assert [i for i, row in enumerate(rows) if row["is_repost"]] == expected["repost_rows"]
    for row, post in zip(rows, expected["posts"], strict=True):
        assert row["text"] == (post["text"] or "")
        assert (row["created_at"], row["repost_of_id"]) == (post["created_at"], post["repost_of_id"])
        assert row["post_id"] == post["post_id"]
        assert row["author_id"] == (post["author_id"] or row["handle"] or f"author-of-{row['post_id']}")
    assert len({row["author_id"] for row in rows}) == expected.get("authors") or "authors" not in expected


@pytest.mark.parametrize("name", EXPECTED)
def test_run_takes_every_sample(cli, out, name):
    cli("run", "-i", SAMPLES / name, "-o", out)
    cli("validate", "-i", out, "--input", SAMPLES / name)
    assert len(rows_of(out / "bot-gender.jsonl")) == len(profiler.read(SAMPLES / name).authors)


@pytest.mark.parametrize(
    "name",
    [
        "v1_stream.jsonl",
        "v1_array.json",
        "v2_pages.jsonl",
        "v2_flat.jsonl",
        "v2_stream.jsonl",
        "snscrape.jsonl",
        "twarc_csv.csv",
        "rtweet.csv",
    ],
)
def test_full_formats_agree_on_every_column(name):
    def table(sample):
        posts = profiler.read(SAMPLES / sample).posts
        return posts.sort_values("post_id", ignore_index=True).drop(columns="repost_count")  # A stream's are zero.

    pd.testing.assert_frame_equal(table(name), table("v1_extended.jsonl"))


COMPRESSORS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": lambda data: pa.compress(data, "zstd", asbytes=True),
}


@pytest.mark.parametrize("suffix", COMPRESSORS)
@pytest.mark.parametrize("name", ["v2_pages.jsonl", "mastodon.json", "generic_utf16.txt", "generic.parquet"])
def test_compression(write, name, suffix):
    packed = write(f"{name}.{suffix}", COMPRESSORS[suffix]((SAMPLES / name).read_bytes()))
    pd.testing.assert_frame_equal(profiler.read(packed).posts, profiler.read(SAMPLES / name).posts)


@pytest.mark.parametrize("zipped", [False, True])
def test_a_folder_of_overlapping_dumps_collapses_to_the_fullest_copies(cli, tmp_path, zipped):
    folder = tmp_path / "dumps"
    zipfile.ZipFile(SAMPLES / "x_archive.zip").extractall(folder / "archive")
    for name in ["v1_stream.jsonl", "v2_pages.jsonl", "tags.csv"]:
        shutil.copy(SAMPLES / name, folder)
    (folder / "README.txt").write_text("Collected in February.")
    (folder / "follows.csv").write_text("Follower,Followee\n@ZZ_Marla_Q,1190334455667788801\n")
    found = profiler.read(shutil.make_archive(folder, "zip", folder) if zipped else folder)
    assert found.follows.to_numpy().tolist() == [["2847100593", "1190334455667788801"]]
    columns = ["post_id", "text", "repost_of_id", "truncated"]
    whole = profiler.read(SAMPLES / "v1_stream.jsonl").posts[columns]
    pd.testing.assert_frame_equal(found.posts.sort_values("post_id", ignore_index=True)[columns], whole)


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "parquet", "xlsx"])
@pytest.mark.parametrize("name", ["trap_tokenizer_text.jsonl", "v1_stream.jsonl", "bluesky_feed.json"])
def test_converted_tables_read_back_unchanged(tmp_path, name, suffix):
    written = profiler.convert(SAMPLES / name, tmp_path / f"posts.{suffix}").posts
    pd.testing.assert_frame_equal(profiler.read(tmp_path / f"posts.{suffix}").posts, written)


def test_indented_pages_and_search_responses(write):
    pages = "\n".join(json.dumps(page, indent=2) for page in rows_of(SAMPLES / "v2_pages.jsonl"))
    pd.testing.assert_frame_equal(
        profiler.read(write("a.json", pages)).posts, profiler.read(SAMPLES / "v2_pages.jsonl").posts
    )
    search = json.dumps({"statuses": rows_of(SAMPLES / "v1_stream.jsonl"), "search_metadata": {"count": 6}})
    pd.testing.assert_frame_equal(
        profiler.read(write("b.json", search)).posts, profiler.read(SAMPLES / "v1_stream.jsonl").posts
    )


@pytest.mark.parametrize("name", ["v1_array.json", "v1_stream.jsonl", "trap_powershell_utf16.jsonl"])
def test_records_that_straddle_blocks(name, override):
    whole = profiler.read(SAMPLES / name).posts
    override("read.json_records.BLOCK_BYTES", 701)
    pd.testing.assert_frame_equal(profiler.read(SAMPLES / name).posts, whole)


def test_archive_takes_a_long_post_from_its_note(write, tmp_path):
    whole = "Herons again, and this time there is a great deal to say. " * 8
    tweet = {"id_str": "7", "created_at": "Tue Feb 14 09:15:07 +0000 2023", "full_text": whole[:270] + "…"}
    note = {"createdAt": "2023-02-14T09:15:07.000Z", "core": {"text": whole}}
    write("x/data/tweets.js", "window.YTD.tweets.part0 = " + json.dumps([{"tweet": tweet}]))
    write("x/data/note-tweet.js", "window.YTD.note_tweet.part0 = " + json.dumps([{"noteTweet": note}]))
    assert profiler.read(tmp_path / "x").posts["text"].tolist() == [whole]


def test_archive_never_gives_the_email_address(tmp_path):
    profiler.convert(SAMPLES / "x_archive.zip", tmp_path / "posts.jsonl")
    assert "mail.example" not in (tmp_path / "posts.jsonl").read_text(encoding="utf-8")


def test_old_twint_retweets_are_refused_by_name(cli, write, tmp_path):
    old = write(
        "old.csv", "id,conversation_id,created_at,timezone,username,tweet,retweet\n5,5,1676366107000,UTC,a,hi,True\n"
    )
    assert "Twint older than October 2020" in cli.fails("convert", "-i", old, "-o", tmp_path / "a.csv")
