"""The general system `linear`: n-grams, and a linear model that tunes and calibrates itself, for any text task."""

from profiler.contract import Target, Task
from profiler.learn.ngrams import HashedNgrams, Ngrams
from profiler.learn.tuned import TunedClassifier, TunedRegressor

AUTHOR_BLOCKS = (
    Ngrams("words", 1, 2, 0.55),
    Ngrams("characters", 5, 5, 0.7),
    Ngrams("mentions", weight=0.25),
    Ngrams("hashtags", weight=0.2),
    Ngrams("words", weight=0.3, reposts=True),
)
POST_BLOCKS = (Ngrams("words", 1, 2, 0.65), Ngrams("characters", 2, 5, 0.75))


def general_features(task: Task) -> HashedNgrams:
    """Word and character n-grams. For an author, also whom they mention, their hashtags and what they repost."""
    return HashedNgrams(AUTHOR_BLOCKS, bits=19) if task.unit == "author" else HashedNgrams(POST_BLOCKS, bits=18)


def general_estimator(target: Target) -> TunedClassifier | TunedRegressor:
    """The estimator for this kind of target."""
    return TunedRegressor() if target.kind == "number" else TunedClassifier(for_f1=target.kind == "labels")
