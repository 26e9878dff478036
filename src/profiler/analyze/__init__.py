"""Analyses, studies and the report. From a corpus and its predictions to tables, charts and one page.

`variables` are the input's columns and the models' targets, and a `study` filters and groups posts by them. `trend`
and `prevalence` take their `estimates` from those, and `contrast` runs a `regression` on `terms` and other features.
A `report` gathers an `overview`, the `authors`, the studies and the plugins' analyses, perhaps for `sharing`.
"""
