"""Prediction. From an input and models to a table for each task, in partitions, on threads, processes or Dask."""
