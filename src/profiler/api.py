"""One short function for each command. Each imports what it needs, so that none waits for another's libraries."""

from __future__ import annotations

import json
import logging
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from profiler.errors import ProfilerError
from profiler.plugins import registry
from profiler.plugins.declarations import Analysis
from profiler.plugins.findings import Findings
from profiler.plugins.options import Settings, settle
from profiler.support.files import write_text
from profiler.support.protection import protects_inputs

if TYPE_CHECKING:
    import pandas as pd

    from profiler.corpus.corpus import Corpus
    from profiler.corpus.targets import Unit
    from profiler.evaluate.given_runs import RunLike
    from profiler.evaluate.rankings import Leaderboard
    from profiler.evaluate.results import Result
    from profiler.evaluate.run_scores import Validation
    from profiler.evaluate.scores import Scores
    from profiler.models.labelled import Names
    from profiler.models.model import Model
    from profiler.read.inputs import InputLike
    from profiler.run.conversion import Conversion

logger = logging.getLogger(__name__)


@protects_inputs
def run(
    input: InputLike,
    output: str | Path | None = None,
    *,
    task: Names = None,
    system: str = "default",
    model: str | Path | Model | None = None,
    per: Unit | None = None,
    format: str | None = None,
    explain: bool = False,
    decide: bool = False,
    carry: Names = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    keep: bool = True,
    settings: Settings | None = None,
) -> dict[str, pd.DataFrame]:
    """Predict for an input, and write the run to the folder `output` if that is given.

    With neither `task` nor `model`, PAN input gets PAN's default task, and a dump every task whose shipped model suits
    it. The result has a table for each task: the unit's keys, each target, `reason`, and `target:label` scores.
    With `per="author"`, a task on posts gives a summary of each author's own posts instead. `system` names another of
    the task's systems that is shipped trained, or needs no training. A label with too little evidence is null
    and keeps its scores, unless you `decide`. `carry` names columns of the input to copy.

    For a DataFrame or a sequence of texts, a table about posts has its index and a row for each of its rows. A column
    whose name the frame has too is called `profiler_NAME`, so that `frame.join(table)` works.

    `scheduler` is the address of a Dask cluster to run on. Without `keep` the result is empty, so that a run may be
    larger than memory.

    >>> profiler.run("examples/pan")["bot-gender"]["gender"].tolist()
    ['bot', 'female', 'male', 'bot', 'female']
    >>> len(profiler.run(["What a lovely day", "I miss you so much"], task="affect")["affect"])
    2
    """
    from dataclasses import replace

    from profiler.models.labelled import names_of
    from profiler.run.frames import Request
    from profiler.run.runner import job_for, predicting
    from profiler.write.tables import TableFolder

    if isinstance(input, str) and not os.path.exists(input):  # noqa: PTH110 (takes any text)
        call = f'profiler.run([{json.dumps(input[:60], ensure_ascii=False)}], task="affect")'
        raise ProfilerError(f"{input[:200]} does not exist. Check the path, or if it is a text, give a list: {call}")
    request = Request(input, output, names_of(carry), aligned=keep and per != "author")
    opened = request.opened
    job = job_for(opened, names_of(task), system, model, per, explain, settings)
    only_xml = list(job.models) == [job.pan] and not explain and not carry
    folder = TableFolder(output, format or (None if only_xml else "jsonl"), opened.path)
    folder.check(each.task.name for each in job.models)
    job = replace(
        job, decide=decide, carry=request.carried, only_xml=only_xml and output is not None and format is None
    )
    with predicting(opened, job, folder.path, jobs, scheduler) as tables:
        for each, parts in tables.items():
            folder.save_predictions(each.task, request.for_file(parts), per)
        folder.clear_predictions(each.task for each in job.models if each not in tables)
        return {each.task.name: request.for_caller(parts, each.task) for each, parts in tables.items() if keep}


def predict(
    corpus: Corpus, *models: Model, explain: bool = False, decide: bool = False, jobs: int | None = None
) -> dict[str, pd.DataFrame]:
    """Run models on a corpus, on `jobs` threads, and give each one's table of predictions by the name of its task.

    >>> corpus = profiler.read("examples/pan")
    >>> profiler.predict(corpus, profiler.shipped_model("bot-gender"))["bot-gender"]["type"].tolist()
    ['bot', 'human', 'human', 'bot', 'human']
    """
    from profiler.corpus.own_targets import with_own_types
    from profiler.run.prediction import predict

    tables = predict(corpus, *models, explain=explain, decide=decide, jobs=jobs)
    return {each.task.name: with_own_types(tables[each.task.name], each.task.targets) for each in models}


