"""`profiler analyze` and `profiler report`: one analysis, or all of them on one page."""

import logging
from pathlib import Path

from profiler.analyze.overview import authors, overview
from profiler.errors import Unsupported, listed
from profiler.models.archive import shipped_model
from profiler.plugins import registry
from profiler.plugins.declarations import Analysis, Writer
from profiler.plugins.findings import Findings
from profiler.plugins.options import Settings, among, settle
from profiler.read.inputs import InputLike, Opened
from profiler.run.batches import predict
from profiler.run.findings import findings_of
from profiler.run.runner import ready_tasks
from profiler.support.protection import protects_inputs
from profiler.write.page import write_page
from profiler.write.tables import save_run_tables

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
    """Run an analysis. The folder `output`, if given, gets its tables, and `<name>.html` with its charts too."""
    analysis = registry.find(Analysis, name)
    registry.find(Writer, format)
    settled, opened = settle(analysis.options, settings), Opened(input, apart_from=output)
    corpus = opened.corpus if analysis.any_language else opened.corpus.with_post_languages()
    findings = findings_of(analysis, opened, corpus, {}, settled)
    for note in findings.notes:
        logger.info(note)
    if output is not None:
        tables = {f"{name}-{title}": [table] for title, table in findings.tables.items()}
        earlier = [path.stem for path in Path(output).glob(f"{name}-*")]
        write_page(Path(output, f"{name}.html"), _title(opened), {analysis.heading: findings})
        save_run_tables(Path(output), tables, format, [*tables, *earlier])
        logger.info("Wrote %s to %s.", listed([f"{name}.html", *(f"{each}.{format}" for each in tables)], 20), output)
    return findings


@protects_inputs
def report(
    input: InputLike, output: str | Path | None = None, *, settings: Settings | None = None
) -> dict[str, Findings]:
    """An overview, a table of authors and every plugin's analyses by heading, written as one page to `output` if given.

    An analysis that the data cannot support has a note that says why. `settings` are the analyses' options.
    """
    analyses = [analysis for analysis in registry.declared(Analysis) if analysis.in_report]
    settle([option for analysis in analyses for option in analysis.options], settings)
    opened = Opened(input, apart_from=output)
    corpus = opened.corpus.with_post_languages()
    models = [model for model in map(shipped_model, ready_tasks()) if not corpus.lacks(model.system.needs)]
    predictions = predict(corpus, *models)
    sections = {
        "Overview": overview(corpus),
        "Authors": authors(corpus, {m.task: predictions[m.task.name] for m in models}),
    }
    for analysis in analyses:
        given = among(analysis.options, settings)
        try:
            sections[analysis.heading] = findings_of(
                analysis, opened, corpus, predictions, settle(analysis.options, given)
            )
        except Unsupported as lack:
            sections[analysis.heading] = Findings(notes=[str(lack)])
    if output is not None:
        write_page(Path(output), _title(opened), sections)
        logger.info("Wrote %s.", output)
    return sections


def _title(opened: Opened) -> str:
    return f"Profile of {opened.path.resolve().name if opened.path else 'a table of posts'}"
