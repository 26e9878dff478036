"""PAN's shared tasks from 2013 to 2026, and their default systems."""

from collections.abc import Iterable
from pathlib import Path

import profiler
from profiler import Option, System
from profiler_pan.editions import EDITIONS
from profiler_pan.json_tasks import JSON_TASKS

BLEND = System(
    "blend",
    f"{__name__}.views:Views",
    f"{__name__}.blend:Blend",
    units=("author",),
    kinds=("label", "labels", "number"),
    joint=True,
    per_language=True,
    pools_own_languages=True,
    forks=True,
    options=(
        Option("decision", "auto", "Favour your own rare labels, or always say the likeliest.", ("auto", "likeliest")),
    ),
    description="The default for authors: linear models on n-grams, habits, topics and similar authors, blended",
)
FEW_SHOT = System(
    "few-shot",
    f"{__name__}.few_shot:FewShotFeatures",
    f"{__name__}.few_shot:ridge_classifier",
    task="pan23",
    description="Ridge regression on n-grams, word vectors, statistics and activity, with fixed weights",
)
DOCUMENTS = System(
    "documents",
    f"{__name__}.documents:style_features",
    f"{__name__}.documents:tempered_svm",
    task="voight-kampff",
    description="A calibrated linear SVM on the words, characters and punctuation of long texts",
)
PUBLISHED = profiler.Published("pan", Path(__file__).with_name("published.csv"), description="PAN's best results")

SAVED = profiler.SavedClasses(
    __name__,
    {
        "pan.author-views": "views:Views",
        "pan.blended": "blend:Blended",
        "pan.blends": "blend:Blend",
        "pan.each-against-rest": "members:EachAgainstRest",
        "pan.few-shot": "few_shot:FewShotFeatures",
        "pan.ngrams-with-mentions": "views:NgramsWithMentions",
        "pan.tempered": "documents:Tempered",
        "pan.views": "first_views:FirstViews",
    },
)
BASES = (
    profiler.BuildsOn("affect", "Its word lists and its model"),
    profiler.BuildsOn("bot-gender", "Its statistics and cues"),
)


@profiler.hookimpl
def profiler_declare() -> Iterable[profiler.Declaration]:
    return [*EDITIONS, *JSON_TASKS, BLEND, FEW_SHOT, DOCUMENTS, PUBLISHED, SAVED, *BASES]
