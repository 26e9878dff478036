"""Value systems, and who will repost what, after Kakar, Dhaka and Mehrotra (2021)."""

from collections.abc import Iterable
from pathlib import Path

import profiler
from profiler import Analysis, ByAuthor, Evaluator, Extra, Option, System, Target, Task, harmonic_f1, macro_f1

# Schwartz's four higher-order values and hedonism, each with its basic values and with ValueEval's categories.
BASIC_VALUES = {
    "self-transcendence": ("benevolence", "universalism"),
    "self-enhancement": ("achievement", "power"),
    "conservation": ("security", "tradition", "conformity"),
    "openness-to-change": ("self-direction", "stimulation"),
    "hedonism": ("hedonism",),
}
SYSTEMS = tuple(BASIC_VALUES)
CATEGORIES = (
    *("Self-direction: thought", "Self-direction: action", "Stimulation", "Hedonism", "Achievement"),
    *("Power: dominance", "Power: resources", "Face", "Security: personal", "Security: societal", "Tradition"),
    *("Conformity: rules", "Conformity: interpersonal", "Humility", "Benevolence: caring"),
    *("Benevolence: dependability", "Universalism: concern", "Universalism: nature", "Universalism: tolerance"),
    "Universalism: objectivity",
)
PAPERS = Extra("author-profiler[papers]", ("imblearn", "xgboost"))
WORD2VEC = Extra("author-profiler[word2vec]", ("gensim",))
LEXICON = Option("lexicon", "", "Your own lexicon of values, in place of the Personal Values Dictionary.")

VALUES = Task(
    "values",
    "author",
    (Target("value_system", SYSTEMS),),
    default_system="joined",
    min_tokens=3,
    also_per_post=True,
    description="Scores for the five value systems, and the dominant one",
)
VALUEEVAL = Task(
    "valueeval",
    "post",
    (Target("values", CATEGORIES, "labels"),),
    evaluator=Evaluator((harmonic_f1("values"), macro_f1("values")), ByAuthor()),
    default_system="meanings",
    description="Any of ValueEval's 20 value categories",
)
DECLARATIONS = (
    VALUES,
    VALUEEVAL,
    System(
        "value-features",
        lambda: profiler.ShippedScores(VALUEEVAL.name),
        "profiler:general_estimator",
        kinds=("label", "labels", "number"),
        description="A linear model on the scores of the shipped ValueEval model",
    ),
    System(
        "joined",
        None,
        f"{__name__}.value_systems:ValueSystems",
        task=VALUES.name,
        joint=True,
        languages=("en",),
        model=Path(__file__).with_name("values.model"),
        record=(
            "No tweets labelled with values were found, so how often it is right on posts is unknown. A topic can pass "
            "for a value, and the scores are relative to other authors."
        ),
        options=(LEXICON,),
        description="The default: the ValueEval model and the lexicon, against their base rates",
    ),
    System(
        "kakar",
        None,
        f"{__name__}.hit_counter:HitCounter",
        task=VALUES.name,
        joint=True,
        learns=False,
        options=(LEXICON,),
        description="Kakar et al. (2021): the system with the most lexicon hits",
    ),
    System(
        "meanings",
        f"{__name__}.categories:Wording",
        f"{__name__}.categories:Categories",
        task=VALUEEVAL.name,
        joint=True,
        model=Path(__file__).with_name("valueeval.model"),
        record="On ValueEval's dev arguments its F1 is .456, against .287 for the baseline. On posts it is unknown.",
        description="The default: n-grams and word vectors",
    ),
    Analysis(
        "value-profiles",
        f"{__name__}.profiles:value_profiles",
        tasks=(VALUES.name, VALUEEVAL.name),
        description="The authors' value systems, and the values that their posts appeal to",
    ),
    Analysis(
        "value-lexicon",
        f"{__name__}.lexicon_growth:grown_lexicon",
        any_language=True,
        in_report=False,
        options=(
            Option("lexicon", "", "Seed words with their values. By default, the Personal Values Dictionary's."),
            Option("vectors", "ours", "Our English word vectors, `input` to train word2vec on the posts, or a file."),
            Option("neighbours", 5, "The most words that a seed adds."),
            Option("similarity", 0.6, "The least cosine between a seed and a word that it adds."),
        ),
        description="Grow a lexicon of values from seed words",
    ),
)

SAVED = profiler.SavedClasses(
    __name__,
    {
        "values.as-it-is": "retweet.classifiers:GivenProbability",
        "values.boosted": "retweet.first_habits:Boosted",
        "values.categories": "categories:Categories",
        "values.emotion-model": "retweet.kakar:EmotionModel",
        "values.feelings": "retweet.emotions:EmotionFlags",
        "values.fine-tuned": "retweet.classifiers:FineTuned",
        "values.gate": "gate:Gate",
        "values.habits": "retweet.first_habits:FirstHabits",
        "values.hit-counter": "hit_counter:HitCounter",
        "values.interest-model": "retweet.kakar:InterestModel",
        "values.joined": "value_systems:ValueSystems",
        "values.network": "retweet.network:Network",
        "values.paper-classifier": "retweet.classifiers:PaperClassifier",
        "values.past-rate": "retweet.habits:PastRate",
        "values.repost-habits": "retweet.habits:Habits",
        "values.topic-emotion-model": "retweet.kakar:TopicEmotionModel",
        "values.value-model": "retweet.kakar:ValueModel",
        "values.wording": "categories:Wording",
    },
)
BASES = (profiler.BuildsOn("affect", "Its emotion model, for the paper's models of `retweet`"),)


@profiler.hookimpl
def profiler_declare() -> Iterable[profiler.Declaration]:
    from profiler_values import retweet

    return [*DECLARATIONS, *retweet.DECLARATIONS, SAVED, *BASES]
