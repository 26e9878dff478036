"""Follow docs/tutorial.md in a clean virtualenv, as a new user would: save its files, and run its commands."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BLOCK = re.compile(r"(?:`([^`\n]+)`:\n\n)?^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)

with tempfile.TemporaryDirectory() as folder:
    clone = Path(folder, "clone")
    shutil.copytree(ROOT, clone, ignore=shutil.ignore_patterns(".*", "build", "__pycache__"))
    subprocess.run([sys.executable, "-m", "venv", Path(folder, "venv")], check=True)
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment |= {"PATH": f"{folder}/venv/bin{os.pathsep}{os.defpath}", "PIP_QUIET": "1"}
    environment["PIP_CONSTRAINT"] = f"{environment.get('PIP_CONSTRAINT', '')} {ROOT / 'constraints.txt'}"
    for name, language, text in BLOCK.findall((ROOT / "docs/tutorial.md").read_text(encoding="utf-8")):
        if language == "sh":
            subprocess.run(["sh", "-ex", "-c", text], cwd=clone, env=environment, check=True)
        else:
            (clone / name).write_text(text, encoding="utf-8")
    board = (clone / "board.md").read_text(encoding="utf-8")
    assert all(name in board for name in ("| perceptron |", "| logistic |", "questions on")), board
    assert len(list(clone.glob("out/perceptron/*/*.xml"))) == 5
    assert '"kind":"question"' in (clone / "out/chat/questions.jsonl").read_text(encoding="utf-8")