@protects_inputs
def train(
    input: InputLike,
    output: str | Path | None = None,
    *,
    task: str | None = None,
    system: str = "default",
    truth: str | Path | None = None,
    target: Names = None,
    unit: Unit | None = None,
    settings: Settings | None = None,
) -> Model:
    """Fit a system to a task, or to the input's own `target` columns, and save it to `output` if that is given.

    `truth` is the name of the truth files in PAN input. `settings` are the task's and the system's options.

    >>> profiler.train("examples/pan", task="bot-gender", system="baseline").task.name
    'bot-gender'
    """
    from profiler.models.labelled import choose_task, open_labelled
    from profiler.models.training import train_system

    opened = open_labelled(input, task, target, output)
    chosen = choose_task(opened, task, target, unit)
    model = train_system(opened, chosen, registry.find_system(chosen, system), truth, settings)
    if output is not None:
        model.save(output)
    return model


@protects_inputs
def evaluate(
    run: RunLike,
    truth: InputLike,
    output: str | Path | None = None,
    *,
    task: str | None = None,
    truth_name: str | None = None,
    target: Names = None,
    unit: Unit | None = None,
    errors: bool = False,
    settings: Settings | None = None,
) -> Scores:
    """Score a run's folder or its tables, and write `evaluation.prototext` to the folder `output` if that is given.

    `truth` is a PAN truth file, a folder with such files called `truth_name`, or a dump with label columns. An example
    without a prediction counts as wrong. With `errors`, the scores and `errors.csv` list the wrong ones.

    >>> _ = profiler.run("examples/pan", "out/pan")
    >>> profiler.evaluate("out/pan", "examples/pan")["accuracy"]
    1.0
    """
    from profiler.evaluate.given_runs import opened_run
    from profiler.evaluate.mistakes import ERRORS
    from profiler.evaluate.run_scores import PROTOTEXT, score_run, without_run
    from profiler.evaluate.run_tasks import task_of
    from profiler.models.labelled import choose_task, open_labelled
    from profiler.write.tables import save_table

    path, files = opened_run(run)
    found = None if target else task_of(path, files, task, settings)
    opened = without_run(open_labelled(truth, found, target), path, files)
    chosen = found or choose_task(opened, task, target, unit)
    scores = score_run(path, files, opened, chosen, truth_name, settle(chosen.options, settings), errors)
    if output is not None:
        write_text(Path(output, PROTOTEXT), scores.to_prototext())
        if scores.errors is not None:
            save_table(scores.errors, Path(output, ERRORS))
    return scores


def validate(
    run: RunLike, input: InputLike, *, task: str | None = None, settings: Settings | None = None
) -> Validation:
    """Check a run against the input that it was made from, for what the official evaluators miss or crash on.

    >>> _ = profiler.run("examples/pan", "out/pan")
    >>> profiler.validate("out/pan", "examples/pan")
    Validation(task='bot-gender', examples=5, problems=())
    """
    from profiler.evaluate.given_runs import opened_run
    from profiler.evaluate.run_scores import validate_run, without_run
    from profiler.evaluate.run_tasks import task_names, task_of
    from profiler.read.inputs import Opened

    path, files = opened_run(run)
    opened = without_run(Opened(input), path, files)
    names = [] if task or opened.pan_files else task_names(path, files)
    tasks = [task_of(path, files, name, settings) for name in names] or [task_of(path, files, task, settings)]
    return validate_run(path, files, opened, tasks, settings)


