"""`profiler analyze` and `profiler report`: one analysis, or all of them on one page."""

import logging
from pathlib import Path

from profiler.analyze.overview import authors, overview
from profiler.errors import Unsupported, listed
from profiler.models.archive import shipped_model
from profiler.plugins import registry
from profiler.plugins.declarations import Analysis
from profiler.plugins.findings import Findings
from profiler.plugins.options import Settings, among, settle
from profiler.read.inputs import InputLike, Opened
from profiler.run.choice import ready_tasks
from profiler.run.findings import findings_of
from profiler.run.prediction import predict
from profiler.support.protection import check_writable, protects_inputs
from profiler.write.page import write_page
from profiler.write.tables import TableFolder

logger = logging.getLogger(__name__)


@protects_inputs
def analyze(
    name: str,
    input: InputLike,
    output: str | Path | None = None,
    *,
    format: str = "csv",
    settings: Settings | None = None,
) -> Findings:
    """Run an analysis, and give its tables, charts and notes.

    The folder `output`, if given, gets `<name>-<table>.<format>` for each table, and `<name>.html` with the charts too.

    >>> list(profiler.analyze("moods", "examples/tweets.csv").tables)[:2]
    ['usage', 'times_of_day']
    """
    analysis, opened = registry.find(Analysis, name), Opened(input, apart_from=output)
    settled, folder = settle(analysis.options, settings), TableFolder(output, format, opened.path)
    opened.check_authors(f"the analysis '{name}'")
    corpus = opened.corpus if analysis.any_language else opened.corpus.with_post_languages()
    findings = findings_of(analysis, opened, corpus, {}, settled)
    for note in findings.notes:
        logger.info(note)
    save_findings(folder, analysis, findings, _title(opened))
    return findings


def save_findings(folder: TableFolder, analysis: Analysis, findings: Findings, title: str) -> None:
    """Write an analysis's tables, and its page."""
    if folder.path is None:
        return
    page = folder.path / f"{analysis.name}.html"
    tables = {f"{analysis.name}-{name}": [table] for name, table in findings.tables.items()}
    check_writable(page)
    folder.save(f"analyze {analysis.name}", tables)
    write_page(page, title, {analysis.heading: findings})
    logger.info(
        "Wrote %s to %s.", listed([page.name, *(f"{name}.{folder.format}" for name in tables)], 20), folder.path
    )


@protects_inputs
def report(
    input: InputLike, output: str | Path | None = None, *, settings: Settings | None = None
) -> dict[str, Findings]:
    """An overview, a table of authors and every plugin's analyses by heading, written as one page to `output` if given.

    An analysis that the data cannot support has a note that says why. `settings` are the analyses' options.

    >>> list(profiler.report("examples/tweets.csv"))[:2]
    ['Overview', 'Authors']
    """
    analyses = [analysis for analysis in registry.declared(Analysis) if analysis.in_report]
    settle([option for analysis in analyses for option in analysis.options], settings)
    opened = Opened(input, apart_from=output)
    opened.check_authors("a report")
    sections = report_sections(opened, analyses, settings)
    if output is not None:
        write_page(Path(output), _title(opened), sections)
        logger.info("Wrote %s.", output)
    return sections


def report_sections(opened: Opened, analyses: list[Analysis], settings: Settings | None) -> dict[str, Findings]:
    """The overview, the table of authors and each analysis's findings, by heading. They share their predictions."""
    corpus = opened.corpus.with_post_languages()
    models = [model for model in map(shipped_model, ready_tasks()) if not corpus.lacks(model.system.needs)]
    predictions = predict(corpus, *models)
    by_task = {model.task: predictions[model.task.name] for model in models}
    sections = {"Overview": overview(corpus), "Authors": authors(corpus, by_task)}
    for analysis in analyses:
        settled = settle(analysis.options, among(analysis.options, settings))
        try:
            sections[analysis.heading] = findings_of(analysis, opened, corpus, predictions, settled)
        except Unsupported as lack:
            sections[analysis.heading] = Findings(notes=[str(lack)])
    return sections


def _title(opened: Opened) -> str:
    return f"Profile of {opened.path.resolve().name if opened.path else 'a table of posts'}"
