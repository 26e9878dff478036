"""Analyses and the report. From a corpus and its predictions to tables, charts and one page."""