@protects_inputs
def compare(
    input: InputLike,
    output: str | Path | None = None,
    *,
    task: str | None = None,
    system: Names = None,
    truth: str | Path | None = None,
    test: InputLike | None = None,
    test_truth: str | Path | None = None,
    test_from: str | None = None,
    target: Names = None,
    unit: Unit | None = None,
    runs: Mapping[str, RunLike] | None = None,
    dataset: str | None = None,
    official: bool = False,
    settings: Settings | None = None,
    scheduler: str | None = None,
    jobs: int | None = None,
    intervals: bool = True,
    resume: bool = False,
    errors: bool = False,
) -> list[Result]:
    """Train and score systems on the same folds, best first. By default, every system that suits the task.

    The folds are the task's own, unless there is a `test` input, PAN truth files called `test_truth` in this one, or a
    date to `test_from`. Results go to `output/<task>/<dataset>/<system>/` if that is given. With a Dask
    `scheduler`, a system's folds run on its workers. Otherwise `jobs` folds run at once, each in a process.

    `runs` are folders of finished predictions by name, to score on the test set. With no test set and no system, the
    input is the test set. `official` says that it is the task's official one. With `resume`, a system whose saved
    result is up to date is left out. If one of several systems fails, the rest run before `SomeFailed` is raised.
    With `errors`, each result's scores list those with their texts, as does `errors.csv` in its folder.

    >>> (result,) = profiler.compare("examples/pan", system="baseline")
    >>> result.system, result.scores.metrics.index[0]
    ('baseline', 'accuracy')
    """
    from profiler.evaluate.comparison import Comparison, in_own_types, run_comparison
    from profiler.models.labelled import choose_task, names_of, open_labelled

    wanted = Comparison(
        names_of(system), runs, truth, test, test_truth, test_from, dataset, official, settings, intervals, errors
    )
    opened = open_labelled(input, task, target, output)
    chosen = choose_task(opened, task, target, unit)
    results = run_comparison(opened, chosen, wanted, output, scheduler, resume, jobs)
    return [in_own_types(each, chosen) for each in results]


@protects_inputs
def compare_suite(
    suite: str | Path,
    output: str | Path,
    *,
    data: str | Path | None = None,
    scheduler: str | None = None,
    jobs: int | None = None,
) -> list[Result]:
    """Run a suite file's comparisons into `output`, and give the results that were not there already.

    Paths in the file are from the folder `data`, or else from its own. Whatever fails, the rest still runs before
    `SomeFailed` is raised.

    >>> with open("suite.toml", "w") as file:
    ...     print('[[compare]]\\ninput = "examples/pan"\\nsystems = ["baseline"]', file=file)
    >>> [result.system for result in profiler.compare_suite("suite.toml", "out/suite")]
    ['baseline']
    """
    from profiler.evaluate.suites import Suite, run_suite
    from profiler.support.settings_file import read_settings

    entries = read_settings(Path(suite), Suite).compare
    return run_suite(entries, Path(data or Path(suite).parent), output, scheduler, jobs)


@protects_inputs
def leaderboard(results: Result | str | Path | Iterable[Any], output: str | Path | None = None) -> Leaderboard:
    """Rank what `compare` returned or saved in folders, and write the board to `output` as .html, .md, .csv or .tex.

    >>> _ = profiler.compare("examples/pan", "out/ranked", system="baseline")
    >>> profiler.leaderboard("out/ranked", "out/board.md").rankings[0].metric
    'accuracy'
    """
    from profiler.evaluate.board_files import write_board
    from profiler.evaluate.rankings import rank

    board = rank(results)
    if output is not None:
        write_board(board, Path(output))
    return board


@protects_inputs
def features(
    input: InputLike,
    output: str | Path | None = None,
    *,
    per: Unit = "author",
    carry: Names = None,
    keep: bool = True,
    settings: Settings | None = None,
) -> pd.DataFrame:
    """Named features with a row for each author or post, saved to `output` if that is given.

    The setting `features` chooses among the installed feature sets. `carry`, and a frame's rows, are as in `run`.
    Without `keep` the result is empty, so that a dump may be larger than memory.

    >>> len(profiler.features("examples/pan", settings={"features": "sociolinguistic"}))
    5
    """
    from pandas import DataFrame

    from profiler.models.labelled import names_of
    from profiler.run.feature_tables import chosen_sets, describing
    from profiler.run.frames import Request
    from profiler.write.tables import save_table, writer_for

    if output is not None:
        writer_for(Path(output))
    sets, settled = chosen_sets(per, settings)
    request = Request(
        input, output, names_of(carry), keep and per == "post", not all(each.any_language for each in sets)
    )
    with describing(request, per, sets, settled, output) as parts:
        if output is not None:
            save_table(request.for_file(parts), Path(output))
        return request.for_caller(parts if keep else [DataFrame()])


