"""The posts that an analysis is about: `--where` chooses them and `--by` groups them. Whatever is left out is said."""

import re
from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd

from profiler.analyze.conditions import Condition, is_condition
from profiler.analyze.variables import Variable, Variables, shipped_targets
from profiler.corpus.posts import COLUMNS
from profiler.errors import ProfilerError, Unsupported, counted, listed
from profiler.models.labelled import Names, names_of
from profiler.models.model import Model
from profiler.plugins import registry
from profiler.plugins.declarations import Task
from profiler.plugins.options import Settings
from profiler.read.inputs import InputLike, Opened
from profiler.run.choice import given_model
from profiler.support.arrays import Array
from profiler.support.ledger import file_digest

EVERYONE, UNDECIDED = "all", "undecided"
MOST_GROUPS = 60


def names_in(text: str) -> list[str]:
    """The names in an option that separates them by commas."""
    return list(dict.fromkeys(filter(None, map(str.strip, text.split(",")))))


def _fields(written: Sequence[str]) -> list[str]:
    """The fields that a platform's JSON must keep, from the names and conditions that the user wrote."""
    names = {re.sub(r"\s*([=<>~]|![=~]|:(label|number)$).*", "", each, flags=re.S).strip() for each in written}
    return sorted({name.removeprefix("input.") for name in names - set(shipped_targets())} - {"", *COLUMNS})


def _named_apart(model: Model) -> Model:
    """Predictions go by their task's name, and labels of the user's own may have that of a task that a study runs."""
    if model.task.own and any(task.name == model.task.name for task in registry.declared(Task)):
        return replace(model, task=replace(model.task, name=f"own-{model.task.name}"))
    return model


