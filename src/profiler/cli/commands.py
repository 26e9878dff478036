"""The commands. Each declares its options, makes one call of the Python API, and prints the result."""

import shlex
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import click

import profiler
from profiler.cli import arguments as shared
from profiler.cli import process, show
from profiler.cli.arguments import PATH, ManyTargets
from profiler.errors import ProfilerError, counted


def _print(lines: Iterable[str]) -> None:
    click.echo("\n".join(lines))


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="author-profiler")
@click.pass_context
def cli(context: click.Context) -> None:
    """Profile the authors of social media posts."""
    if context.invoked_subcommand in ("run", "analyze", "report"):
        process.predicting()


@cli.command()
@shared.reads()
@shared.writes("The folder for the predictions.")
@click.option("--task", multiple=True, help="A task with a shipped model.  [default: those that suit the input]")
@click.option("--system", default="default", help="Another of the task's systems that needs no training.")
@click.option("--model", type=PATH, help="A model from `profiler train`.")
@click.option("--per", type=click.Choice(["author", "post"]), help="What a row is about, where a task has both.")
@click.option(
    "--format", metavar="jsonl|csv|parquet|xlsx", help="The format of tables. PAN input gets one beside its XML."
)
@click.option("--explain", is_flag=True, help="Add the strongest features and words behind each prediction.")
@click.option("--decide", is_flag=True, help="Give the likeliest label where there is too little evidence for one.")
@click.option(
    "--jobs", type=click.IntRange(1), help="How many batches to work on at once.  [default: one for each core]"
)
@shared.scheduler
@shared.carry
@shared.settings
def run(**arguments: Any) -> None:
    """Predict for PAN XML or a dump."""
    profiler.run(**arguments, keep=False)


@cli.command(cls=ManyTargets)
@shared.reads()
@shared.writes("The model file to write.")
@shared.task_or_target
@click.option("--system", default="default", help="A system that suits the task.")
@shared.truth
@shared.settings
def train(**arguments: Any) -> None:
    """Train a model for a task, or for your own labels."""
    profiler.train(**arguments)


@cli.command(cls=ManyTargets)
@shared.saved_run
@shared.reads("--truth", help="A PAN truth file, a folder with some, or a table with label columns.")
@click.option("--truth-name", metavar="NAME", help="The name of the truth files in that folder.  [default: truth.txt]")
@shared.writes("The folder for evaluation.prototext.", required=False)
@shared.task_or_target
@shared.errors
@shared.settings
def evaluate(input: Any, **arguments: Any) -> None:
    """Score a run against the truth."""
    _print(show.scores(profiler.evaluate(truth=input, **arguments)))


@cli.command()
@shared.saved_run
@shared.reads("--input", help="The input that the run was made from.")
@shared.task
@shared.settings
def validate(**arguments: Any) -> None:
    """Check a run's layout, ids and labels."""
    found = profiler.validate(**arguments)
    if not found:
        raise ProfilerError("\n  ".join([f"{arguments['run']} is not a valid run of {found.task}.", *found.problems]))
    click.echo(f"{arguments['run']} is a valid run of {found.task}, with {counted(found.examples, 'prediction')}.")


@cli.command(cls=ManyTargets)
@shared.reads(help="PAN XML or a dump. With --suite, the folder that its paths start from.", required=False)
@shared.writes("The folder for the results.", required=False)
@click.option("--suite", type=PATH, help="A TOML file of many comparisons, which resumes where it stopped.")
@shared.task_or_target
@click.option("--system", multiple=True, help="A system to enter.  [default: all that suit the task]")
@shared.truth
@click.option("--test", type=PATH, help="A test set, in place of the task's folds.")
@click.option("--test-truth", metavar="NAME", help="The name of the PAN truth files to test on.")
@click.option("--test-from", metavar="DATE", help="Train on the posts before this date, and test on the rest.")
@click.option(
    "--run", "runs", multiple=True, callback=shared.pairs, metavar="NAME=FOLDER", help="Enter a finished run."
)
@click.option("--dataset", metavar="NAME", help="What to call the data.  [default: from its path]")
@click.option("--official", is_flag=True, help="The test set is the official one, so rank published results with ours.")
@click.option("--jobs", type=click.IntRange(1), help="How many folds to run at once.  [default: one for each core]")
@shared.scheduler
@shared.errors
@shared.settings
def compare(input: Any, output: Any, suite: Any, test: Any, **arguments: Any) -> None:
    """Train and score several systems on the same folds."""
    workers = {name: arguments.pop(name) for name in ("jobs", "scheduler")}
    reading = input and any(value for name, value in vars(input).items() if name != "source")
    if suite and (not output or test or reading or any(arguments.values())):
        raise ProfilerError(
            "--suite needs -o, and takes everything else but -i, --plugin, --jobs and --scheduler from its file."
        )
    if not suite and not input:
        raise ProfilerError("Give an input with -i, or a --suite.")
    try:
        if suite:
            results = profiler.compare_suite(suite, output, data=input and input.source, **workers)
        else:
            results = profiler.compare(input, output, test=test and replace(input, source=test), **workers, **arguments)
    except profiler.SomeFailed as error:
        _print(show.results(error.results))
        raise
    _print(show.results(results))


