"""No command loses a user's file, an earlier prediction or a run's meaning, and none ends in a traceback."""

import os
import shutil
import signal
import subprocess
import sys

import pandas as pd
import pytest

import invented
import profiler
from conftest import TESTS, files_of

EXAMPLES = TESTS.parent / "examples"
OWN = ("--target", "mood", "--unit", "post")
BASELINE = (*OWN, "--system", "baseline")
LEDGER = ".profiler-tables.json"
PLUGIN = """
import pandas as pd
import profiler

def tables(corpus, predictions, names="n"):
    return profiler.Findings({name: pd.DataFrame({"posts": [len(corpus.posts)]}) for name in names.split(",")})

@profiler.hookimpl
def profiler_declare():
    options = (profiler.Option("names", "n"), profiler.Option("notes", ""))
    return [profiler.Analysis(name, tables, options=options) for name in ("size", "size-again")]
"""


def moods(seed=0):
    return invented.labelled_posts(60, seed=seed)


@pytest.fixture
def here(tmp_path, monkeypatch, write):
    """A working folder with posts, a dump of two files, a follow graph, a lexicon and a plugin."""
    monkeypatch.chdir(tmp_path)
    write("posts.csv", moods().to_csv(index=False))
    write("earlier.csv", moods(1).to_csv(index=False))
    write("dump/posts.csv", moods()[:30].to_csv(index=False))
    write("dump/more.csv", moods()[30:].to_csv(index=False))
    write("edges.csv", "follower_id,followee_id\na,b\n")
    write("words.csv", "word,valence,activation\nhappy,8,6\n")
    write("sizes.py", PLUGIN)
    return tmp_path


def refused(cli, folder, *command):
    before = files_of(folder)
    assert "overwrite" in cli.fails(*command) and files_of(folder) == before


@pytest.mark.parametrize(
    "command",
    [
        "convert -i dump -o dump/posts.csv",
        "convert -i dump -o dump/../dump/posts.csv",
        "convert -i posts.csv --history earlier.csv -o earlier.csv",
        "convert -i posts.csv --follows edges.csv -o edges.csv",
        "features -i dump -o dump/posts.csv",
        "report -i dump -o dump/posts.csv",
        "report -i posts.csv --set lexicon=words.csv -o words.csv",
        "train -i dump --target mood --unit post -o dump/posts.csv",
        "train -i posts.csv --target mood --unit post --plugin sizes.py -o sizes.py",
    ],
)
def test_an_output_that_is_a_given_file_is_refused(cli, here, command):
    refused(cli, here, *command.split())


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_links_are_seen_through(cli, here, link):
    link(here / "earlier.csv", here / "dump/linked.csv")
    refused(cli, here, "convert", "-i", "dump", "-o", "earlier.csv")
    link(here / "posts.csv", here / "affect.csv")
    refused(cli, here, "run", "-i", "posts.csv", "-o", ".", "--task", "affect", "--format", "csv")


def test_a_file_within_an_output_folder_is_kept(cli, here):
    moods().to_json("emotion.jsonl", orient="records", lines=True)
    refused(cli, here, "run", "-i", "emotion.jsonl", "-o", ".", "--task", "emotion")
    with pytest.raises(profiler.ProfilerError, match="overwrite"):
        profiler.run("emotion.jsonl", here, task="emotion")
    shutil.copy("posts.csv", "size-n.csv")
    size = ("analyze", "size", "--plugin", "sizes.py", "-o", ".")
    refused(cli, here, *size, "-i", "size-n.csv")
    refused(cli, here, *size, "-i", "posts.csv", "--set", "notes=size-n.csv")
    cli("train", "-i", "posts.csv", *OWN, "-o", "mood.jsonl")
    refused(cli, here, "run", "-i", "posts.csv", "--model", "mood.jsonl", "-o", ".")


def test_truth_runs_and_results_are_kept(cli, here, pan):
    cli("run", "-i", pan, "-o", "run")
    truth = shutil.copy(pan / "en/truth.txt", here / "truth.txt")
    os.link(truth, "evaluation.prototext")
    refused(cli, here, "evaluate", "-i", "run", "--truth", truth, "-o", ".")
    refused(cli, here, "train", "-i", pan / "en", "--system", "baseline", "--truth", truth, "-o", truth)
    cli("compare", "-i", "posts.csv", *BASELINE, "-o", "results")
    (scores,) = here.glob("results/**/scores.json")
    os.link(scores, "board.md")
    refused(cli, here, "leaderboard", "results", "-o", "board.md")
    cli("compare", "-i", "posts.csv", *OWN, "--run", f"again={scores.parent}", "-o", "entered")
    (entered,) = here.glob("entered/**/scores.json")
    refused(cli, here, "compare", "-i", "posts.csv", *OWN, "--run", f"again={entered.parent}", "-o", "entered")


