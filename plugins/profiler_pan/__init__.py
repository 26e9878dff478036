"""PAN's author profiling editions from 2014 to 2022, and one system for them all."""

from collections.abc import Iterable
from pathlib import Path

import profiler
from profiler import System
from profiler_pan.editions import EDITIONS

BLEND = System(
    "blend",
    f"{__name__}.views:Views",
    f"{__name__}.blend:Blend",
    units=("author",),
    kinds=("label", "number"),
    joint=True,
    per_language=True,
    forks=True,
    description="PAN editions' default: linear models on n-grams and statistics, blended by inner cross-validation",
)
PUBLISHED = profiler.Published("pan", Path(__file__).with_name("published.csv"), description="PAN's best results")


@profiler.hookimpl
def profiler_declare() -> Iterable[profiler.Declaration]:
    return [*EDITIONS, BLEND, PUBLISHED]