@cli.command()
@click.argument("model")
@shared.reads(help="Labelled data, for the model's strongest words and its errors.", required=False)
@shared.writes("The folder for the tables and the page of charts.", required=False)
@shared.truth
def inspect(**arguments: Any) -> None:
    """Say what a model is, what it goes by, and where it is wrong. MODEL is a file, or a task with a shipped one."""
    _print(show.inspection(profiler.inspect(**arguments)))


@cli.command()
@click.argument("results", type=PATH, nargs=-1, required=True)
@shared.writes("A file to write the board to: .html, .md, .csv or .tex.", required=False)
@shared.plugin
def leaderboard(**arguments: Any) -> None:
    """Rank the results of `compare`, within and across tasks."""
    from profiler.evaluate.board_text import as_terminal

    click.echo(as_terminal(profiler.leaderboard(**arguments)), nl=False)


@cli.command()
@shared.reads()
@shared.writes_table
@click.option("--per", type=click.Choice(["author", "post"]), default="author", help="What a row is about.")
@shared.carry
@shared.settings
def features(**arguments: Any) -> None:
    """Write named features, for use elsewhere."""
    profiler.features(**arguments, keep=False)


@cli.command()
@shared.reads()
@shared.writes_table
def convert(**arguments: Any) -> None:
    """Write any input as the posts table, and say what was read."""
    _print(show.conversion(profiler.convert(**arguments, keep=False)))


@cli.command()
@click.argument("name")
@shared.reads()
@shared.writes("The folder for the tables and the page of charts.")
@click.option("--format", default="csv", metavar="csv|jsonl|parquet|xlsx", help="The format of the tables.")
@shared.selection
@shared.settings
def analyze(**arguments: Any) -> None:
    """Run a study (trend, contrast or prevalence), or a plugin's analysis."""
    profiler.analyze(**arguments)


@cli.command()
@shared.reads()
@shared.writes("The HTML file to write.")
@shared.selection
@click.option("--share", is_flag=True, help="Write only aggregates: no id, handle, post or file name.")
@shared.settings
def report(**arguments: Any) -> None:
    """Write one offline page: an overview, the authors, a trend and every analysis."""
    profiler.report(**arguments)


@cli.group(invoke_without_command=True)
@shared.plugin
@click.pass_context
def plugins(context: click.Context) -> None:
    """List the installed plugins and what they declare, or start or check one."""
    if context.invoked_subcommand is None:
        _print(show.plugins(profiler.plugins()))


@plugins.command("new")
@click.argument("name")
@shared.writes("The folder to write.  [default: NAME]", required=False)
def new_plugin(name: str, output: Any) -> None:
    """Write an installable plugin with a task, a system, sample data and a test."""
    folder = shlex.quote(str(profiler.new_plugin(name, output)))
    click.echo(f"Wrote {folder}. Install and check it with:\npip install -e {folder}/\nprofiler plugins check {name}")


@plugins.command("check")
@click.argument("name")
@click.option("-i", "--input", type=PATH, help="Labelled data for its own tasks.  [default: invented posts]")
@shared.plugin
@shared.settings
def check_plugin(**arguments: Any) -> None:
    """Check a plugin, or a plugin's file, against the contract."""
    _print(profiler.check_plugin(**arguments))


@cli.group()
def submission() -> None:
    """Build a TIRA submission, and rehearse it."""


@submission.command("build")
@click.argument("folder", type=PATH)
@shared.writes("The folder to write.  [default: FOLDER/build]", required=False)
def build_submission(**arguments: Any) -> None:
    """Write a self-contained folder from FOLDER/submission.toml."""
    command = profiler.build_submission(**arguments)
    click.echo(f"Built. Rehearse it with `profiler submission check`, and submit it with:\n{command}")


@submission.command("check")
@click.argument("folder", type=PATH)
@click.option("-i", "--input", type=PATH, help="The input to rehearse on.  [default: a few invented posts]")
def check_submission(**arguments: Any) -> None:
    """Install a submission, run it as TIRA would, and validate its output."""
    _print(show.rehearsal(profiler.check_submission(**arguments)))
