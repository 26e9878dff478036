"""Prediction: from an input and models to a table for each task.

`choice` picks the models. `plan` cuts the input into partitions of whole authors. `prediction` hands each partition to
one of the `executors` (threads, processes or Dask) and joins the results. Within a partition, `batches` share tokens.
"""
