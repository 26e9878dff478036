"""The examples in the README and the command reference run as written."""

import re
import shlex
import shutil

import pytest

import api_reference
import profiler
from conftest import TESTS

ROOT = TESTS.parent


@pytest.mark.parametrize("page", ["README.md", *(f"docs/{path.name}" for path in sorted(ROOT.glob("docs/*.md")))])
def test_examples_run_and_links_lead_somewhere(cli, page, tmp_path, monkeypatch):
    text = (ROOT / page).read_text(encoding="utf-8")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    followed = page.endswith("tutorial.md")  # By .ci/tutorial.py, which installs.
    for prompt, command in re.findall(r"^(\$ )?profiler (.*examples/.*)$", "" if followed else text, re.MULTILINE):
        said = cli(*shlex.split(command, comments=True)).out
        assert not prompt or said in text
    for code in re.findall(r"^```python\n(import profiler\n.*?)^```", text, re.MULTILINE | re.DOTALL):
        exec(code, {})
    for link in re.findall(r"\]\((?!https?:)([^)#]+)", text):
        assert (ROOT / page).parent.joinpath(link).exists()


def test_the_api_reference_is_whole_and_current():
    page = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    assert all(re.search(rf"^\| `{name}\b", page, re.MULTILINE) for name in profiler.__all__)
    assert page == api_reference.reference(), "Run `make api`."
