"""Save an analysis's findings, and gather all of them for a report."""

import logging

from profiler.analyze.overview import authors, overview
from profiler.errors import Unsupported, listed
from profiler.models.archive import shipped_model
from profiler.plugins.declarations import Analysis
from profiler.plugins.findings import Findings
from profiler.plugins.options import Settings, among, settle
from profiler.read.inputs import Opened
from profiler.run.choice import ready_tasks
from profiler.run.findings import findings_of
from profiler.run.prediction import predict
from profiler.support.protection import check_writable
from profiler.write.page import write_page
from profiler.write.tables import TableFolder

logger = logging.getLogger(__name__)


def save_findings(folder: TableFolder, analysis: Analysis, findings: Findings, title: str) -> None:
    """Log an analysis's notes, and write its tables and its page."""
    for note in findings.notes:
        logger.info(note)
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


def page_title(opened: Opened) -> str:
    """The title of a page about an input."""
    return f"Profile of {opened.path.resolve().name if opened.path else 'a table of posts'}"
