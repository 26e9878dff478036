"""Run an analysis on a study and save its findings."""

import logging
from dataclasses import replace

from profiler.analyze.groups import for_each_group
from profiler.analyze.studies import STUDIES
from profiler.analyze.study import Study
from profiler.corpus.corpus import Corpus
from profiler.errors import listed
from profiler.plugins.declarations import Analysis
from profiler.plugins.findings import Findings
from profiler.plugins.options import Settings
from profiler.read.inputs import Opened
from profiler.run.batches import Tables
from profiler.run.findings import findings_of
from profiler.run.prediction import predict
from profiler.support.ledger import is_own_output
from profiler.support.protection import check_writable
from profiler.write.page import write_page
from profiler.write.tables import TableFolder

logger = logging.getLogger(__name__)


def _of_groups(analysis: Analysis, study: Study, corpus: Corpus, predictions: Tables, settings: Settings) -> Findings:
    """Predictions that it needs are made on the whole corpus, and added to `predictions`."""
    corpus.require(analysis.needs, f"The analysis '{analysis.name}'")
    if models := [study.variables.model_for(task) for task in analysis.tasks if task not in predictions]:
        predictions |= predict(corpus, *models)

    def find(part: Corpus, tables: Tables) -> Findings:
        return findings_of(analysis, study.opened, part, tables, settings)

    return for_each_group(find, study, corpus, predictions)


def _with_notes(findings: Findings, study: Study) -> Findings:
    return replace(findings, notes=[*study.notes, *study.cautions(), *findings.notes])


def analyze_study(analysis: Analysis, study: Study, settings: Settings) -> Findings:
    """What an analysis finds. Our studies deal with the groups themselves, and any other is run on each."""
    corpus = study.corpus if analysis.any_language else study.corpus.with_post_languages()
    if analysis in STUDIES:
        findings = findings_of(analysis, study.opened, corpus, {}, settings, study=study)
    else:
        findings = _with_notes(_of_groups(analysis, study, corpus, {}, settings), study)
    if (own := study.variables.model) and own.task.name not in (*study.variables.models, *analysis.tasks):
        targets = listed(target.name for target in own.task.targets)
        logger.warning("Your model was not used. Name its %s as the measure, or in --by or --where.", targets)
    return findings


def save_findings(folder: TableFolder, analysis: Analysis, findings: Findings, title: str) -> None:
    """Log an analysis's notes, and write its tables and its page. A sheet that somebody has edited stays."""
    for note in findings.notes:
        logger.info(note)
    if folder.path is None:
        return
    page = folder.path / f"{analysis.name}.html"
    tables = {f"{analysis.name}-{name}": [table] for name, table in findings.tables.items()}
    for sheet in (folder.path / f"{analysis.name}-{name}.{folder.format}" for name in findings.sheets):
        if sheet.exists() and not is_own_output(sheet):
            logger.warning("%s was edited, so it stays as it is. For a new one, give another folder.", sheet)
            del tables[sheet.stem]
    check_writable(page)
    folder.save(f"analyze {analysis.name}", tables)
    write_page(page, title, {analysis.heading: findings})
    logger.info(
        "Wrote %s to %s.", listed([page.name, *(f"{name}.{folder.format}" for name in tables)], 20), folder.path
    )


def page_title(opened: Opened) -> str:
    """The title of a page about an input."""
    return f"Profile of {opened.path.resolve().name if opened.path else 'a table of posts'}"
