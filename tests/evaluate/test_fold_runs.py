"""From Python, `jobs` runs folds in new processes. They must give what this one gives."""

import os

import pandas as pd
import pytest

import invented
import profiler

PLUGIN = """
import os, pathlib, signal, profiler

def noted():
    pathlib.Path(f"{os.getpid()}.pid").touch()
    return profiler.HashedNgrams(bits=12)

@profiler.hookimpl
def profiler_declare():
    yield profiler.System("noted", noted, profiler.general_estimator)
    yield profiler.System("broken", None, lambda: 1 / 0)
    yield profiler.System("killed", None, lambda: os.kill(os.getpid(), signal.SIGTERM))
"""


def test_jobs_give_the_same_results_and_failures_in_the_callers_folder(write, tmp_path, monkeypatch):
    profiler.load_plugin(write("noting.py", PLUGIN))

    def compare(folder, jobs, systems=("noted", "broken")):
        (tmp_path / folder).mkdir()
        monkeypatch.chdir(tmp_path / folder)
        with pytest.raises(profiler.ProfilerError) as failed:
            posts = invented.labelled_posts()
            profiler.compare(posts, target="team", unit="post", system=systems, jobs=jobs, intervals=False)
        return failed.value, (tmp_path / folder / f"{os.getpid()}.pid").exists()

    alone, here = compare("alone", None)
    assert here and "broken: ZeroDivisionError" in alone.failures[0]
    for folder in ("first", "second"):  # The workers are kept.
        shared, here = compare(folder, 2)
        assert not here and any((tmp_path / folder).iterdir()) and "broken: ZeroDivisionError" in shared.failures[0]
        pd.testing.assert_frame_equal(shared.results[0].predictions, alone.results[0].predictions)
    assert "was killed" in str(compare("killed", 2, ["killed"])[0])
