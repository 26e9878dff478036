"""The paper's ten emotion and sentiment flags for a post (section 4.1.3)."""

import numpy as np

import profiler
from profiler import Array, Documents, Lexicon, Portable, ProfilerError, read_lexicon

# Plutchik's eight, and the sentiments, each with the GoEmotions labels that stand for it when there is no NRC file.
EMOTIONS = {
    "anger": ("anger", "annoyance"),
    "anticipation": ("curiosity", "desire", "excitement", "optimism"),
    "disgust": ("disapproval", "disgust"),
    "fear": ("fear", "nervousness"),
    "joy": ("amusement", "gratitude", "joy", "love", "pride", "relief"),
    "sadness": ("disappointment", "embarrassment", "grief", "remorse", "sadness"),
    "surprise": ("confusion", "realization", "surprise"),
    "trust": ("admiration", "approval", "caring"),
}
SENTIMENTS = {"negative": ("anger", "disgust", "fear", "sadness"), "positive": ("anticipation", "joy", "trust")}
NAMES = [*EMOTIONS, *SENTIMENTS]
FAINT = 0.1  # A probability below this counts as no hit.


class EmotionFlags(Portable, version=1, fields="lexicon model"):
    """From the user's NRC lexicon, or else from a copy of the shipped emotion model."""

    def __init__(self, nrc: str = "") -> None:
        self.lexicon, self.model = None, {}
        if nrc:
            table = read_lexicon(nrc).rename(columns=str.lower)
            if missing := [name for name in NAMES if name not in table]:
                raise ProfilerError(f"{nrc} lacks {', '.join(missing)}. Give the NRC Word-Emotion Association Lexicon.")
            self.lexicon = Lexicon(table[NAMES])
        else:
            (self.model,) = profiler.shipped_model("emotion").parts.values()

    def _scores(self, posts: Documents) -> Array:
        if self.lexicon is not None:
            return self.lexicon.count(posts) ** 2  # Hits times their share of the words, up to a factor for each post.
        chances = self.model["classifier"].predict(self.model["features"].transform(posts.as_own()))
        scores = {name: sum(chances[f"emotions:{each}"] for each in labels) for name, labels in EMOTIONS.items()}
        scores |= {name: sum(scores[each] for each in emotions) for name, emotions in SENTIMENTS.items()}
        found = np.column_stack(list(scores.values()))
        return found * (found >= FAINT)

    def __call__(self, posts: Documents) -> Array:
        """Each emotion above the mean of the post's scores, and the greater sentiment."""
        scores = self._scores(posts)
        emotions, sentiments = np.split(scores, [len(EMOTIONS)], axis=1)
        flags = np.hstack([emotions > scores.mean(axis=1, keepdims=True), sentiments > sentiments[:, ::-1]])
        return flags.astype(np.float32)
