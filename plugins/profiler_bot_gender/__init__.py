"""Bots and gender, in English and Spanish: the PAN 2019 author profiling task."""

from collections.abc import Iterable
from pathlib import Path

import profiler
from profiler import ByAuthor, Evaluator, FeatureSet, Option, PanFormat, System, Target, Task, accuracy, macro_f1

TYPE = Target("type", ("bot", "human"))
GENDER = Target("gender", ("bot", "female", "male"))
MIN_TOKENS = 10
ENOUGH_POSTS = 25  # So many reposts and nothing else still show whether an account is a bot.
BOT_SHARE = 0.2

TASK = Task(
    "bot-gender",
    "author",
    (TYPE, GENDER),
    evaluator=Evaluator(
        (accuracy("type", "gender"), accuracy("type"), accuracy("gender"), macro_f1("type"), macro_f1("gender")),
        ByAuthor(related=f"{__name__}.accounts:related_authors"),
        by_language=True,
    ),
    default_system="stack",
    min_tokens=MIN_TOKENS,
    enough_posts=ENOUGH_POSTS,
    pan=PanFormat(default=True),
    description="Bot or human, and a human's gender (PAN 2019)",
)

STACK = System(
    "stack",
    f"{__name__}.timelines:Timelines",
    f"{__name__}.stack:Stack",
    task=TASK.name,
    joint=True,
    forks=True,
    model=Path(__file__).with_name("stack.model"),
    record=(
        "On PAN 2019's dev tweets it finds 88% of bots from 100 posts, 61% from 5 and 17% from 1, and calls up to 2.4% "
        "of people bots. On corpora that it never saw, that is up to 9.9% of people. With a post or two, scores stay "
        "near its assumed share of bots. About .85 of its gender labels are right. Gender is a guess at a corpus's "
        "binary label, and not anyone's identity."
    ),
    options=(Option("bot_share", BOT_SHARE, "The share of accounts that tables take for bots before any evidence."),),
    description="The default: timeline statistics, n-grams and word lists, stacked and calibrated",
)
PUERTAS = System(
    "puertas",
    f"{__name__}.puertas:PuertasFeatures",
    f"{__name__}.puertas:classifier",
    task=TASK.name,
    joint=True,
    per_language=True,
    options=(
        Option(
            "classifier",
            "paper",
            "The paper's choice is random forests, but logistic regression for Spanish gender.",
            ("paper", "naive-bayes", "gaussian", "complement", "logistic-regression", "random-forest"),
        ),
        Option("ngrams", True, "Use word n-grams beside the 18 features."),
    ),
    description="Puertas et al. (2019): 18 sociolinguistic features and n-grams",
)
NGRAM_SVM = System(
    "ngram-svm",
    "profiler:HashedNgrams",
    f"{__name__}.two_stage:linear_svms",
    task=TASK.name,
    joint=True,
    per_language=True,
    description="Word and character TF-IDF with linear SVMs",
)
SOCIOLINGUISTIC = System(
    "sociolinguistic",
    f"{__name__}.puertas:Sociolinguistic",
    "profiler:general_estimator",
    units=("author",),
    kinds=("label", "labels", "number"),
    description="A linear model on the 18 features of Puertas et al.",
)
FEATURES = (
    FeatureSet(
        "sociolinguistic", "author", f"{__name__}.puertas:sociolinguistic", description="The 18 of Puertas et al."
    ),
    FeatureSet(
        "timeline", "author", f"{__name__}.statistics:named_statistics", description="Form and repetition of posts"
    ),
)
BOTS = profiler.Analysis(
    "bots", f"{__name__}.distribution:bots", tasks=(TASK.name,), description="The predicted labels in all"
)

SAVED = profiler.SavedClasses(
    __name__,
    {
        "bot-gender.calibrated-stack": "stack:Stack",
        "bot-gender.gender-thresholds": "deciding:GenderThresholds",
        "bot-gender.leanings": "leanings:Leanings",
        "bot-gender.puertas-features": "puertas:PuertasFeatures",
        "bot-gender.relabelled-ngrams": "puertas:RelabelledNgrams",
        "bot-gender.sociolinguistic": "puertas:Sociolinguistic",
        "bot-gender.stack": "first_stack:FirstStack",
        "bot-gender.timelines": "timelines:Timelines",
        "bot-gender.two-stage": "two_stage:TwoStage",
    },
)


@profiler.hookimpl
def profiler_declare() -> Iterable[profiler.Declaration]:
    return [TASK, STACK, PUERTAS, NGRAM_SVM, SOCIOLINGUISTIC, *FEATURES, BOTS, SAVED]
