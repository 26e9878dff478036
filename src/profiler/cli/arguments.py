"""The options that several commands share."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import profiler

Command = Callable[..., None]
PATH = click.Path(path_type=Path)


def pairs(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    for value in values:
        if "=" not in value:
            raise click.BadParameter(f"write it as {option.metavar}, not '{value}'.")
    return dict(value.split("=", 1) for value in values)


def _load_plugins(context: click.Context, option: click.Parameter, paths: tuple[Path, ...]) -> None:
    for path in paths:
        profiler.load_plugin(path)


plugin = click.option(
    "--plugin",
    type=PATH,
    multiple=True,
    expose_value=False,
    callback=_load_plugins,
    metavar="FILE.py",
    help="Load a plugin from one file.",
)


def _all(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    return lambda command: functools.reduce(lambda built, decorate: decorate(built), reversed(decorators), command)


def reads(
    *flags: str, help: str = "PAN XML or a dump: a file, a folder or a zip.", required: bool = True
) -> Callable[[Command], Command]:
    """The option for an input, and those on how to read it. The command gets them as one `Input`, called `input`."""

    def gather(command: Command) -> Command:
        @functools.wraps(command)
        def wrapped(input: Path | None, **arguments: Any) -> None:
            how = {name: arguments.pop(name) for name in ("columns", "date_order", "follows", "history", "strict")}
            if input is None and any(how.values()):
                raise click.UsageError(
                    "Options on how to read an input need one. In a suite, each entry gives its own."
                )
            command(input=input and profiler.Input(input, **how), **arguments)

        return wrapped

    return _all(
        click.option(*(flags or ("-i", "--input")), "input", type=PATH, required=required, help=help),
        click.option(
            "--column",
            "columns",
            multiple=True,
            callback=pairs,
            metavar="NAME=YOURS",
            help="Map a column, as in text=body.",
        ),
        click.option("--date-order", type=click.Choice(["dmy", "mdy"]), help="How to read dates such as 01/02/2023."),
        click.option("--follows", type=PATH, help="A table of follower_id and followee_id."),
        click.option("--history", type=PATH, help="A dump of earlier posts, for features that look back."),
        click.option("--strict", is_flag=True, help="Stop at a bad record instead of skipping it."),
        plugin,
        gather,
    )


def writes(help: str, required: bool = True) -> Callable[[Command], Command]:
    """The option for the output."""
    return click.option("-o", "--output", type=PATH, required=required, help=help)


writes_table = writes("The table to write: .csv, .parquet or .jsonl.")
scheduler = click.option("--scheduler", metavar="ADDRESS", help="A Dask scheduler whose workers to use.")
saved_run = click.option("-i", "--run", type=PATH, required=True, help="The folder that `profiler run` wrote.")
task = click.option("--task", help="A task that `profiler plugins` lists, or a TOML file that declares one.")
truth = click.option("--truth", metavar="NAME", help="The name of the PAN truth files.  [default: truth.txt]")
settings = click.option(
    "--set",
    "settings",
    multiple=True,
    callback=pairs,
    metavar="KEY=VALUE",
    help="Set an option that `profiler plugins` lists.",
)
selection = _all(
    click.option("--by", metavar="COLUMN", help="Group by a column, a model's target or a condition."),
    click.option(
        "--where", multiple=True, metavar="CONDITION", help="Keep some posts, as in type=human or 'text~vaccin*'."
    ),
    click.option("--model", type=PATH, help="A model from `profiler train`, whose targets can then be named."),
)
carry = click.option("--carry", multiple=True, metavar="COLUMN", help="Copy a column of the input to the output.")
errors = click.option("--errors", is_flag=True, help="List the errors with their texts. With -o, all go to errors.csv.")
task_or_target = _all(
    task,
    click.option("--target", multiple=True, metavar="COLUMN", help="Your own label columns, in place of a task."),
    click.option("--unit", type=click.Choice(["author", "post"]), help="What the --target columns are about."),
)


class ManyTargets(click.Command):
    """A command whose `--target` takes several columns at once, which click's options do not."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread: list[str] = []
        for argument in args:
            more = spread[-2:-1] == ["--target"] and not argument.startswith("-")
            spread += ["--target", argument] if more else [argument]
        return super().parse_args(ctx, spread)
