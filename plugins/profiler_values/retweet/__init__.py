"""The task `retweet`: will this account repost this post?"""

from dataclasses import replace

from profiler import Evaluator, Extra, Option, System, Target, Task, accuracy, auc, average_precision, of_label
from profiler_values import LEXICON, WORD2VEC
from profiler_values.retweet.periods import Periods

_AT_THRESHOLD = (
    of_label("precision", "retweet", "yes"),
    of_label("recall", "retweet", "yes"),
    of_label("f1", "retweet", "yes"),
    accuracy("retweet", name="accuracy"),
)
_CANDIDATES = ("likely", "reposted", "followed", "paper")
RETWEET = Task(
    "retweet",
    "pair",
    (Target("retweet", ("no", "yes")),),
    evaluator=Evaluator(
        (
            average_precision("retweet", "yes"),
            auc("retweet", "yes"),
            *(replace(metric, interval=False) for metric in _AT_THRESHOLD),
        ),
        Periods(),
    ),
    default_system="habits",
    draw=f"{__name__}.pairs:pairs",
    arrange=f"{__name__}.pairs:by_rank",
    min_tokens=0,
    any_language=True,
    options=(
        Option("candidates", "likely", "Which accounts a post is paired with.", _CANDIDATES),
        Option("min_reposts", -1, "The reposts that a candidate must have made. -1 means 5, but 0 for `likely`."),
        Option("split", "time", "Test on the latest root posts, or as the paper does at random.", ("time", "random")),
        Option("test_share", 0.3, "The share that is tested."),
    ),
    description="Whether an account will repost a post",
)
_LEARNING = (
    Option("classifier", "forest", "The paper's classifiers.", ("forest", "logistic", "boosting", "xgboost")),
    Option("smote", False, "Balance the classes with SMOTE, inside training folds only."),
    Option("tune", 0, "Choose the classifier's settings with this many folds. The paper uses 10."),
)
_NRC = Option("nrc", "", "Your NRC Emotion Lexicon, in place of our emotion model.")


def _paper(name: str, features: str, about: str, *options: Option, extra: Extra | None = None) -> System:
    return System(
        name,
        f"{__name__}.kakar:{features}",
        f"{__name__}.classifiers:PaperClassifier",
        task=RETWEET.name,
        extra=extra,
        options=(*options, *_LEARNING),
        description=f"Kakar et al. (2021): {about}",
    )


DECLARATIONS = (
    RETWEET,
    System(
        "habits",
        f"{__name__}.habits:Habits",
        f"{__name__}.classifiers:FineTuned",
        task=RETWEET.name,
        description="The default: a pretrained network on history, recency, mentions and wording",
    ),
    System(
        "past-rate",
        f"{__name__}.habits:PastRate",
        f"{__name__}.classifiers:GivenProbability",
        task=RETWEET.name,
        description="The share of the author's earlier posts that the account reposted",
    ),
    _paper("kakar-values", "ValueModel", "the post's value system, and the value similarity score", LEXICON),
    _paper("kakar-emotion", "EmotionModel", "the post's emotions and sentiment", _NRC),
    _paper(
        "kakar-topic-emotion",
        "TopicEmotionModel",
        "the account's emotions on the post's topic",
        _NRC,
        Option("topics", 20, "The number of LDA topics."),
    ),
    _paper("kakar-interest", "InterestModel", "word2vec similarity to the account's posts", extra=WORD2VEC),
)
