"""What a plugin declares. Everything here is a small frozen value, and importing it loads no numerical library."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import pluggy

from profiler.corpus.targets import KEYS, Target, TargetKind, Unit
from profiler.errors import ProfilerError

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

    from profiler.corpus.examples import Examples
    from profiler.read.sources import Source
    from profiler.support.arrays import Array

# A callable, or its name as "package.module:attribute", which is imported only when it is needed.
Factory: TypeAlias = Callable[..., Any] | str
# The row numbers to train on and to test on, and for a split by time the moment of training.
Fold: TypeAlias = "tuple[Array, Array] | tuple[Array, Array, pd.Timestamp]"
Splitter: TypeAlias = "Callable[[Examples, pd.DataFrame], Iterable[Fold]]"
Shape: TypeAlias = Literal["xml", "lines", "array"]


hookimpl = pluggy.HookimplMarker("profiler")


@dataclass(frozen=True)
class Option:
    """A setting for `--set name=value`. The value takes the type of `default`, and goes to factories that name it.

    >>> depth = profiler.Option("depth", 3, "How deep the trees grow.")
    """

    name: str
    default: str | int | float | bool
    help: str = ""
    choices: tuple[str, ...] = ()


FOLD_OPTIONS = (Option("folds", 5, "The folds of cross-validation."), Option("repeats", 1, "How often it is repeated."))


@dataclass(frozen=True)
class Extra:
    """Libraries that are not installed by default: a module of each, and what pip calls them together.

    >>> profiler.Extra("my-plugin[deep]", ("torch",)).command
    "pip install 'my-plugin[deep]'"
    """

    requirement: str
    modules: tuple[str, ...]

    @property
    def installed(self) -> bool:
        """Whether they can all be imported."""
        return all(find_spec(module) for module in self.modules)

    @property
    def command(self) -> str:
        """The command that installs them."""
        return f"pip install '{self.requirement}'"

    def require(self, who: str) -> None:
        """Raise an error that names `who` and the command, unless they are installed."""
        if not self.installed:
            raise ProfilerError(f"{who} needs {' and '.join(self.modules)}. Install that with: {self.command}")


@dataclass(frozen=True)
class Metric:
    """A score of `(truth, predictions)`: two tables with the same rows, and a column for each target.

    An `interval` calls it hundreds of times, which a minor metric may not be worth.

    >>> bias = profiler.Metric("bias", lambda truth, said: abs((said["stars"] - truth["stars"]).mean()), False)
    """

    name: str
    score: Callable[[pd.DataFrame, pd.DataFrame], float]
    higher_is_better: bool = True
    interval: bool = True


@dataclass(frozen=True)
class Evaluator:
    """How a task is scored. The first metric ranks. `by_language` averages over PAN data's languages.

    `remarks` takes what a metric takes, and gives sentences to show beside the scores.

    >>> evaluator = profiler.Evaluator((profiler.macro_f1("mood"),), profiler.ByAuthor())
    """

    metrics: tuple[Metric, ...]
    splitter: Splitter
    by_language: bool = False
    remarks: Factory | None = None


@dataclass(frozen=True)
class PanFormat:
    """Marks a shared task, and declares the layout of its input, its truth and its output.

    With the `shape` `xml`, each author has an XML file, and truth files hold the targets in their order. Otherwise
    there is a JSON record for each author or text, and the output is one file of `lines`, or of one `array`.

    Attributes:
        default: It is the task that `run` takes for PAN input when it is given none.
        flat: Predictions lie in the output folder itself, not in a folder for each language.
        spellings: Pairs of how truth files may write a label, and the label.
        attributes: Pairs of a target and an attribute or field that it is written as, where that is not its name. The
            first attribute of a target is the one that is scored.
        genres: The values of the output's `type`, which repeats the input's, or else is the first of these.
        spare_columns: How many more columns a `truth.txt` may have.
        in_names: The targets whose labels end each XML file's name. They are the truth if no file is.
        input, truth: Patterns for the names of those files. Of JSON files, only those with the right fields count.
        id, text: A record's fields. The text may be in lists, and `texts.text` is a field of the objects in `texts`.
        output: The name of the JSON output. With a `*` any such name is valid, and ours has `predictions` there.
        probability: Of the one target's two labels, that whose probability is written in place of a label.
        leave_open: A probability that is nearer than this to 0.5 is written as 0.5, which is no answer.
        confidence: A further field, for the probability of the first target's label.
        unquoted: The targets whose labels are JSON's numbers or booleans.
        decimals: Those of a number in the output.

    >>> layout = profiler.PanFormat(flat=True, spellings=(("F", "female"), ("M", "male")))
    """

    default: bool = False
    flat: bool = False
    spellings: tuple[tuple[str, str], ...] = ()
    attributes: tuple[tuple[str, str], ...] = ()
    genres: tuple[str, ...] = ()
    _: KW_ONLY
    shape: Shape = "xml"
    spare_columns: int = 0
    in_names: tuple[str, ...] = ()
    input: str = "*"
    truth: str = "*"
    id: str = "id"
    text: str = "text"
    output: str = ""
    probability: str = ""
    leave_open: float = 0.0
    confidence: str = ""
    unquoted: tuple[str, ...] = ()
    decimals: int = 4

    @property
    def in_json(self) -> bool:
        """Whether its files are JSON, and not XML."""
        return self.shape != "xml"

    @property
    def output_pattern(self) -> str:
        """The valid names of the JSON output."""
        return self.output or ("*.json" if self.shape == "array" else "*.jsonl")

    @property
    def file_name(self) -> str:
        """The name of the JSON output that `run` writes."""
        return self.output_pattern.replace("*", "predictions")

    def attributes_of(self, target: str) -> list[str]:
        """The attributes that hold a target."""
        return [attribute for name, attribute in self.attributes if name == target] or [target]


@dataclass(frozen=True)
class Task:
    """What to predict about which unit, and how that is scored.

    Attributes:
        default_system: The system that `--system default` means.
        draw: From a `Corpus` to a table of examples: the unit's keys, a column for each target whose truth is known,
            and optionally `known_at`, when that truth became known. Without it every author or post is an example, and
            truth comes from label columns or PAN truth files. If it names `as_of`, it is called again
            with the moment of training, in seconds, for the same rows with the truth as it stood then.
        arrange: From the whole table of predictions to the one that `run` gives, such as in order of rank.
        weak_labels: For training on a dump without the targets' columns. From a `Corpus` to a table of `post_id`, each
            target, and `text`: the post without whatever gave its label away.
        min_tokens: An example with fewer tokens of the author's own gets null and a reason.
        enough_posts: An author with this many posts, reposts included, is predicted for whatever `min_tokens` says.
        any_language: Its models serve every language, so none is identified.
        also_per_post: A task on authors whose models take single posts too, for `run --per post`.
        general_systems: `compare` enters systems of general text features without being asked to.
        own: It was made from a user's label columns, not declared. It is scored as is usual for its kinds of target.
        variant: From the options that it names to the task as they make it, such as a subtask with other labels.
        declaration: For a task from a user's TOML file, that file's contents. Its models keep them.

    >>> profiler.Task("mood", "post", (profiler.Target("mood", ("up", "down")),)).keys
    ['post_id']
    """

    name: str
    unit: Unit
    targets: tuple[Target, ...]
    _: KW_ONLY
    evaluator: Evaluator | None = None
    default_system: str = "linear"
    draw: Factory | None = None
    arrange: Factory | None = None
    weak_labels: Factory | None = None
    min_tokens: int = 1
    enough_posts: int | None = None
    any_language: bool = False
    also_per_post: bool = False
    general_systems: bool = True
    pan: PanFormat | None = None
    own: bool = False
    variant: Factory | None = None
    declaration: str = ""
    options: tuple[Option, ...] = ()
    description: str = ""

    @property
    def keys(self) -> list[str]:
        """The columns that identify an example."""
        return list(KEYS[self.unit])


@dataclass(frozen=True)
class System:
    """One way to do a task: factories of features and of a classifier, both with scikit-learn's verbs.

    Attributes:
        features: Makes a transformer of `Examples`, which iterate as texts. With none, the classifier gets them.
        classifier: Makes an estimator for one target, or with `joint` one for all targets together.
        task: The task that it is for. With none, it suits every task with these `units` and `kinds` of target.
        needs: Columns of the posts table that must have values.
        joint: The classifier fits on the table of truth, and predicts a table of targets and `target:label` scores.
        per_language: Fit a separate copy for each language.
        pools_own_languages: Even so, fit one for all on a user's own labels, where a language may have few examples.
        languages: The only ones that it can serve. By default, those that it is trained on.
        learns: False for a system that predicts without being trained.
        extra: What training it needs beyond the default install.
        slow: `compare` enters it only when it is named.
        forks: `run` may predict in copies of its process, which is faster. OpenMP and PyTorch would hang there.
        tolerance: How far a loaded model's answers may be from those that it was saved with.
        model: A trained model that ships with the plugin.
        record: A few sentences on how well that model does, and on what data. A report shows them by its estimates.
        trusted: Types, by full name, that a saved model may hold besides those that skops trusts.

    >>> from sklearn.linear_model import Perceptron
    >>> system = profiler.System("perceptron", features=profiler.HashedNgrams, classifier=Perceptron)
    """

    name: str
    features: Factory | None
    classifier: Factory
    _: KW_ONLY
    task: str | None = None
    units: tuple[Unit, ...] = ("author", "post")
    kinds: tuple[TargetKind, ...] = ("label",)
    needs: tuple[str, ...] = ()
    joint: bool = False
    per_language: bool = False
    pools_own_languages: bool = False
    languages: tuple[str, ...] = ()
    learns: bool = True
    extra: Extra | None = None
    slow: bool = False
    forks: bool = False
    tolerance: float = 0.002
    model: Path | None = None
    record: str = ""
    trusted: tuple[str, ...] = ()
    options: tuple[Option, ...] = ()
    description: str = ""

    def suits(self, task: Task) -> bool:
        """Whether this system can be entered in `task`."""
        if self.task is not None:
            return self.task == task.name
        return task.unit in self.units and all(target.kind in self.kinds for target in task.targets)


@dataclass(frozen=True)
class FeatureSet:
    """Named features for `profiler features`. `describe` turns `Examples` into a table with a row for each.

    Attributes:
        unit: What its rows are about. With none, it serves authors and posts.
        usual: It is given when no set is named. Any other is then given only if one of its options is set.
        any_language: It is spared the identification of each post's language.

    >>> sizes = profiler.FeatureSet("sizes", "author", lambda examples: pd.DataFrame({"posts": examples.sizes}))
    """

    name: str
    unit: Unit | None
    describe: Factory
    _: KW_ONLY
    usual: bool = True
    any_language: bool = False
    options: tuple[Option, ...] = ()
    description: str = ""


@dataclass(frozen=True)
class Analysis:
    """For `profiler analyze`, and unless `in_report` is false a section of `profiler report`.

    `run` takes a `Corpus` and the predictions of `tasks` by name, and gives `Findings`. It raises `Unsupported` where
    the data cannot support it. With `any_language`, it is spared the identification of each post's language.

    >>> size = profiler.Analysis("size", lambda corpus, predictions: profiler.Findings({"authors": corpus.authors}))
    """

    name: str
    run: Factory
    _: KW_ONLY
    tasks: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    any_language: bool = False
    in_report: bool = True
    options: tuple[Option, ...] = ()
    description: str = ""

    @property
    def heading(self) -> str:
        """Its section's title."""
        return self.name.replace("-", " ").capitalize()


