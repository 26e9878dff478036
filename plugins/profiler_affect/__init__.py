"""Sentiment, affects and emotions in English and Spanish posts, and moods after De Choudhury and Counts (2012)."""

from collections.abc import Iterable
from pathlib import Path

import profiler
from profiler import (
    Analysis,
    ByAuthor,
    Evaluator,
    FeatureSet,
    Option,
    System,
    Target,
    Task,
    accuracy,
    macro_f1,
    pearson,
    rmse,
)

# The eleven of PANAS-X (Watson and Clark 1994).
AFFECTS = (
    *("joviality", "sadness", "hostility", "fear", "guilt", "surprise"),
    *("self-assurance", "attentiveness", "shyness", "fatigue", "serenity"),
)
NEUTRAL = "neutral"
# GoEmotions' (Demszky et al. 2020).
EMOTIONS = (
    *("admiration", "amusement", "anger", "annoyance", "approval", "caring", "confusion", "curiosity", "desire"),
    *("disappointment", "disapproval", "disgust", "embarrassment", "excitement", "fear", "gratitude", "grief", "joy"),
    *("love", "nervousness", "optimism", "pride", "realization", "relief", "remorse", "sadness", "surprise", NEUTRAL),
)

_LEXICON = Option("lexicon", "", "Your own mood lexicon, in place of ours.")
_ZONE = Option("zone", "UTC", "The time zone of local time, such as Europe/Madrid.")

SENTIMENT = Task(
    "sentiment",
    "post",
    (Target("sentiment", ("negative", NEUTRAL, "positive")),),
    evaluator=Evaluator((macro_f1("sentiment"), accuracy("sentiment")), ByAuthor()),
    default_system="distilled",
    description="Negative, neutral or positive",
)
AFFECT = Task(
    "affect",
    "post",
    (Target("affect", (*AFFECTS, NEUTRAL)),),
    evaluator=Evaluator((macro_f1("affect"), accuracy("affect")), ByAuthor(folds=3)),
    default_system="distilled",
    weak_labels=f"{__name__}.mood_tags:tagged_posts",
    options=(_LEXICON,),
    description="One of the 11 PANAS-X affects, or neutral",
)
CIRCUMPLEX = Task(
    "circumplex",
    "post",
    (Target("valence", kind="number"), Target("activation", kind="number")),
    evaluator=Evaluator((pearson("valence"), pearson("activation"), rmse("valence"), rmse("activation")), ByAuthor()),
    default_system="distilled",
    description="Valence and activation, from 1 to 5 (EmoBank)",
)
EMOTION = Task(
    "emotion",
    "post",
    (Target("emotions", EMOTIONS, "labels"),),
    evaluator=Evaluator((macro_f1("emotions"),), ByAuthor()),
    default_system="distilled",
    description="Any of GoEmotions' 28 emotions",
)
TASKS = (SENTIMENT, AFFECT, CIRCUMPLEX, EMOTION)


_RECORDS = {
    "sentiment": "Its macro F1 is .723 on crowd-rated short texts, and .695 and .679 on model-labelled English and "
    "Spanish tweets. Sarcasm is taken at its word.",
    "affect": "On EmoEvent's crowd-labelled tweets its mean F1 is .447 in English and .467 in Spanish. Rarer affects "
    "are found mostly when a post names them. It is no diagnosis.",
    "circumplex": "On EmoBank's English dev sentences, r is .675 for valence and .519 for activation. Spanish is "
    "unchecked.",
    "emotion": "On GoEmotions' English Reddit comments its macro F1 is .518. Spanish is unchecked.",
}


def _distilled(task: Task) -> System:
    return System(
        "distilled",
        f"{__name__}.distilled:NetworkFeatures",
        f"{__name__}.distilled:Head",
        task=task.name,
        joint=True,
        model=Path(__file__).with_name(f"{task.name}.model"),
        record=_RECORDS[task.name],
        description="The default: a small network over words, taught by a multilingual encoder",
    )


