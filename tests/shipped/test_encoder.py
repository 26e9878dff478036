"""The encoder plugin, on a tiny encoder with random weights."""

import subprocess
import sys
import zipfile

import numpy as np
import pytest

import invented
import profiler
from conftest import rows_of

pytestmark = pytest.mark.extra
pytest.importorskip("onnxruntime")
POSTS = invented.labelled_posts()
QUICK = {"epochs": 6, "rate": 0.003, "batch": 16}


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return invented.tiny_encoder(tmp_path_factory.mktemp("tiny"), POSTS["text"])


@pytest.fixture(autouse=True)
def checkpoints(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.mark.parametrize(
    ("target", "unit", "metric"),
    [
        (["mood"], "post", "mood_accuracy"),
        (["stars"], "post", "stars_r"),
        (["is_*"], "post", "labels_macro_f1"),
        (["team"], "author", "team_accuracy"),
    ],
)
def test_it_learns_every_kind_of_target(tiny, target, unit, metric):
    test, settings = invented.labelled_posts(seed=1), QUICK | {"encoder": tiny}
    (result,) = profiler.compare(
        POSTS, test=test, target=target, unit=unit, system="encoder", settings=settings, intervals=False
    )
    assert result.scores[metric] > 0.85


def test_a_saved_model_is_whole_and_runs_without_pytorch(cli, tiny, tmp_path, out, checkpoints):
    POSTS.to_csv(posts := tmp_path / "a.csv", index=False)
    options = [part for name, value in (QUICK | {"encoder": tiny}).items() for part in ("--set", f"{name}={value}")]
    said = cli(
        "train",
        "-i",
        posts,
        "--target",
        "mood",
        "--unit",
        "post",
        "--system",
        "encoder",
        *options,
        "-o",
        tmp_path / "m",
    )
    assert "8-bit weights" in said.err and not list(checkpoints.iterdir())
    assert {name.rpartition(".")[2] for name in zipfile.ZipFile(tmp_path / "m").namelist()} == {"json", "npy"}
    code = "import sys; sys.modules.update(torch=None, transformers=None); from profiler.cli.main import main; main()"
    subprocess.run([sys.executable, "-c", code, "run", "-i", posts, "--model", tmp_path / "m", "-o", out], check=True)
    assert np.mean([row["mood"] for row in rows_of(out / "mood.jsonl")] == POSTS["mood"]) > 0.9


def test_an_interrupted_training_resumes_to_the_same_model(tiny, monkeypatch, caplog):
    from profiler_encoder.training import Trainer

    def trained():
        model = profiler.train(
            POSTS, target="stars", unit="post", system="encoder", settings=QUICK | {"encoder": tiny, "epochs": 2}
        )
        return profiler.run(POSTS, model=model)["stars"]["stars"]

    def interrupted(self, state, save=Trainer._save):
        save(self, state)
        raise KeyboardInterrupt

    whole = trained()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Trainer, "_save", interrupted)
        trained()
    with caplog.at_level("INFO", "profiler"):
        assert trained().equals(whole) and "Resuming at step 7 of 28" in caplog.text


def test_a_frozen_encoder_stands_beside_the_ngrams(tiny):
    (result,) = profiler.compare(
        POSTS, target="mood", unit="post", system="embedding", settings={"encoder": tiny}, intervals=False
    )
    assert result.scores["mood_accuracy"] > 0.95


def test_the_plugin_passes_the_checks(tiny):
    assert len(profiler.check_plugin("encoder", settings={"encoder": tiny, "epochs": 1, "quantise": "yes"})) == 7


def test_an_encoder_that_cannot_be_had_gets_a_sentence(tmp_path):
    with pytest.raises(profiler.ProfilerError, match=r"could not be downloaded or opened .* give a folder"):
        profiler.train(POSTS, target="mood", unit="post", system="encoder", settings={"encoder": tmp_path / "absent"})


def test_without_the_extra_it_is_listed_with_the_command(cli, tmp_path, override):
    override("plugins.declarations.find_spec", lambda name: name != "torch")
    assert "Needs: pip install 'author-profiler[encoder]'" in cli("plugins").out
    with pytest.raises(profiler.ProfilerError, match="pip install"):
        profiler.train(POSTS, target="mood", unit="post", system="encoder")


def test_it_stops_early_on_labels_that_it_can_only_memorise(tiny, caplog):
    noise = POSTS.assign(stars=np.random.default_rng(0).random(len(POSTS)))
    with caplog.at_level("INFO", "profiler"):
        profiler.train(
            noise, target="stars", unit="post", system="encoder", settings=QUICK | {"encoder": tiny, "epochs": 30}
        )
    assert "Stopped early" in caplog.text
