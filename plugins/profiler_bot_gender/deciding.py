"""When there is enough evidence for a label: of those given for so many posts, four in five are to be right."""

import numpy as np

from profiler import Array, Portable, sigmoid

# With few posts most scores lie near the threshold, so it has to be high. With many, few do.
TYPE_POSTS, TYPE_CHANCES = (1, 4, 20), (0.8, 0.7, 0.5)
RIGHT = 0.8  # Of each label.
# By posts, of both labels together. It leaves room for people unlike those in training, who differ most in a post.
RIGHT_OVERALL = {1: 0.88, 2: 0.86, 3: 0.86, 5: 0.85, 10: 0.85, 20: 0.84, 50: 0.83, 100: 0.82}
BAND = 1.45  # Each pair of thresholds is learned from documents with up to this factor more or fewer posts.
FEWEST_LABELS = 30
LEAST_LOG_ODDS, NEVER = 0.1, 100.0


def chance_of_bot(log_ratio: Array, bot_share: float) -> Array:
    """From the log of the likelihood ratio, where this share of all accounts are bots."""
    return sigmoid(log_ratio + np.log(bot_share / (1 - bot_share)))


def type_is_sure(bot: Array, posts: Array) -> Array:
    """Whether each chance of a bot is far enough from a half, for an author with so many posts."""
    return np.maximum(bot, 1 - bot) >= np.interp(np.log(np.maximum(posts, 1)), np.log(TYPE_POSTS), TYPE_CHANCES)


def _thresholds(log_odds: Array, female: Array, overall: float) -> tuple[float, float]:
    """The widest pair that labels as many women as men of a balanced group, and is right often enough."""
    usual = float(np.log(RIGHT / (1 - RIGHT)))
    if min(female.sum(), (~female).sum()) < FEWEST_LABELS:
        return usual, usual
    weights = 0.5 / np.bincount(female)[female.astype(int)]
    shares = np.linspace(FEWEST_LABELS / len(female), 0.5, 200)
    thresholds, accuracies = [], []
    for towards, right in ((log_odds, female), (-log_odds, ~female)):
        order = np.argsort(-towards, kind="stable")
        labelled = np.cumsum(weights[order])
        thresholds.append(np.interp(shares, labelled, towards[order]))
        accuracies.append(np.interp(shares, labelled, np.cumsum((weights * right)[order])) / shares)
    enough = np.flatnonzero((np.min(accuracies, axis=0) >= RIGHT) & (np.mean(accuracies, axis=0) >= overall))
    if not len(enough):  # Labels are so rare that their accuracy is too noisy to go by, so the scores decide.
        enough = np.flatnonzero(np.min(thresholds, axis=0) >= usual)
    if not len(enough):
        return NEVER, NEVER
    above, below = np.maximum(np.array(thresholds)[:, enough[-1]], LEAST_LOG_ODDS)
    return above, below


class GenderThresholds(Portable, version=1, fields="posts female male"):
    """The log-odds that each label needs, by the number of posts.

    A few posts more often show plainly that a woman wrote them than that a man did. One threshold for both would make
    any group of such authors look mostly female.
    """

    def __init__(self, log_odds: Array, female: Array, posts: Array) -> None:
        found = []
        for knot, right in RIGHT_OVERALL.items():
            band = (posts > knot / BAND) & (posts < knot * BAND)
            found.append(_thresholds(log_odds[band], female[band], right))
        self.posts = np.array(list(RIGHT_OVERALL))
        self.female, self.male = np.array(found).T.copy()

    def margins(self, posts: Array) -> tuple[Array, Array]:
        """For authors with so many posts: how far above zero `female` starts, and how far below it `male`."""
        logs, knots = np.log(np.maximum(posts, 1)), np.log(self.posts)
        return np.interp(logs, knots, self.female), np.interp(logs, knots, self.male)
