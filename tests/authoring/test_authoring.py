"""Starting a plugin, loading one file, and the checks."""

from importlib.util import find_spec

import pytest

import invented
import profiler
from conftest import TESTS

OURS = [plugin.name for plugin in profiler.plugins() if plugin.name != "encoder"]  # That one has its own test.
HEAD = """
import numpy as np, profiler
from profiler import *
from sklearn.compose import TransformedTargetRegressor
from sklearn.linear_model import Ridge, SGDRegressor

class Features:
    def transform(self, examples):
        lengths = np.array([len(text) for text in examples], float)
        return np.asarray({feature}, float)[:, None]

@profiler.hookimpl
def profiler_declare():
    return [{declared}]
"""
SYSTEM = 'System("mine", Features, {classifier}, units=("post",), kinds=("number",))'


@pytest.fixture
def plugin(write):
    def written(feature="lengths", classifier="Ridge", declared=None):
        return write("mine.py", HEAD.format(feature=feature, declared=declared or SYSTEM.format(classifier=classifier)))

    return written


@pytest.mark.parametrize("name", OURS)
def test_every_plugin_of_ours_passes(cli, name):
    said = cli("plugins", "check", name).out
    assert "future leaks" in said and ("not checked" not in said or not find_spec("gensim"))


FAULTS = {
    "determinism": {"classifier": "lambda: SGDRegressor(shuffle=True)", "feature": "lengths / 50"},
    "alignment": {"feature": "np.sort(lengths)"},
    "empty text": {"feature": "[1 / len(text) for text in examples.documents.column('text')]"},
    "saving": {"classifier": "lambda: TransformedTargetRegressor(func=lambda y: y, inverse_func=lambda y: y)"},
    "truth leaks": {"feature": "examples._whole.labels['stars'].astype(float)[examples._whole_rows]"},
    "future leaks": {"feature": "np.bincount(examples.history.stream.authors)[examples.history.authors]"},
}


@pytest.mark.parametrize("check", FAULTS)
def test_each_fault_is_found(cli, plugin, check):
    assert f"system mine on post number: {check}: " in cli.fails("plugins", "check", plugin(**FAULTS[check]))


@pytest.mark.parametrize(
    ("declared", "cause"),
    [
        ('System("a", Features, Ridge())', "system 'a' needs a factory as its classifier"),
        ('System("a", Features, Ridge, units="post")', "tuple of units"),
        ('System("a/b", Features, Ridge)', "needs a name"),
        ('System("a", Features, Ridge), System("a", Features, Ridge)', "declared twice"),
        ('Task("a", "tweet", (Target("x"),))', "needs a unit"),
        ('Task("a", "post", Target("x"))', "tuple of targets"),
        ('Task("a", "post", (Target("x"),), evaluator=Evaluator(accuracy("x"), ByAuthor()))', "tuple of metrics"),
        ('System("linear", Features, Ridge)', "'core' declares 'linear' too"),
        ('System("a", Features, Ridge, task="afect")', "which no plugin declares"),
    ],
)
def test_a_wrong_declaration_names_its_plugin(cli, plugin, declared, cause):
    said = cli.fails("plugins", "check", plugin(declared=declared))
    assert "mine" in said and cause in said


def test_the_list_says_where_each_plugin_is_from_and_what_clashes(cli, plugin):
    path = plugin(declared='System("linear", Features, Ridge)')
    said = cli("plugins", "--plugin", path).out
    assert f"mine (a file, {path})\n  Conflict: 'core' declares 'linear' too." in said and "author-profiler 0." in said


def test_a_model_from_one_file_asks_for_that_file(cli, plugin, tmp_path, out):
    invented.labelled_posts().to_csv(posts := tmp_path / "a.csv", index=False)
    model = TESTS.parent / "submissions/own-plugin/centroids.model"
    assert "--plugin" in cli.fails("run", "-i", posts, "-o", out, "--model", model)
    cli("run", "-i", posts, "-o", out, "--model", model, "--plugin", model.with_name("plugin") / "centroids.py")
    assert (out / "bot-gender.jsonl").exists()


def test_a_new_plugin_works_as_it_is_written(cli, out):
    cli("plugins", "new", "my-task", "-o", out)
    assert 'my-task = "profiler_my_task"' in (out / "pyproject.toml").read_text()
    assert "passed" in cli("plugins", "check", out / "profiler_my_task.py", "-i", out / "sample.csv").out
    assert profiler.compare(out / "sample.csv", task="my-task", system="default")[0].scores["kind_accuracy"] > 0.8
    assert "not an empty folder" in cli.fails("plugins", "new", "other", "-o", out)
    assert "cannot name a plugin" in cli.fails("plugins", "new", "../up")