def _cued(task: Task, features: str, classifier: str) -> System:
    return System(
        "cued",
        f"{__name__}.{features}",
        f"{__name__}.{classifier}",
        task=task.name,
        joint=True,
        description="N-grams and English word lists, with negation and emoji",
    )


SYSTEMS = (
    System(
        "affect-features",
        lambda: profiler.ShippedScores(EMOTION.name),
        "profiler:general_estimator",
        kinds=("label", "labels", "number"),
        description="A linear model on the scores of the shipped emotion model",
    ),
    *map(_distilled, TASKS),
    _cued(AFFECT, "features:CuedNgrams", "affects:Affects"),
    _cued(CIRCUMPLEX, "circumplex:EmotionalFeatures", "circumplex:Circumplex"),
    _cued(EMOTION, "features:CuedNgrams", "emotions:Emotions"),
    System(
        "de-choudhury",
        f"{__name__}.de_choudhury:FrequentNgrams",
        f"{__name__}.de_choudhury:maximum_entropy",
        task=AFFECT.name,
        description="De Choudhury and Counts (2012): unigrams and bigrams with maximum entropy",
    ),
    System(
        "lexicon",
        None,
        f"{__name__}.mood_counter:MoodCounter",
        task=AFFECT.name,
        joint=True,
        languages=("en",),
        learns=False,
        description="The affect with the most mood words, untrained",
    ),
)
ANALYSES = (
    Analysis(
        "affects",
        f"{__name__}.distribution:affects",
        tasks=tuple(task.name for task in TASKS),
        description="The predicted sentiment, affects and emotions, in all and over time",
    ),
    Analysis(
        "moods",
        f"{__name__}.moods:moods",
        options=(
            Option("match", "auto", "What counts as a use of a mood.", ("auto", "hashtags", "words")),
            _LEXICON,
            Option("norms", "", "ANEW, Warriner or NRC VAD norms, in place of the lexicon's valence and activation."),
            _ZONE,
        ),
        description="Mood words on the circumplex: usage, times, entropy and activity",
    ),
    Analysis(
        "change",
        f"{__name__}.change:change",
        needs=("created_at",),
        options=(
            Option("events", "", "A table of author and date."),
            Option(
                "phrases", "", "Or phrases that announce the event, separated by |. All of a phrase's words must occur."
            ),
            Option(
                "gender", "any", "Keep only authors that bot-gender predicts so.", ("any", "human", "female", "male")
            ),
            Option("days", 150, "The longest window on each side."),
            Option("gap", 0, "Days left out on each side of the event."),
            Option("min_posts", 5, "The fewest posts that an author needs in each window."),
            Option("polarity", "", "A LIWC or NRC lexicon of positive and negative words, in place of VADER's."),
            _ZONE,
        ),
        description="How a group's posts differ before and after an event",
    ),
)
FEATURES = FeatureSet("affect-words", "post", f"{__name__}.features:named_cues", description="Counts of affect words")

SAVED = profiler.SavedClasses(
    __name__,
    {
        "affect.affects": "affects:Affects",
        "affect.circumplex": "circumplex:Circumplex",
        "affect.cued-ngrams": "features:CuedNgrams",
        "affect.cues": "features:Cues",
        "affect.emotional-features": "circumplex:EmotionalFeatures",
        "affect.emotions": "emotions:Emotions",
        "affect.frequent-ngrams": "de_choudhury:FrequentNgrams",
        "affect.head": "distilled:Head",
        "affect.mood-counter": "mood_counter:MoodCounter",
        "affect.negation": "negation:Negation",
        "affect.network": "network:Network",
        "affect.network-features": "distilled:NetworkFeatures",
        "affect.weights": "weights:Weights",
    },
)
BASES = (profiler.BuildsOn("bot-gender", "Its model, for the option gender of `change`"),)


@profiler.hookimpl
def profiler_declare() -> Iterable[profiler.Declaration]:
    return [*TASKS, *SYSTEMS, *ANALYSES, FEATURES, SAVED, *BASES]
