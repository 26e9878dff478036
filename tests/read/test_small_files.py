"""Small files that are read as one give what reading each alone does."""

import json

import pandas as pd
import pytest

import profiler
from profiler.plugins import registry
from profiler.read import dump, small_files

FIRST_ID = 1625423379841851395


def posts_of(account, ids=None):
    ids = ids or [FIRST_ID + 4097 * (3 * account + number) for number in range(3)]
    return [
        {"id": str(id_), "user": f"u{account}", "lang": "en", "text": f'Heron "{account}",\nnumber {number}'}
        for number, id_ in enumerate(ids)
    ]


SAVERS = {
    "csv": lambda posts: pd.DataFrame(posts).to_csv(index=False),
    "tsv": lambda posts: "\ufeff" + pd.DataFrame(posts).to_csv(index=False, sep="\t", lineterminator="\r\n").strip(),
    "txt": lambda posts: "My export,,,\n" + pd.DataFrame(posts)[["text", "id", "user", "lang"]].to_csv(index=False),
    "jsonl": lambda posts: "\n".join(map(json.dumps, posts)),
    "json": lambda posts: json.dumps(posts, indent=1),
}


@pytest.fixture
def both_ways(tmp_path, monkeypatch):
    """The conversion of the folder and how many files were set up for it, once it equals that of each file alone."""

    def convert():
        tidied, tidy = [], dump.tidy
        monkeypatch.setattr(dump, "tidy", lambda *given, **named: tidied.append(1) or tidy(*given, **named))
        together, setups = profiler.convert(tmp_path), len(tidied)
        monkeypatch.setattr(small_files, "MOST_JOINED_BYTES", 0)
        alone = profiler.convert(tmp_path)
        pd.testing.assert_frame_equal(together.posts, alone.posts)
        assert (together.skipped, together.formats) == (alone.skipped, alone.formats)
        return together, setups

    return convert


@pytest.mark.parametrize("suffix", SAVERS)
def test_a_file_for_each_account_is_set_up_once(write, both_ways, suffix):
    for account in range(9):
        write(f"u{account}.{suffix}", SAVERS[suffix](posts_of(account)))
    found, setups = both_ways()
    assert len(found.posts) == 27 and setups == (9 if suffix == "txt" else 1)  # A title is not to become a post.


@pytest.mark.parametrize("suffix", ["csv", "txt", "jsonl", "json"])
def test_a_cut_file_costs_only_its_own_record_and_is_named(write, both_ways, suffix):
    for account in range(9):
        text = SAVERS[suffix](posts_of(account))
        write(f"u{account}.{suffix}", text[: text.rindex("Heron") + 3] if account == 4 else text)
    found, _ = both_ways()
    assert len(found.posts) == 26 and {skip.file.rpartition("/")[2] for skip in found.skipped} == {f"u4.{suffix}"}


@pytest.mark.parametrize("suffix", ["xlsx", "parquet"])
@pytest.mark.parametrize("oddity", [None, "damaged", "no text", "other types", "no language", "empty"])
def test_workbooks_and_parquet_are_joined_too(tmp_path, both_ways, suffix, oddity):
    for account in range(9):
        table, path = pd.DataFrame(posts_of(account)), tmp_path / f"u{account}.{suffix}"
        table["created_at"] = pd.date_range("2023-01-02 03:04", periods=3)
        table = {
            "no text": table.assign(text=table["text"].shift(), created_at=table["created_at"].shift()),
            "other types": table.assign(id=[1, 2, 3]),
            "no language": table.assign(lang=None),
            "empty": table[:0],
        }.get(oddity if account == 4 else None, table)
        (table.to_excel if suffix == "xlsx" else table.to_parquet)(path, index=False)
        if account == 4 and oddity == "damaged":
            path.write_bytes(path.read_bytes()[:-30])
    found, setups = both_ways()
    assert len(found.posts) == {"damaged": 24, "no text": 26, "empty": 24}.get(oddity, 27)
    assert setups == 1 or oddity not in (None, "no language")


def test_ids_that_one_file_had_rounded_are_not_trusted(write, both_ways):
    rounded = [1625423379841850000, 1725423379841860000]
    for account in range(5):
        write(f"u{account}.csv", SAVERS["csv"](posts_of(account, rounded if account == 2 else None)))
    found, setups = both_ways()
    made_up = found.posts[found.posts["post_id"].str.startswith("post-")]
    assert made_up["author_id"].tolist() == ["u2", "u2"] and setups == 1


def test_a_plugins_reader_gets_each_file(write, both_ways, monkeypatch):
    def read(source):
        yield pd.DataFrame({"text": ["hello"], "author_id": source.stem, "lang": "en"})

    theirs = profiler.Plugin("mine", "", "", (profiler.Reader("by-name", lambda source: True, read),))
    installed = profiler.plugins()
    monkeypatch.setattr(registry, "plugins", lambda: (*installed, theirs))
    for account in range(3):
        write(f"u{account}.csv", "text\nhello\n")
    assert both_ways()[0].posts["author_id"].tolist() == ["u0", "u1", "u2"]