@dataclass(frozen=True)
class Reader:
    """An input format.

    Attributes:
        read: Yields pandas or Arrow tables with `text`, any other columns of the posts table, and any label columns.
            Values may be text. The core makes ids exact and times UTC, and collapses duplicates.
        twitter: The text is as Twitter spells it, with `&amp;` and `RT @name: `.
        last_resort: Used only for files that no other reader recognises.

    >>> lines = profiler.Reader("lines", lambda source: source.suffix == ".lines", lambda source: iter(
    ...     [pd.DataFrame({"text": source.read(2**20).decode().splitlines()})]))
    """

    name: str
    recognises: Callable[[Source], bool]
    read: Callable[[Source], Iterator[pd.DataFrame | pa.Table]]
    _: KW_ONLY
    twitter: bool = True
    last_resort: bool = False
    description: str = ""


@dataclass(frozen=True)
class Writer:
    """An output format, named by its file suffix. `write` takes a table and a path.

    With `in_parts` it takes the table's parts instead, which it may go through more than once.

    >>> feather = profiler.Writer("feather", lambda table, path: table.to_feather(path))
    """

    name: str
    write: Factory
    _: KW_ONLY
    in_parts: bool = False
    description: str = ""


@dataclass(frozen=True)
class Published:
    """Published results on tasks' official test sets, for the leaderboard to cite.

    `table` is a CSV of `task`, `system`, `all` (the ranking metric), perhaps that for each language, and `source`.
    A row with a `setting`, such as `subtask=2`, is cited only beside results that had it.

    >>> from pathlib import Path
    >>> cited = profiler.Published("mine", Path("published.csv"))
    """

    name: str
    table: Path
    _: KW_ONLY
    description: str = ""


@dataclass(frozen=True)
class SavedClasses:
    """The `Portable` classes of the package `name`: from the name that model files give each to its `module:Class`.

    >>> saved = profiler.SavedClasses("my_plugin", {"my-plugin.lengths": "features:Lengths"})
    >>> saved.factories
    {'my-plugin.lengths': 'my_plugin.features:Lengths'}
    """

    name: str
    classes: Mapping[str, str]
    description: str = "What its model files hold"

    @property
    def factories(self) -> dict[str, str]:
        """Each class's full place, by its saved name. A place without a module is in the package's own file."""
        return {saved: self.name + ("." if ":" in place else ":") + place for saved, place in self.classes.items()}


@dataclass(frozen=True)
class BuildsOn:
    """Another plugin, by name, whose code or shipped models this one uses.

    >>> profiler.BuildsOn("affect", description="Its emotion model").name
    'affect'
    """

    name: str
    description: str = ""


Declaration: TypeAlias = Task | System | FeatureSet | Analysis | Reader | Writer | Published | SavedClasses | BuildsOn
