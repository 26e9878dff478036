"""Tables that other tools can join with the input."""

import openpyxl
import pandas as pd
import pytest

import invented
import profiler


@pytest.fixture
def posts(tmp_path):
    table = invented.timelines(2)
    authors = 1190334455667788801 + 977 * pd.factorize(table["user"])[0]
    table = table.assign(post_id=1625423379841851395 + 4097 * pd.RangeIndex(len(table)), author_id=authors)
    table.to_csv(tmp_path / "posts.csv", index=False)
    return tmp_path / "posts.csv"


@pytest.mark.parametrize(("task", "key"), [("bot-gender", "author_id"), ("emotion", "post_id")])
def test_csv_merges_with_its_input(cli, posts, out, task, key):
    cli("run", "-i", posts, "-o", out, "--task", task, "--format", "csv")
    given = pd.read_csv(posts)
    assert len(given.merge(pd.read_csv(out / f"{task}.csv"), on=key)) == len(given)


def test_a_run_as_a_workbook_has_ids_as_text_and_is_read_back(cli, posts, out):
    cli("run", "-i", posts, "-o", out, "--task", "bot-gender", "--format", "xlsx")
    header, *rows = openpyxl.load_workbook(out / "bot-gender.xlsx").active.values
    assert {row[header.index("author_id")] for row in rows} == set(pd.read_csv(posts, dtype=str)["author_id"])
    assert isinstance(rows[0][header.index("type:bot")], float | int)
    cli("validate", "-i", out, "--input", posts)


def test_a_workbook_runs_no_formula_and_cuts_nothing(cli, tmp_path, override):
    texts = ["=1+1", "{=1+1}", "https://a.example", "007"]
    profiler.convert(pd.DataFrame({"text": texts, "lang": "en"}), tmp_path / "a.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active["E"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in texts]
    with pytest.raises(profiler.ProfilerError, match="32,767 characters"):
        profiler.convert(pd.DataFrame({"text": ["x" * 40_000], "lang": "en"}), tmp_path / "b.xlsx")
    override("write.xlsx.MOST_ROWS", 3)
    assert "3 rows" in cli.fails("convert", "-i", tmp_path / "a.xlsx", "-o", tmp_path / "b.xlsx")
    assert not (tmp_path / "b.xlsx").exists()


def test_apostrophes_survive_and_earlier_files_read_the_same(write, tmp_path):
    table = pd.DataFrame({"id": ["1625423379841851395", "-1001234567890123"], "text": ["'007", "007"], "lang": "en"})
    posts = profiler.convert(table, tmp_path / "a.csv").posts
    text = (tmp_path / "a.csv").read_text(encoding="utf-8")
    assert "\n-1001234567890123," in text
    earlier = write("b.csv", text.replace("\n16", "\n'16").replace("\n-1", "\n'-1").replace(",007", ",'007"))
    for path in (tmp_path / "a.csv", earlier):
        pd.testing.assert_frame_equal(profiler.read(path).posts, posts)
