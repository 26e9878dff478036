"""Reading loses no post, and gives each the same id and labels however the input is ordered or named."""

import json
import os
import shutil
import subprocess
import sys

import pandas as pd
import pytest

import profiler
from conftest import TESTS, files_of, rows_of

WHOLE = (
    "The allotment committee met for two hours about the shared hose and agreed only that it is green and leaks. " * 3
)
latin1_names = pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such names")


def texts_by_id(source):
    return profiler.read(source).posts.set_index("post_id")[["author_id", "text"]].sort_index()


@pytest.mark.parametrize("shared_id", ["1625423379841851395", "https://news.example/a-long-story"])
@pytest.mark.parametrize("more", [{}, {"user": "ann"}, {"user": "ann", "date": "2023-02-14 10:11:12"}])
def test_different_texts_with_one_long_id_all_stay(shared_id, more):
    texts = ["Yes", "Yes, and no", "👍", "😀", WHOLE + "One ending.", WHOLE + "Another one."]
    posts = profiler.read(pd.DataFrame({"id": shared_id, "text": texts, "lang": "en"} | more)).posts
    assert posts["text"].tolist() == texts and posts["post_id"].is_unique


def test_only_a_cut_or_respaced_copy_is_the_same_post():
    texts = [WHOLE[:130] + "… https://t.co/abc", WHOLE, WHOLE.replace(". ", ".\n"), WHOLE[:275], "Hello", "Goodbye"]
    ids = ["1625423379841851395"] * 4 + ["1625423379841851397"] * 2
    posts = profiler.read(pd.DataFrame({"id": ids, "user": "ann", "text": texts, "lang": "en"})).posts
    assert posts["text"].tolist() == [WHOLE, "Hello", "Goodbye"]


@pytest.mark.parametrize("keys", [{"id": "7"}, {"user": "ann", "date": "2023-02-14 10:11:12"}])
def test_copies_that_disagree_on_a_label_have_none(keys):
    copies = pd.DataFrame({"text": "hi", "kind": ["a", "b"], "mood": ["Sad", "sad"], "like_count": ["3", "4"]} | keys)
    labels = profiler.read(copies).labels
    assert labels["kind"].isna().tolist() == [True]
    assert labels["mood"][0].lower() == "sad" and labels["like_count"].notna().all()


@pytest.mark.parametrize("target", ["KIND", "ki*"])
def test_a_target_in_any_spelling_is_found_and_checked_in_a_platforms_json(cli, write, tmp_path, target):
    tweet = rows_of(TESTS / "data" / "formats" / "v1_extended.jsonl")[0]
    rows = [tweet | {"id_str": str(i), "full_text": f"post {i}", "kind": "ab"[i % 2]} for i in range(30)]
    path = write("a.jsonl", "\n".join(map(json.dumps, [*rows, rows[0] | {"kind": "b"}])))
    said = cli("train", "-i", path, "--target", target, "--unit", "post", "--system", "baseline", "-o", tmp_path / "m")
    assert "Copies of post 0 disagree on kind" in said.err


def test_stand_ins_follow_the_content_alone(tmp_path):
    table = pd.DataFrame(
        {
            "id": [None] * 5 + ["1"] * 3,
            "user": [None, None, "ann", "bob", "bob", None, None, "cy"],
            "text": ["same", "same", "same", "two\nlines", "other", "first", "second", "third"],
            "lang": "en",
        }
    )
    (tmp_path / "parts").mkdir()
    table[:4].to_csv(tmp_path / "parts" / "z.csv", index=False)
    table[4:][::-1].assign(label="x").to_parquet(tmp_path / "parts" / "a.parquet")
    expected = texts_by_id(table)
    assert len(expected) == 8 and expected.index.is_unique
    for other in (table[::-1], tmp_path / "parts"):
        pd.testing.assert_frame_equal(texts_by_id(other), expected)


def test_stand_in_ids_never_change_since_saved_runs_hold_them():
    posts = profiler.read(pd.DataFrame({"text": ["hé"], "user": "Ann", "lang": "en"})).posts
    assert posts["post_id"].tolist() == ["post-03c5bd8a4c5265a6"]


