"""The features of the paper's four models (section 5.2). Each has the link and hashtag features too."""

from typing import Self

import numpy as np
from scipy.sparse import csr_array

from profiler import Array, Documents, Events, Examples, History, Lexicon, Portable, Stream, view
from profiler_values.hit_counter import HitCounter
from profiler_values.retweet.emotions import EmotionFlags
from profiler_values.retweet.interests import cosine, familiar, hashtags, links, of_posts, profile
from profiler_values.word2vec import train_word2vec

WORD_BITS = 17
COMMON, RARE = 0.02, 3  # LDA leaves out the words in over this share of posts, and in fewer than this number.


def _with_conventional(history: History, *columns: Array) -> Array:
    conventional = [familiar(history, describe) > 0 for describe in (links, hashtags)]
    return np.column_stack([*columns, *conventional]).astype(np.float32)


class ValueModel(Portable, version=1, fields="counter"):
    """The post's value system, and the share of the account's posts and reposts that have it."""

    def __init__(self, lexicon: str = "") -> None:
        self.counter = HitCounter(lexicon)

    def systems(self, posts: Documents) -> Array:
        """A post's dominant system as 1, shared between tied ones."""
        hits = np.nan_to_num(self.counter.hits(posts, posts.column("lang")))
        dominant = (hits == hits.max(axis=1, keepdims=True)) & (hits > 0)
        return (dominant / dominant.sum(axis=1, keepdims=True).clip(1)).astype(np.float32)

    def columns(self, history: History) -> Array:
        """The features without the conventional ones."""
        systems, past = profile(history, self.systems)
        return np.column_stack([systems, (systems * past.total()).sum(axis=1) / past.count().clip(1)])

    def transform(self, examples: Examples) -> Array:
        """A row for each pair."""
        history = examples.history
        return _with_conventional(history, self.columns(history))


class EmotionModel(Portable, version=1, fields="feelings"):
    """The post's ten flags."""

    def __init__(self, nrc: str = "") -> None:
        self.feelings = EmotionFlags(nrc)

    def transform(self, examples: Examples) -> Array:
        """A row for each pair."""
        history = examples.history
        return _with_conventional(history, history.stream.shared(of_posts, self.feelings)[history.rows])


def _word_counts(posts: Documents) -> csr_array:
    return view(posts, "words").count(bits=WORD_BITS).matrix()


class TopicEmotionModel(Portable, version=1, fields="feelings words_ topic_of_word_"):
    """P(emotion | topic) in the account's profile, for the post's topic and each of the post's emotions."""

    def __init__(self, nrc: str = "", topics: int = 20) -> None:
        self.feelings, self.topics = EmotionFlags(nrc), max(topics, 1)

    def fit(self, examples: Examples, y: object = None) -> Self:
        """Fit LDA to the root posts up to the end of training."""
        from sklearn.decomposition import LatentDirichletAllocation

        history = examples.history
        rows = history.so_far()
        counts = history.stream.shared(of_posts, _word_counts)[rows[~history.stream.is_repost[rows]]]
        posts = np.bincount(counts.indices, minlength=counts.shape[1])
        chosen = (posts >= RARE) & (posts <= max(COMMON * counts.shape[0], 50))
        self.words_ = np.flatnonzero(chosen) if chosen.any() else np.arange(1)
        lda = LatentDirichletAllocation(
            self.topics, learning_method="online", batch_size=2048, max_iter=3, random_state=0
        )
        weights = lda.fit(counts[:, self.words_]).components_
        self.topic_of_word_ = (weights / weights.sum(axis=0)).T.astype(np.float32)
        return self

    def _events(self, stream: Stream) -> tuple[Array, Events]:
        topics = (stream.shared(of_posts, _word_counts)[:, self.words_] @ self.topic_of_word_).argmax(axis=1)
        return topics, Events(
            stream.pairs(stream.authors, topics), stream.times, stream.shared(of_posts, self.feelings)
        )

    def transform(self, examples: Examples) -> Array:
        """A row for each pair."""
        history, stream = examples.history, examples.history.stream
        topics, events = stream.shared(self._events)
        past = history.before(events, stream.pairs(history.accounts, topics[history.rows]))
        felt = stream.shared(of_posts, self.feelings)[history.rows]
        return _with_conventional(history, felt * past.total() / past.count().clip(1)[:, None])


class InterestModel(Portable, version=1, fields="vectors_"):
    """The cosine between the post's word2vec vector and that of the account's posts and reposts."""

    def fit(self, examples: Examples, y: object = None) -> Self:
        """Fit word2vec to the root posts up to the end of training."""
        posts = examples.history.stream.posts.take(examples.history.so_far())
        self.vectors_ = Lexicon(train_word2vec(posts["text"][~posts["is_repost"]]))
        return self

    def transform(self, examples: Examples) -> Array:
        """A row for each pair."""
        history = examples.history
        vectors, past = profile(history, self.vectors_.count)
        return _with_conventional(history, cosine(vectors, past.total()))
