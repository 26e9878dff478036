import json
import os
import random
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from lxml import etree

import invented
import profiler
from conftest import TESTS, files_of, rows_of

EXAMPLES = TESTS.parent / "examples"


def test_the_shipped_model_on_the_examples(cli, out):
    cli("run", "-i", EXAMPLES / "pan", "-o", out)
    assert sorted(files_of(out)) == ["en/a1.xml", "en/a2.xml", "en/a3.xml", "es/a4.xml", "es/a5.xml"]
    assert dict(etree.parse(out / "es/a5.xml").getroot().attrib) == {
        "id": "a5",
        "lang": "es",
        "type": "human",
        "gender": "female",
    }
    assert profiler.evaluate(out, EXAMPLES / "pan")["accuracy"] == 1


def test_a_dump_gets_a_table_with_reasons_for_what_cannot_be_said(cli, out):
    said = cli("run", "-i", EXAMPLES / "tweets.csv", "-o", out).err
    rows = {row["author_id"]: row for row in rows_of(out / "bot-gender.jsonl")}
    assert [row["gender"] for row in rows.values()] == ["bot", "female", "male", "bot", "female", None, None]
    assert sum(rows["zz_a2"]["scores"]["gender"].values()) == pytest.approx(1, abs=1e-3)
    assert rows["zz_a6"]["reason"].endswith(": de") and "too little" in rows["zz_a7"]["reason"]
    assert rows["zz_a6"]["scores"] == {"type": None, "gender": None}
    assert rows["zz_a7"]["type"] is None and sum(rows["zz_a7"]["scores"]["type"].values()) == pytest.approx(1)
    assert "1 author got null: not in the model's languages" in said


def test_reposts_are_not_the_authors_own_words():
    texts = [f"RT @friend{i}: my husband says the {i} lovely cakes are gone again" for i in range(30)]
    few, many = (
        profiler.run(pd.DataFrame({"user": "a", "text": texts[:n], "lang": "en"}))["bot-gender"].iloc[0]
        for n in (5, 30)
    )
    assert pd.isna(few["type"]) and "too little" in few["reason"]
    assert many["type"] in ("bot", "human") and many["gender"] != "female"


def test_a_timeline_gets_the_same_answer_in_any_format_and_order(write, tmp_path):
    tail = " and then a long story that goes on well past the point where a repost is cut short by Twitter itself"
    tweets = []
    for lang, author, _, _, texts in invented.authors(4, size=130):
        cut = [(text + tail)[:139] + "…" if text.startswith("RT") else text for text in texts]
        write(f"pan/{lang}/{author}.xml", invented.author_xml(lang, cut))
        for text in texts:
            text = text.replace("https://example.org/", "http://t.co/").replace("&", "&amp;")
            tweet = {"id_str": str(len(tweets) + 1), "text": text, "lang": lang, "user": {"id_str": author}}
            if text.startswith("RT"):
                name, original = text[4:].split(": ", 1)
                tweet["retweeted_status"] = {"id_str": "9", "full_text": original + tail, "user": {"id_str": name[4:]}}
            tweets.append(tweet)
    random.Random(0).shuffle(tweets)
    from_json = profiler.run(write("a.jsonl", "\n".join(map(json.dumps, tweets))))["bot-gender"]
    pd.testing.assert_frame_equal(from_json, profiler.run(tmp_path / "pan")["bot-gender"])


def test_the_same_answer_for_any_jobs_or_batch(pan, override):
    whole = profiler.run(pan, jobs=1)["bot-gender"]
    override("run.plan.PAN_PARTITION_BYTES", 1)
    pd.testing.assert_frame_equal(profiler.run(pan, jobs=3)["bot-gender"], whole)


def test_layouts(cli, pan, out, tmp_path):
    shutil.copy(pan / "en/en1x0.xml", pan / "es/en1x0.xml")
    cli("run", "-i", pan, "-o", out)
    assert {"en/en1x0.xml", "es/en1x0.xml"} <= set(files_of(out))
    cli("run", "-i", shutil.make_archive(pan, "zip", pan), "-o", tmp_path / "zipped")
    assert files_of(tmp_path / "zipped") == files_of(out)
    cli("run", "-i", (pan / "en").rename(tmp_path / "in"), "-o", tmp_path / "flat")
    assert files_of(tmp_path / "flat") == {name: data for name, data in files_of(out).items() if name.startswith("en/")}