def test_evaluate_gives_the_same_score_after_the_truth_is_sorted(cli, tmp_path, out):
    words = {"a": "herons by the canal", "b": "trams in the rain"}
    table = pd.DataFrame(
        [{"text": f"{words[kind]} {i}", "kind": kind, "lang": "en"} for i in range(30) for kind in "ab"]
    )
    table.to_csv(tmp_path / "posts.csv", index=False)
    table.sort_values("kind").to_csv(tmp_path / "sorted.csv", index=False)
    cli("train", "-i", tmp_path / "posts.csv", "--target", "kind", "--unit", "post", "-o", tmp_path / "m")
    cli("run", "-i", tmp_path / "posts.csv", "--model", tmp_path / "m", "-o", out)
    first, second = (cli("evaluate", "-i", out, "--truth", tmp_path / name).out for name in ("posts.csv", "sorted.csv"))
    assert first == second and "1.000" in second


@pytest.mark.parametrize("row", ["user,tweet,The bus is late", "user,tweet,post", "ann,x,user;tweet;post"])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_row_of_data_is_not_the_header(write, row, gap):
    corpus = profiler.read(write("a.csv", gap.join(["speaker,kind,text", "bot,reply,On time", row, "bob,x,Rain"])))
    assert corpus.posts["text"].tolist() == ["On time", row.split(",")[2], "Rain"]
    assert list(corpus.labels) == ["speaker", "kind"]


def test_a_row_of_data_is_not_the_header_of_a_sheet_or_of_unknown_columns(cli, write, tmp_path):
    table = pd.DataFrame([["bot", "x", "On time"], ["user", "tweet", "Late"]], columns=["speaker", "kind", "text"])
    table.to_excel(tmp_path / "a.xlsx", index=False)
    assert profiler.read(tmp_path / "a.xlsx").posts["text"].tolist() == ["On time", "Late"]
    path = write("a.csv", table.rename(columns={"text": "said"}).to_csv(index=False))
    assert "speaker, kind, said" in cli.fails("convert", "-i", path, "-o", tmp_path / "b.csv")


@pytest.mark.parametrize("folder", ["UK", "gt"])
def test_a_folder_of_two_letters_does_not_overrule_the_files_language(cli, pan, tmp_path, folder):
    shutil.rmtree(pan / "es")
    cli("run", "-i", pan, "-o", tmp_path / "first")
    scores = cli("evaluate", "-i", tmp_path / "first", "--truth", pan).out
    (pan / "en").rename(pan / folder)
    cli("run", "-i", pan, "-o", tmp_path / "second")
    xml = [{k: v for k, v in files_of(tmp_path / run).items() if k.endswith(".xml")} for run in ("first", "second")]
    assert xml[0] == xml[1] and xml[0]
    for truth in (pan, pan / folder):
        assert cli("evaluate", "-i", tmp_path / "second", "--truth", truth).out == scores
    cli("train", "-i", pan, "--system", "baseline", "-o", tmp_path / "m")


@latin1_names
def test_latin1_names_in_a_dump(cli, write, tmp_path):
    folder = os.fsdecode(b"a\xf1o")
    write(os.fsdecode(b"a\xf1o/caf\xe9.csv"), "text,lang\nhi,en\ncut\n")
    write(os.fsdecode(b"a\xf1o/ni\xf1o.zip"), (TESTS / "data" / "formats" / "x_archive.zip").read_bytes())
    said = cli("convert", "-i", tmp_path / folder, "-o", tmp_path / folder / "posts.parquet")
    assert "año/café.csv, line 3" in said.err and "posts       3" in said.out


@latin1_names
def test_latin1_names_of_pan_files(cli, pan, out):
    next((pan / "en").glob("*.xml")).rename(pan / "en" / os.fsdecode(b"jos\xe9.xml"))
    cli("run", "-i", pan, "-o", out)
    assert (out / "en" / "josé.xml").exists()
    cli("validate", "-i", out, "--input", pan)


# On one thread, since DuckDB would wait for another to finish this endless task.
INTERRUPTED = """
import os, signal, sys, threading, duckdb, runpy
connect = duckdb.connect
def slowly(**settings):
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    connect(config={"threads": 1}).sql("SELECT sum(hash(range)) FROM range(100000000000)").fetchall()
duckdb.connect = slowly
signal.signal(signal.SIGINT, signal.default_int_handler)
runpy.run_module("profiler", run_name="__main__")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Needs signals")
def test_ctrl_c_while_a_large_dump_is_sorted(write, out):
    path = write("a.csv", "user,text\n" + "ann,hi\n" * 300_001)
    command = [sys.executable, "-c", INTERRUPTED, "run", "-i", path, "-o", out, "--task", "bot-gender", "--jobs", "1"]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert ended.returncode and "Aborted" in ended.stderr and "Traceback" not in ended.stderr
    assert not files_of(out)