def test_a_build_keeps_the_files_that_its_plan_names(cli, here, write):
    write("entry/submission.toml", 'task = "bot-gender"\nplugins = ["../sizes.py"]')
    cli("submission", "build", "entry")
    write("entry/submission.toml", 'task = "bot-gender"\nplugins = ["build/plugins/sizes.py"]')
    refused(cli, here, "submission", "build", "entry")


def test_our_own_output_within_the_input_is_replaced_until_it_is_edited(cli, here):
    command = ("convert", "-i", "dump", "-o", "dump/new.csv")
    assert cli(*command).out == cli(*command).out
    with (here / "dump/new.csv").open("a") as file:
        file.write("\n")
    refused(cli, here, *command)


def test_a_conversion_is_kept_once_it_is_the_only_copy(cli, here):
    cli("convert", "-i", "dump", "-o", "dump/new.csv")
    (here / "dump/more.csv").unlink()
    refused(cli, here, "convert", "-i", "dump", "-o", "dump/new.csv")


def test_posts_within_the_output_folder_are_read_and_reruns_work(cli, here):
    (here / "dump/sub").mkdir()
    (here / "dump/more.csv").rename("dump/sub/more.csv")
    for _ in range(2):
        assert "on 60 posts" in cli("run", "-i", "dump", "-o", "dump/sub", "--task", "affect", "--strict").err
        cli("analyze", "size", "--plugin", "sizes.py", "-i", "dump", "-o", "dump/sub", "--strict")
        cli("compare", "-i", "dump", *BASELINE, "-o", "dump/sub", "--strict")
    assert "60 predictions" in cli("validate", "-i", "dump/sub", "--input", "dump").out


@pytest.mark.parametrize("task", [(), ("--task", "pan15")], ids=["nested", "flat"])
def test_pan_predictions_for_other_input_stay(cli, pan, tmp_path, out, task):
    if task:
        rows = "\n".join(
            f"{path.stem}:::{'FM'[i % 2]}:::18-24" + ":::0.1" * 5 for i, path in enumerate(pan.glob("en/*.xml"))
        )
        (pan / "en/labels.txt").write_text(rows)
        cli("train", "-i", pan / "en", *task, "--system", "baseline", "--truth", "labels.txt", "-o", tmp_path / "model")
        task = ("--model", tmp_path / "model")
    cli("run", "-i", pan, "-o", out, *task)
    first = files_of(out)
    (pan / "en").rename(tmp_path / "en")
    cli("run", "-i", pan, "-o", out, *task)
    cli("run", "-i", tmp_path / "en/en1x0.xml", "-o", out, *task)
    assert files_of(out) == first and len(first) == 8 and all(name.endswith(".xml") for name in first)


def test_tables_of_other_input_or_other_analyses_stay(cli, here, out):
    cli("run", "-i", "posts.csv", "-o", out, "--task", "affect")
    cli("run", "-i", "dump/more.csv", "-o", out, "--task", "affect", "--format", "csv")
    assert cli("validate", "-i", out, "--input", "dump/more.csv").out  # The later table is the run.
    for name, tables in (("size-again", "n"), ("size", "n,m"), ("size", "n")):
        cli("analyze", name, "--plugin", "sizes.py", "-i", "posts.csv", "-o", out, "--set", f"names={tables}")
    kept = {name for name in files_of(out) if not name.endswith(("html", LEDGER))}
    assert kept == {"affect.jsonl", "affect.csv", "size-again-n.csv", "size-n.csv"}


def test_no_page_offers_to_upload(cli, here, show):
    cli("report", "-i", EXAMPLES / "tweets.csv", "-o", "report.html")
    cli("analyze", "moods", "-i", EXAMPLES / "tweets.csv", "-o", ".")
    cli("compare", "-i", "posts.csv", *BASELINE, "-o", "results")
    cli("leaderboard", "results", "-o", "board.html")
    for name in ("report", "moods", "board"):
        buttons = show(here / f"{name}.html").locator(".modebar-btn")
        titles = set(buttons.evaluate_all("all => all.map(button => button.dataset.title.split(' ')[0])"))
        assert titles == {"Zoom", "Pan", "Reset"}, name


@pytest.mark.parametrize("format", ["jsonl", "csv"])
@pytest.mark.parametrize("name", ["emotion", "values", "file", "index"])
def test_an_own_target_of_any_name_goes_from_train_to_evaluate(tmp_path, out, name, format):
    scores = []
    for target in ("mood", name):
        posts, run = moods().rename(columns={"mood": target}), out / str(len(scores))
        profiler.run(posts, run, model=profiler.train(posts, target=target, unit="post"), format=format)
        assert profiler.validate(run, posts)
        scores.append(profiler.evaluate(run, posts).metrics["value"].tolist())
    assert scores[0] == scores[1] and scores[0][0] > 0.8