def test_another_language_gets_a_valid_fallback(cli, write, out):
    pan = write(
        "pan/de/a.xml", invented.author_xml("de", ["Guten Morgen, wie geht es euch allen heute so?"] * 5)
    ).parents[1]
    assert "fallback label: not in the model's languages" in cli("run", "-i", pan, "-o", out).err
    assert profiler.validate(out, pan)


def test_a_rerun_removes_its_own_stale_files_and_no_others(cli, pan, out):
    cli("run", "-i", pan, "-o", out, "--format", "csv")
    cli("run", "-i", pan, "-o", out, "--format", "parquet")
    assert (out / "bot-gender.csv").exists()
    theirs = {".tracking-results.yml": b"x", "en/theirs.xml": b"<author/>", "bot-gender.parquet": b"edited"}
    for name, data in theirs.items():
        (out / name).write_bytes(data)
    (pan / "en/en1x0.xml").unlink()
    cli("run", "-i", pan, "-o", out)
    assert {name for name in files_of(out) if not name.startswith("es/")} == {
        *theirs,
        ".profiler-tables.json",
        "en/en1x1.xml",
        "en/en1x2.xml",
        "en/en1x3.xml",
    }


def test_output_inside_the_input_is_not_read_back(cli, pan):
    for _ in range(2):
        assert "8 authors" in cli("run", "-i", pan, "-o", pan / "results").err


def test_explain(cli, out):
    cli("run", "-i", EXAMPLES / "pan", "-o", out, "--explain")
    bot, woman, *_, spanish = (row["explanation"] for row in rows_of(out / "bot-gender.jsonl"))
    assert bot["gender"] is None and bot["type"]["features"][0]["towards"] == "bot"
    assert {"name": "my husband", "towards": "female"}.items() <= woman["gender"]["words"][0].items()
    assert "estoy muy cansada" in [word["name"] for word in spanish["gender"]["words"]]
    assert profiler.validate(out, EXAMPLES / "pan")


@pytest.mark.parametrize("format", ["csv", "parquet"])
def test_explained_tables(cli, out, format):
    cli("run", "-i", EXAMPLES / "tweets.csv", "-o", out, "--explain", "--format", format)
    table = getattr(pd, f"read_{format}")(out / f"bot-gender.{format}")
    assert table["explanation"].notna().tolist() == table["type:bot"].notna().tolist() == [True] * 5 + [False, True]


def python(code, *arguments, **environment):
    done = subprocess.run(
        [sys.executable, "-c", code, *map(str, arguments)], capture_output=True, text=True, env=os.environ | environment
    )
    assert done.returncode == 0, done.stderr
    return done


LOADED = "import sys\nfrom profiler.cli.main import main\ntry: main()\nfinally: print(*sys.modules)"


@pytest.mark.parametrize("command", ["--help", "plugins"])
def test_help_and_the_plugin_list_load_nothing_heavy(command):
    assert not {"numpy", "pandas", "pyarrow", "numba", "sklearn"} & set(python(LOADED, command).stdout.split())


def test_a_pan_run_imports_no_compiler_and_no_sparse_matrices(out):
    profiler.run(EXAMPLES / "pan")  # So that its kernels are cached.
    done = python(LOADED, "run", "-i", EXAMPLES / "pan", "-o", out)
    assert not {"numba", "scipy.sparse", "duckdb"} & set(done.stdout.split())


def test_a_run_keeps_blas_to_one_thread(out, monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    threads = "*{each['num_threads'] for each in __import__('threadpoolctl').threadpool_info()}"
    done = python(
        LOADED.replace("*sys.modules", threads), "run", "-i", EXAMPLES / "pan", "-o", out, OMP_NUM_THREADS="2"
    )
    assert done.stdout.split() in (["1"], [])  # Apple's BLAS is not listed.


def test_prediction_needs_no_scikit_learn_and_no_writable_cache(out):
    done = python(LOADED, "run", "-i", EXAMPLES / "pan", "-o", out, NUMBA_CACHE_DIR=f"{__file__}/not-a-folder")
    assert "sklearn" not in done.stdout.split()
    assert done.stderr == "Ran bot-gender (stack) on 5 authors.\n"  # No progress bar, as this is no terminal.
