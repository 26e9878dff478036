"""`profiler analyze` and `profiler report`: one analysis, or all of them on one page."""

import logging
from pathlib import Path

import pandas as pd

from profiler import registry
from profiler.commands.run import ready_tasks
from profiler.contract import Analysis, Writer
from profiler.corpus.corpus import Corpus
from profiler.errors import Unsupported, listed
from profiler.findings import Findings
from profiler.models.archive import shipped_model
from profiler.models.batches import predict
from profiler.options import Settings, among, call, settle
from profiler.pages.overview import authors, overview
from profiler.pages.page import write_page
from profiler.readers.inputs import InputLike, Opened
from profiler.writers.save import save_run_tables

logger = logging.getLogger(__name__)


def _run(
    analysis: Analysis, opened: Opened, corpus: Corpus, predictions: dict[str, pd.DataFrame], settings: Settings
) -> Findings:
    corpus.require(analysis.needs, f"The analysis '{analysis.name}'")
    predictions |= predict(corpus, *(shipped_model(task) for task in analysis.tasks if task not in predictions))
    return call(
        analysis.run, corpus, predictions, **{**settings, "settings": settings, "date_order": opened.input.date_order}
    )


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
    findings = _run(analysis, opened, corpus, {}, settled)
    for note in findings.notes:
        logger.info(note)
    if output is not None:
        tables = {f"{name}-{title}": [table] for title, table in findings.tables.items()}
        earlier = [path.stem for path in Path(output).glob(f"{name}-*")]
        write_page(Path(output, f"{name}.html"), _title(opened), {analysis.heading: findings})
        save_run_tables(Path(output), tables, format, [*tables, *earlier])
        logger.info("Wrote %s to %s.", listed([f"{name}.html", *(f"{each}.{format}" for each in tables)], 20), output)
    return findings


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
            sections[analysis.heading] = _run(analysis, opened, corpus, predictions, settle(analysis.options, given))
        except Unsupported as lack:
            sections[analysis.heading] = Findings(notes=[str(lack)])
    if output is not None:
        write_page(Path(output), _title(opened), sections)
        logger.info("Wrote %s.", output)
    return sections


def _title(opened: Opened) -> str:
    return f"Profile of {opened.path.resolve().name if opened.path else 'a table of posts'}"
