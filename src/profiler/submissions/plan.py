"""`submission.toml`: what a submission runs, and with what."""

import shlex
from pathlib import Path

import msgspec

from profiler.errors import ProfilerError
from profiler.plugins.task_files import is_task_file

PLAN = "submission.toml"
HOME = "/submission"  # Where the image has the built folder.
MODEL = "model.zip"
TASK = "task.toml"


class Plan(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    """Paths are from the file's own folder.

    Attributes:
        task: A declared task's name, or the TOML file that declares one.
        plugins: Folders of packages, wheels, single `.py` files, or requirements such as `name==1.0`.
        extras: Extras of author-profiler to install too.
        tira_format: TIRA's name for the output's format. By default `*.jsonl`, if the task writes such a file.
        git_remote: The address that TIRA records for the source. Its client wants one, and fetches nothing from it.
        memory_gb: The most that `check` allows.
    """

    task: str
    model: str = ""
    plugins: list[str] = []
    extras: list[str] = []
    settings: dict[str, str | int | float | bool] = {}
    tira_task: str = "YOUR-TASK"
    tira_dataset: str = "YOUR-SMOKE-DATASET"
    tira_format: str = ""
    git_remote: str = "."
    memory_gb: float = 10.0

    def _words(self) -> list[str]:
        files = [Path(each).name for each in self.plugins if each.endswith(".py")]
        task = f"{HOME}/{TASK}" if is_task_file(self.task) else self.task
        return ["--task", task, *(word for file in files for word in ("--plugin", f"{HOME}/plugins/{file}"))]

    def _command(self, start: str, *words: str) -> str:
        words = (*self._words(), *words)
        # TIRA wraps the command in double quotes for a shell, which no quoting within it survives.
        if bad := [word for word in words if set(word) & set("\"'$`\\\n")]:
            raise ProfilerError(f"TIRA's shell would change {bad[0]!r}. Write it without quotes, $, ` or \\.")
        return f"{start} {shlex.join(words)}"

    @property
    def run(self) -> str:
        """The command for TIRA."""
        settings = [word for name, value in self.settings.items() for word in ("--set", f"{name}={value}")]
        model = ["--model", f"{HOME}/{MODEL}"] if self.model else []
        return self._command("profiler run -i $inputDataset -o $outputDir", *model, *settings)

    @property
    def validate(self) -> str:
        """The command that checks what `run` wrote."""
        return self._command("profiler validate -i $outputDir --input $inputDataset")

    @property
    def evaluate(self) -> str:
        """The command that makes the same image an evaluator."""
        return self._command("profiler evaluate -i $inputRun --truth $inputDataset -o $outputDir")

    @property
    def steps(self) -> str:
        """The shell's commands that commit the built folder, from within it, and hand it to TIRA.

        The folder is a repository of its own, since the client packs only committed files and a build is usually
        ignored. The single quotes keep the local shell from filling in the variables.
        """
        builder = ["-c", "user.name=author-profiler", "-c", "user.email=build@example.invalid"]
        place = ["--path", ".", "--task", self.tira_task, "--dataset", self.tira_dataset]
        commands = [
            ["git", "init", "--quiet"],
            ["git", "config", "remote.origin.url", self.git_remote],
            ["git", "add", "--all", "--force"],
            ["git", *builder, "commit", "--quiet", "--allow-empty", "--message", "Submission"],
            ["tira-cli", "code-submission", *place, "--command", self.run],
        ]
        return " &&\n".join(map(shlex.join, commands))
