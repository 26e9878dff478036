"""PAN's author profiling editions from 2014 to 2022, and one system for them all."""

from collections.abc import Iterable
from pathlib import Path

import profiler
from profiler import System
from profiler_pan.editions import EDITIONS

BLEND = System(
    "blend",
    f"{__name__}.views:Views",
    f"{__name__}.blend:blend",
    units=("author",),
    kinds=("label", "number"),
    joint=True,
    per_language=True,
    forks=True,
    description="PAN editions' default: linear models on n-grams and statistics, blended by inner cross-validation",
)
PUBLISHED = profiler.Published("pan", Path(__file__).with_name("published.csv"), description="PAN's best results")

SAVED = profiler.SavedClasses(
    __name__,
    {
        "pan.blended": "blend:Blended",
        "pan.views": "views:Views",
    },
)
BASES = (profiler.BuildsOn("affect", "Its word lists"), profiler.BuildsOn("bot-gender", "Its statistics and cues"))


@profiler.hookimpl
def profiler_declare() -> Iterable[profiler.Declaration]:
    return [*EDITIONS, BLEND, PUBLISHED, SAVED, *BASES]
