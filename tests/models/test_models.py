import json
import tomllib
import zipfile
import zlib

import numpy as np
import pandas as pd
import pytest

import profiler
from conftest import TESTS
from profiler.models.archive import manifest_of

SAVED = TESTS / "data" / "models"


@pytest.mark.parametrize(
    "path", sorted(SAVED.glob("format-*/*.model")), ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_saved_models_give_their_saved_answers(path):
    """These files are never made again: a failure here means that users' models have broken too."""
    if path.stem in ("encoder", "embedding"):
        pytest.importorskip("onnxruntime")
    model = profiler.load_model(path)
    (found,) = profiler.run(SAVED / ("stream.csv" if model.task.draw else "posts.csv"), model=model).values()
    expected = pd.read_csv(path.with_suffix(".csv"))
    np.testing.assert_allclose(found[expected.columns], expected, atol=model.system.tolerance / 10)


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
