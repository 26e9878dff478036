"""When there is enough evidence for a label: of those given for so much text, four in five are to be right."""

import numpy as np

from profiler import Array, Portable

# With few posts most scores lie near the threshold, so it has to be high. With many, few do.
TYPE_POSTS, TYPE_CHANCES = (1, 4, 20), (0.8, 0.7, 0.5)
TOKENS_KNOTS = np.array([12, 25, 50, 100, 200, 500, 1500])
BAND = 1.6  # A knot's thresholds are learned from documents with up to this factor more or fewer tokens.
RIGHT = 0.8  # Of each label.
# Of both labels together, at each knot. It leaves room for people unlike those in training, who differ most in a post.
RIGHT_OVERALL = 0.87, 0.87, 0.86, 0.85, 0.85, 0.83, 0.82
FEWEST_LABELS = 30
LEAST_LOG_ODDS = 0.1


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
    found = np.array(thresholds)[:, enough[-1]] if len(enough) else np.maximum(np.array(thresholds)[:, 0], usual)
    return max(found[0], LEAST_LOG_ODDS), max(found[1], LEAST_LOG_ODDS)


class GenderThresholds(Portable, version=1, fields="tokens female male"):
    """The log-odds that each label needs, by the amount of text.

    A few posts more often show plainly that a woman wrote them than that a man did. One threshold for both would make
    any group of such authors look mostly female.
    """

    def __init__(self, log_odds: Array, female: Array, tokens: Array) -> None:
        self.tokens = TOKENS_KNOTS
        bands = [(tokens > knot / BAND) & (tokens < knot * BAND) for knot in self.tokens]
        found = [
            _thresholds(log_odds[band], female[band], right) for band, right in zip(bands, RIGHT_OVERALL, strict=True)
        ]
        self.female, self.male = np.array(found).T.copy()

    def margins(self, tokens: Array) -> tuple[Array, Array]:
        """For authors with so many tokens: how far above zero `female` starts, and how far below it `male`."""
        logs, knots = np.log(np.maximum(tokens, 1)), np.log(self.tokens)
        return np.interp(logs, knots, self.female), np.interp(logs, knots, self.male)
