"""Assemble a report: the overview, the authors, the studies, and a section for each plugin's analysis."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from itertools import islice

import pandas as pd
import pyarrow as pa

from profiler.analyze.authors import authors
from profiler.analyze.charts import shares_chart
from profiler.analyze.groups import for_each_group, part_of
from profiler.analyze.measures import MOST_LABELS, Measure
from profiler.analyze.overview import Estimated, left_out, overview
from profiler.analyze.sharing import NOTES, WITHHELD, disguise, names_anything, only_aggregates, with_common_reasons
from profiler.analyze.studies import STUDIES
from profiler.analyze.study import EVERYONE, Study
from profiler.analyze.trend import FEWEST
from profiler.corpus.corpus import Corpus
from profiler.corpus.targets import Target
from profiler.errors import Unsupported
from profiler.models.model import Model
from profiler.plugins import registry
from profiler.plugins.declarations import Analysis, Option, Task
from profiler.plugins.findings import Findings
from profiler.plugins.options import Settings, among, settle
from profiler.run.batches import Tables
from profiler.run.choice import ready_tasks
from profiler.run.findings import findings_of
from profiler.run.prediction import predict

TREND, CONTRAST = (next(each for each in STUDIES if each.name == name) for name in ("trend", "contrast"))
MOST_TRENDS, MOST_CHARTED_LABELS = 4, 5
_ANOTHER = f"Up to {MOST_TRENDS} labels are drawn. For another trend, give --set measure=NAME."


def _options(study: Analysis) -> list[Option]:
    """Those that a report takes. Its `lexicon` is that of the moods."""
    return [option for option in study.options if option.name != "lexicon"]


def report_options(analyses: Sequence[Analysis]) -> list[Option]:
    """The options of a report with these analyses."""
    return [*_options(TREND), *_options(CONTRAST), *(option for each in analyses for option in each.options)]


class Report:
    """A study's sections, which share one run of each model. To `share`, they hold only aggregates."""

    def __init__(self, study: Study, settings: Settings, share: bool) -> None:
        self.study, self.settings, self.share = study, settings, share
        self.corpus, own = study.corpus.with_post_languages(), study.variables.model
        ready = map(study.variables.model_for, ready_tasks())
        models = [model for model in ready if not self.corpus.lacks(model.system.needs)]
        models.sort(key=lambda model: model.task.unit)  # Those about authors come first.
        self.models = [own, *models] if own and own not in models else models
        self.predictions = predict(self.corpus, *self.models, compact=True)
        if share:
            disguise(study)
            self.predictions = {task: with_common_reasons(table) for task, table in self.predictions.items()}
        for model in self.models:
            study.variables.adopt(model, self.predictions[model.task.name])

    def sections(self, analyses: Sequence[Analysis]) -> dict[str, Findings]:
        """Each section by its heading. One that the data cannot support has a note that says why."""
        study, estimated = self.study, self._estimates()
        kept, predictions = self.corpus, self.predictions
        if not study.kept.all():
            kept, predictions = part_of(kept, predictions, study.kept)
        sections: dict[str, Findings] = {"Overview": overview(study, kept.posts, self.models, estimated, predictions)}
        if not self.share:
            sections["Authors"] = authors(study, self.corpus, self.models, self.predictions)
        if study.by:
            sections["Groups"] = self._groups(estimated)
        for analysis in [*[CONTRAST] * bool(study.by), TREND, *analyses]:
            pa.default_memory_pool().release_unused()  # What the last section freed, so that peaks do not add up.
            try:
                if analysis is TREND:
                    sections[analysis.heading] = self._trend(estimated)
                else:
                    sections[analysis.heading] = self._contrast() if analysis is CONTRAST else self._found(analysis)
            except Unsupported as lack:
                sections[analysis.heading] = Findings(notes=[str(lack)])
        return sections

    def _branch(self) -> Study:
        """A copy of the study, for a section to leave out what it must. It names only the models that it uses."""
        branch = copy(self.study)
        branch.notes, branch.variables = list(branch.notes), copy(branch.variables)
        branch.variables.models = dict(branch.variables.models)
        return branch

    def _may_name(self, model: Model | None, labels: Sequence[str]) -> bool:
        """Whether these labels may be on the page. The user's own could be anything."""
        theirs = model is None or model is self.study.variables.model
        return not (self.share and theirs and names_anything(self.corpus, labels))

    def _estimates(self) -> Estimated:
        """Each target's shares or mean as `prevalence` gives them, for everyone and then for each group."""
        found, own = {}, self.study.variables.model
        taken = [target.name for target in own.task.targets] if own else []  # As in a study, their model comes first.
        for model in (each for each in self.models if each.task.unit != "pair"):
            for target in (each for each in model.task.targets if model is own or each.name not in taken):
                study, name = self._branch(), f"{model.task.name}.{target.name}"
                scored = study.variables[name].values[study.kept].notna().any()
                if scored and len(target.labels) <= MOST_LABELS and self._may_name(model, target.labels):
                    measure = Measure(study, name, "")
                    cells = [pd.Series(EVERYONE, self.corpus.posts.index, "category")]
                    cells += [study.groups()] if study.by else []
                    tables = [measure.table(each.to_frame("group"), by_author=False) for each in cells]
                    found[model.task.name, target] = pd.concat(tables, ignore_index=True)
        return found

    def _groups(self, estimated: Estimated) -> Findings:
        """The groups' sizes, and a chart of their estimates for each target with few labels."""
        groups, by = self.study.groups().rename("group"), self.study.by
        sizes = pd.Series(self.corpus.post_authors).groupby(groups, observed=True).agg(posts="size", authors="nunique")
        charts = {
            f"{target.name.replace('_', ' ').capitalize()}, by {by.name}": shares_chart(_of_groups(rows, target), False)
            for (_, target), rows in estimated.items()
            if by and target.name != by.name and len(target.labels) <= MOST_CHARTED_LABELS
        }
        notes = ["The overview's table of estimates has every label for each group.", *self.study.cautions()]
        return Findings({"groups": sizes.reset_index().astype({"group": "str"})}, charts, notes)

    def _study(self, analysis: Analysis, study: Study, **usual: str) -> Findings:
        settings = settle(analysis.options, usual | dict(among(_options(analysis), self.settings)))
        return findings_of(analysis, study.opened, self.corpus, {}, settings, study=study)

    def _contrast(self) -> Findings:
        if self.share:
            raise Unsupported("The words that set the groups apart could identify someone, so they are left out.")
        return self._study(CONTRAST, self._branch())

    def _trend(self, estimated: Estimated) -> Findings:
        """Of the `measure` that is set, or else of the first label of posts."""
        self.corpus.require(TREND.needs, "A trend")
        study, times = self._branch(), self.corpus.posts["created_at"][self.study.kept]
        units = {model.task.name: model.task.unit for model in self.models}
        usual = (f"{task}.{each.name}" for task, each in estimated if units[task] == "post" and each.kind == "label")
        measure = str(self.settings.get("measure") or next(usual, ""))
        if not measure or times.dt.floor("D").nunique() < 2:
            raise Unsupported("A trend needs scored posts on two days or more.")
        variable = study.variables[measure]
        if not self._may_name(variable.model, variable.labels):
            raise Unsupported(WITHHELD)
        days = (times.max() - times.min()).days
        found = self._study(
            TREND, study, measure=measure, every="day" if days < 45 else "week" if days < 730 else "month"
        )
        if found.tables["series"]["thin"].all() and not among(TREND.options, self.settings):
            raise Unsupported(
                f"No period has scored posts by {FEWEST} authors. For a trend anyway, give --set every=week."
            )
        labels = (title for title in found.charts if not title.startswith("Volume of") and ": neutral" not in title)
        charts = {title: found.charts[title] for title in islice(labels, MOST_TRENDS)}
        if self.share:
            coded = bool(self.settings.get("coded"))  # Then the notes name that file.
            return only_aggregates(
                replace(found, charts=charts, aggregates=["series", *charts, *[NOTES] * (not coded)])
            )
        return replace(found, charts=charts, notes=[*found.notes, _ANOTHER])

    def _found(self, analysis: Analysis) -> Findings:
        """A plugin's findings for each group, with how many posts or authors its models left out."""
        self.corpus.require(analysis.needs, f"The analysis '{analysis.name}'")
        settings = settle(analysis.options, among(analysis.options, self.settings))
        if models := [self.study.variables.model_for(task) for task in analysis.tasks if task not in self.predictions]:
            self.predictions |= predict(self.corpus, *models, compact=True)

        def find(part: Corpus, tables: Tables) -> Findings:
            missing = left_out((registry.find(Task, name) for name in analysis.tasks), tables)
            try:
                found = findings_of(analysis, self.study.opened, part, tables, settings)
            except Unsupported as lack:
                cause = "This input cannot support this analysis." if self.share else str(lack)
                raise Unsupported(" ".join([cause, *missing])) from None
            found = only_aggregates(found) if self.share else found
            return replace(found, notes=[*found.notes, *missing])

        return for_each_group(find, self.study, self.corpus, self.predictions)


def _of_groups(rows: pd.DataFrame, target: Target) -> pd.DataFrame:
    """Without the rows for everyone, which come first."""
    return rows.iloc[len(target.labels) or 1 :]