class Study:
    """An input, the posts of it that are `kept`, and the variable that they are grouped `by`.

    Attributes:
        notes: Sentences on what was left out or is in doubt, in the order in which it arose.
    """

    def __init__(
        self,
        input: InputLike,
        output: str | Path | None,
        by: str | None,
        where: Names,
        model: str | Path | Model | None,
        settings: Settings,
    ) -> None:
        written = names_of(where)
        self.where = [Condition.parse(each) for each in written]
        named = ",".join(str(settings.get(option, "")) for option in ("measure", "covariates", "features"))
        self.opened = Opened(input, labels=_fields([*written, by or "", *names_in(named)]), apart_from=output)
        self._model_file = Path(model) if isinstance(model, str | Path) else None
        self._model = None if model is None else _named_apart(given_model(model, [], None))
        self._by, self._zone = by, settings.get("zone", "UTC")
        self.by: Variable | None = None
        self.notes: list[str] = []

    def select(self, who: str, needs: Sequence[str] = ()) -> None:
        """Read the input, and apply the conditions. An error names `who`, and any columns that it `needs`."""
        self.opened.check_authors(who)
        self.corpus = self.opened.corpus
        self.corpus.require(needs, who.capitalize())
        self.variables, self.kept = Variables(self.corpus, self._model), np.ones(len(self.corpus.posts), bool)
        if by := self._by:
            compares = is_condition(by) and by not in self.corpus.labels
            self.by = Condition.parse(by).test(self.variables, self._zone) if compares else self.variables[by]
        for condition in self.where:
            self._filter(condition.test(self.variables, self._zone))
        if self.by:
            self.require(self.by)
            if (values := self.by.values[self.kept]).nunique() == 1:
                self.notes.append(f"There is one group, as {self.by.name} is always {values.iloc[0]}.")

    def size(self, posts: Array) -> str:
        """In words, how many posts a mask has, and by how many authors."""
        authors = np.count_nonzero(np.bincount(self.corpus.post_authors[posts]))
        return f"{counted(int(posts.sum()), 'post')} by {counted(int(authors), 'author')}"

    def leave_out(self, posts: Array, why: str) -> None:
        """Drop the posts of a mask, and note it. It is an error if none is left."""
        if (dropped := self.kept & posts).any():
            self.notes.append(f"Left out {self.size(dropped)}: {why}.")
            self.kept = self.kept & ~posts
        if not self.kept.any():
            raise Unsupported(f"No post is left to analyse. {' '.join(self.notes)}")

    def require(self, variable: Variable) -> None:
        """Leave out the posts that have no value of a variable."""
        missing = variable.values.isna().to_numpy()
        for reason in [] if variable.reasons is None else variable.reasons[missing].dropna().unique():
            self.leave_out(missing & (variable.reasons == reason).to_numpy(), f"no {variable.name} ({reason})")
        self.leave_out(missing, f"no value for {variable.name}")

    def _filter(self, met: Variable) -> None:
        self.require(met)
        # To drop every open label would keep only those who write much.
        if met.open is not None and (doubtful := met.open & self.kept).any():
            self.notes.append(
                f"For {met.name}, the model left the label of {self.size(doubtful)} open. Its likeliest label was "
                f"used, which kept {self.size(doubtful & met.has('yes'))}."
            )
        self.leave_out(met.has("no"), f"not {met.name}")

    def groups(self) -> pd.Series:
        """Each post's group, as a categorical that is null unless it is kept. Open labels are a group of their own."""
        if self.by is None:
            return pd.Series(pd.Categorical.from_codes(np.where(self.kept, 0, -1), [EVERYONE]))
        name, groups = self.by.name, self.by.values
        if self.by.kind != "label":
            hint = {"labels": "=LABEL", "number": ">NUMBER", "time": ">=DATE", "text": "~WORD"}[self.by.kind]
            raise ProfilerError(f"{name} does not put each post in one group. Make two with --by '{name}{hint}'.")
        if self.by.open is not None:
            groups = groups.cat.set_categories(list(dict.fromkeys([*groups.cat.categories, UNDECIDED])))
            groups = groups.mask(self.by.open, UNDECIDED)
        groups = groups.where(self.kept).cat.remove_unused_categories()
        if len(groups.cat.categories) > MOST_GROUPS:
            raise ProfilerError(
                f"{name} has {len(groups.cat.categories):,} values, and the limit is {MOST_GROUPS} groups. "
                f"Keep some with --where '{name}=A|B'."
            )
        return groups

    def cautions(self) -> list[str]:
        """What a reader must know about groups that a model made."""
        if self.by is None or self.by.model is None:
            return []
        said = [
            f"{self.by.name} is itself predicted. Errors in it shrink real differences between the groups, and the "
            "model's own cue words, or whatever goes with them, are no finding."
        ]
        if self.by.open is not None and (doubtful := self.by.open & self.kept).any():
            said.append(f"The group '{UNDECIDED}' has the {self.size(doubtful)} whose label the model left open.")
        return said

    def methods(self, design: Sequence[str], works: Sequence[str]) -> str:
        """A paragraph for a paper: the data, filters and models, the sentences of the `design`, and `works` to cite."""
        times, path = self.corpus.posts["created_at"][self.kept].dropna(), self.opened.path
        dates = f", dated {times.min():%Y-%m-%d} to {times.max():%Y-%m-%d} (UTC)" if len(times) else ""
        ours = f"author-profiler {version('author-profiler')}"
        said = [
            f"Of {self.size(np.ones_like(self.kept))} in {path.resolve().name if path else 'the input'}, we analysed "
            f"{self.size(self.kept)}{dates}, with {ours}.",
            *([f"We kept posts where {' and '.join(map(str, self.where))}."] if self.where else []),
            *([f"Bad records were skipped: {len(bad):,}."] if (bad := self.opened.skips.records) else []),
            *map(self._model_used, self.variables.models.values()),
            *design,
            *self.notes,
            *self.cautions(),
            f"To cite: {'; '.join([ours, *works])}.",
        ]
        return " ".join(said)

    def _model_used(self, model: Model) -> str:
        if model is not self.variables.model:
            plugin = registry.plugin_of(model.system)
            source = f"the shipped {model.task.name} model ({plugin.origin}"
        elif self._model_file:
            source = f"our model {self._model_file.name} (SHA-256 {file_digest(self._model_file)[:12]}"
        else:
            source = f"our own model (task {model.task.name}"
        whole = ", from each author's whole timeline" if model.task.unit == "author" else ""
        targets = listed((target.name for target in model.task.targets), 9)
        return f"We predicted {targets} with {source}, system {model.system.name}){whole}."