def test_a_target_that_the_output_has_too_is_refused():
    with pytest.raises(profiler.ProfilerError, match="The output has a 'lang' of its own"):
        profiler.train(moods(), target="lang", unit="post")


def test_a_run_without_a_record_is_scored_by_its_columns(out):
    posts = moods().rename(columns={"mood": "emotion"})
    profiler.run(posts, out, model=profiler.train(posts, target="emotion", unit="post"))
    (out / LEDGER).unlink()
    assert profiler.evaluate(out, posts).metrics["value"].iloc[0] > 0.8


def test_a_run_per_author_is_read_back_as_one(cli, here, out):
    cli("train", "-i", "posts.csv", *OWN, "-o", "model")
    cli("run", "-i", "posts.csv", "-o", out, "--task", "affect", "--per", "author")
    authors = len(profiler.read("posts.csv").authors)
    assert f"with {authors} predictions" in cli("validate", "-i", out, "--input", "posts.csv").out
    cli("run", "-i", "posts.csv", "-o", out, "--model", "model", "--per", "author")
    assert "a row for each author" in cli.fails("compare", "-i", "posts.csv", *OWN, "--run", f"mine={out}")


def test_a_run_that_names_posts_by_row_is_refused(cli, write):
    run = write("run/mood.csv", "post_id,mood\nrow-1,glad\nrow-2,sad\n")
    truth = write("truth.csv", "text,mood\nWhat a dull day,sad\nWhat a fine day,glad\n")
    assert "row numbers" in cli.fails("evaluate", "-i", run, "--truth", truth, *OWN)


@pytest.mark.parametrize(
    "command",
    [
        "run -o out",
        "run -o out --task bot-gender",
        "run -o out --task affect --per author",
        "features -o out.csv",
        "analyze moods -o out",
        "report -o out.html",
    ],
)
def test_a_column_that_looks_like_the_author_is_named(cli, here, command):
    pd.DataFrame({"interviewee_name": ["Ana", "Ana", "Bo"], "text": "I am so happy today"}).to_csv("a.csv", index=False)
    assert "--column author_id=interviewee_name" in cli.fails(*command.split(), "-i", "a.csv")


def test_texts_alone_and_tasks_on_posts_need_no_author():
    texts = pd.DataFrame({"text": ["I am so happy today", "This is a sad and lonely evening"]})
    assert len(profiler.run(texts, task="bot-gender")["bot-gender"]) == 2
    assert len(profiler.run(texts.assign(interviewee_name="Ana"), task="affect")["affect"]) == 2


def process(*arguments, before="", stdout=subprocess.PIPE, **environment):
    code = f"import os, signal, sys\nfrom profiler.cli.main import program\n{before}\nprogram()"
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, env=os.environ | environment, timeout=120)


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_any_label_can_be_printed(write, encoding):
    run, truth = write("猫/pet.csv", "post_id,pet\n1,猫\n2,犬\n"), write("a.csv", "id,text,pet\n1,a,猫\n2,b,犬\n")
    done = process(
        "evaluate", "-i", run, "--truth", truth, "--target", "pet", "--unit", "post", PYTHONIOENCODING=encoding
    )
    assert done.returncode == 0 and b"1.0000" in done.stdout


@pytest.mark.skipif(os.name != "posix", reason="It needs POSIX's signals and pipes")
def test_closed_streams(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    assert process("plugins", stdout=writer).stderr == b""
    os.close(writer)
    done = process("convert", "-i", EXAMPLES / "tweets.csv", "-o", tmp_path / "a.csv", before="sys.stderr = None")
    assert done.returncode == 0 and (tmp_path / "a.csv").exists()


INTERRUPTED = {
    "turned into another error, as DuckDB does": """
def read(*_, **__):
    try: signal.raise_signal(signal.SIGINT)
    except KeyboardInterrupt: raise RuntimeError("Query interrupted") from None
""",
    "in a destructor": """
class Doomed:
    def __del__(self): signal.raise_signal(signal.SIGINT)
def read(*_, **__): Doomed(); return []
""",
}


@pytest.mark.skipif(os.name != "posix", reason="It needs POSIX's signals")
@pytest.mark.parametrize("where", INTERRUPTED)
def test_ctrl_c_gives_no_traceback(write, tmp_path, where):
    declare = "\n@profiler.hookimpl\ndef profiler_declare(): return [profiler.Reader('slow', bool, read)]"
    plugin = write("slow.py", "import profiler, signal" + INTERRUPTED[where] + declare)
    command = ("convert", "-i", EXAMPLES / "tweets.csv", "-o", tmp_path / "a.csv", "--plugin", plugin)
    done = process(*command, before="signal.signal(signal.SIGINT, signal.default_int_handler)")
    assert done.returncode in (1, -signal.SIGINT) and done.stderr.strip() in (b"", b"Aborted!")
