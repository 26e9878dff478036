import io
import json
import pkgutil
import re
import subprocess
import sys
import tomllib
import zipfile
import zlib

import numpy as np
import pandas as pd
import pytest

import profiler
from conftest import TESTS
from profiler.models import state
from profiler.models.archive import manifest_of
from profiler.models.state import encode

SAVED = TESTS / "data" / "models"


ENCODERS = ("encoder", "embedding")
# In a process of its own, so that no class is known only because another test imported it.
RUN_SAVED = """
import sys, profiler
model = profiler.load_model(sys.argv[1])
(found,) = profiler.run(f"{sys.argv[2]}/{'stream' if model.task.draw else 'posts'}.csv", model=model).values()
print(found.to_csv())
"""


def case(path):
    return pytest.param(path, id=f"{path.parent.name}/{path.stem}", marks=[pytest.mark.extra] * (path.stem in ENCODERS))


@pytest.mark.parametrize("path", [case(path) for path in sorted(SAVED.glob("format-*/*.model"))])
def test_saved_models_give_their_saved_answers(path):
    """These files are never made again: a failure here means that users' models have broken too."""
    if path.stem in ENCODERS:
        pytest.importorskip("onnxruntime")
    done = subprocess.run([sys.executable, "-c", RUN_SAVED, path, SAVED], capture_output=True, text=True)
    assert not done.returncode, done.stderr
    found, expected = pd.read_csv(io.StringIO(done.stdout)), pd.read_csv(path.with_suffix(".csv"))
    np.testing.assert_allclose(found[expected.columns], expected, atol=0.01 if path.stem in ENCODERS else 2e-4)


@pytest.mark.parametrize("path", [case(path) for path in sorted(SAVED.glob("format-1/*.model"))])
def test_a_model_that_is_saved_again_has_todays_format_and_the_same_answers(path, tmp_path):
    if path.stem in ENCODERS:
        pytest.importorskip("onnxruntime")
    profiler.load_model(path).save(tmp_path / "again")
    first, second = manifest_of(path), manifest_of(tmp_path / "again")
    assert second["format"] == 2 and profiler.load_model(tmp_path / "again").settings == first["settings"]
    for name, then in first["probes"]["outputs"].items():
        assert second["probes"]["outputs"][name] == pytest.approx(then, abs=0.01 if path.stem in ENCODERS else 2e-4)


def test_every_class_of_ours_states_its_fields_and_is_declared():
    for plugin in profiler.plugins():
        for saved in (each for each in plugin.declarations if isinstance(each, profiler.SavedClasses)):
            assert all(pkgutil.resolve_name(place).portable_fields is not None for place in saved.factories.values())
    for path in TESTS.parent.glob("plugins/*/*.model"):
        model = profiler.load_model(path)
        assert not re.findall(r'"class": "[^"/]*"', json.dumps(encode(model.parts, {})))


def test_every_system_has_a_saved_model():
    systems = {
        each.name for plugin in profiler.plugins() for each in plugin.declarations if isinstance(each, profiler.System)
    }
    assert systems == {manifest_of(path)["system"]["name"] for path in SAVED.glob("format-*/*.model")}


def test_shipped_models_are_small_and_hold_only_numbers():
    shipped = list(TESTS.parent.glob("plugins/*/*.model"))
    assert 0 < sum(path.stat().st_size for path in shipped) < 30e6
    for path in shipped:
        with zipfile.ZipFile(path) as archive:
            arrays = [np.load(archive.open(name)) for name in archive.namelist() if name != "manifest.json"]
        assert {array.dtype.kind for array in arrays} <= set("fiu")
        assert profiler.load_model(path).system.model == path  # That runs its probes, which `run` leaves to this test.


@pytest.mark.parametrize("shape", [(2**18,), (2**16, 5), (2, 2**17)])
@pytest.mark.parametrize("value", [0.5, 0.1, 1e9, np.nan])
def test_an_array_that_is_mostly_zeros_is_saved_small_and_exactly(tmp_path, shape, value):
    weights, members = np.zeros(shape, np.float32), {}
    weights.flat[::97] = value
    encoded = json.loads(json.dumps(state.encode(weights, members)))
    assert sum(map(len, members.values())) < weights.nbytes / 8
    with zipfile.ZipFile(tmp_path / "m", "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
        np.testing.assert_array_equal(state.Decoder(archive, set, {})(encoded), weights, strict=True)


def test_a_packed_array_counts_towards_the_limit_of_size(tmp_path):
    huge = {"packed": {}, "filled": {}, "shape": [2**30, 9], "dtype": "float32"}
    with pytest.raises(profiler.ProfilerError, match="unpacks to over 4 GB"):
        profiler.load_model(edited(tmp_path, lambda manifest: manifest["parts"]["dict"].update(more=huge)))


def edited(tmp_path, change):
    with zipfile.ZipFile(SAVED / "format-1/stack.model") as old, zipfile.ZipFile(tmp_path / "m", "w") as new:
        manifest = json.loads(old.read("manifest.json"))
        change(manifest)
        for name in old.namelist():
            new.writestr(name, json.dumps(manifest) if name == "manifest.json" else old.read(name))
    return tmp_path / "m"


def part(manifest, name):
    return manifest["parts"]["dict"]["*"]["dict"][name]


def trees(manifest):
    return part(manifest, "classifier")["state"]["dict"]["trees_"]["state"]["dict"]


CHANGES = {
    "Upgrade author-profiler": lambda manifest: manifest.update(format=99),
    "needs the plugin 'theirs'": lambda manifest: manifest["system"].update(plugin="theirs"),
    "no longer gives the answers": lambda manifest: trees(manifest).update(bias=-3.0),
    "'os.system', which no installed plugin has": lambda manifest: part(manifest, "features").update(
        portable="os.system"
    ),
    "trees are malformed": lambda manifest: trees(manifest).update(children=trees(manifest)["roots"]),
    "is damaged": lambda manifest: manifest.pop("parts"),
}


@pytest.mark.parametrize("cause", CHANGES)
def test_a_changed_model_is_refused(cli, pan, out, tmp_path, cause):
    assert cause in cli.fails("run", "-i", pan, "-o", out, "--model", edited(tmp_path, CHANGES[cause]))


def test_a_damaged_model_is_refused(cli, pan, out, write, tmp_path):
    whole, run = (SAVED / "format-1/stack.model").read_bytes(), ("run", "-i", pan, "-o", out, "--model")
    middle = len(whole) // 2
    for data in (b"", whole[:middle], whole[:middle] + bytes(64) + whole[middle + 64 :]):
        assert "is damaged" in cli.fails(*run, write("m", data))
    assert "not a file" in cli.fails(*run, tmp_path / "absent")


def test_the_word_lists_of_saved_models_are_unchanged():
    """Saved bot-gender models count these lists. Other lists need another file, and a new portable name to read it."""
    lists = [
        tomllib.loads(path.read_text(encoding="utf-8")) for path in sorted(TESTS.parent.glob("plugins/*gender/words/*"))
    ]
    assert zlib.crc32(json.dumps(lists).encode()) == 418155246