@protects_inputs
def inspect(
    model: str | Path | Model,
    input: InputLike | None = None,
    output: str | Path | None = None,
    *,
    truth: str | Path | None = None,
) -> Findings:
    """Say what a model is and, with data, give its strongest words, its calibration, its errors and suspect labels.

    `model` is a `Model`, its file, or a task with a shipped one. The folder `output`, if given, gets
    `inspect-<table>.csv` for each table, and `inspect.html`. `truth` is the name of the truth files in PAN input.

    >>> profiler.inspect("affect").tables["model"]["property"].tolist()[:3]
    ['task', 'system', 'data']
    """
    from profiler.analyze.inspection import inspection, save_inspection
    from profiler.models.labelled import open_labelled
    from profiler.run.choice import model_named
    from profiler.write.tables import TableFolder

    loaded = model_named(model)
    opened = None if input is None else open_labelled(input, loaded.task, None, output)
    folder = TableFolder(output, "csv", opened.path if opened else None)
    findings = inspection(loaded, opened, truth)
    save_inspection(folder, findings, f"A model of {loaded.task.name}")
    return findings


@protects_inputs
def convert(input: InputLike, output: str | Path | None = None, *, keep: bool = True) -> Conversion:
    """Read any input into the posts table, and save that to `output` if it is given.

    Without `keep`, the result's `posts` has only their authors, times, languages and flags, so that a dump may be
    larger than memory.

    >>> profiler.convert("examples/pan").formats
    {'pan-xml': 5}
    """
    from profiler.read.inputs import Opened
    from profiler.run.conversion import converted
    from profiler.write.tables import writer_for

    if output is not None:
        writer_for(Path(output))
    return converted(Opened(input, apart_from=output), output, keep)


@protects_inputs
def analyze(
    name: str,
    input: InputLike,
    output: str | Path | None = None,
    *,
    by: str | None = None,
    where: Names = None,
    model: str | Path | Model | None = None,
    format: str = "csv",
    settings: Settings | None = None,
) -> Findings:
    """Run an analysis, and give its tables, charts and notes.

    The folder `output`, if given, gets `<name>-<table>.<format>` for each table, and `<name>.html` with the charts too.

    `where` keeps the posts that meet conditions such as `type=human`, and `by` names what to group them by. Both take
    the input's columns, and the targets of the shipped models or of your own `model`. So do the studies `trend`,
    `contrast` and `prevalence`, in their settings.

    >>> list(profiler.analyze("moods", "examples/tweets.csv").tables)[:2]
    ['usage', 'times_of_day']
    >>> found = profiler.analyze("prevalence", "examples/tweets.csv", by="type", settings={"measure": "affect"})
    >>> found.tables["shares"]["group"].unique().tolist()
    ['bot', 'human', 'undecided']
    """
    from profiler.analyze.analyses import analyze_study, page_title, save_findings
    from profiler.analyze.study import Study
    from profiler.write.tables import TableFolder

    analysis = registry.find(Analysis, name)
    settled = settle(analysis.options, settings)
    study = Study(input, output, by, where, model, settled)
    folder = TableFolder(output, format, study.opened.path)
    study.select(f"the analysis '{name}'", analysis.needs)
    findings = analyze_study(analysis, study, settled)
    save_findings(folder, analysis, findings, page_title(study.opened))
    return findings


@protects_inputs
def report(
    input: InputLike,
    output: str | Path | None = None,
    *,
    by: str | None = None,
    where: Names = None,
    model: str | Path | Model | None = None,
    share: bool = False,
    settings: Settings | None = None,
) -> dict[str, Findings]:
    """An overview, the authors, a trend and every plugin's analyses by heading, as one page in `output` if given.

    An analysis that the data cannot support has a note that says why. `settings` are the analyses' options. `by`,
    `where` and `model` are as for `analyze`, and `by` adds a contrast. With `share` it holds only aggregates.

    >>> list(profiler.report("examples/tweets.csv"))[:2]
    ['Overview', 'Authors']
    """
    from profiler.analyze.analyses import page_title
    from profiler.analyze.report import Report, report_options
    from profiler.analyze.study import Study
    from profiler.write.page import write_page

    analyses = [analysis for analysis in registry.declared(Analysis) if analysis.in_report]
    settle(report_options(analyses), settings)
    study = Study(input, output, by, where, model, settings or {})
    study.select("a report")
    sections = Report(study, settings or {}, share).sections(analyses)
    if output is not None:
        write_page(Path(output), "Profile of posts, in aggregate" if share else page_title(study.opened), sections)
        logger.info("Wrote %s.", output)
    return sections
