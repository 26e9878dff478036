"""The core's own classes that model files hold. Importing this loads no numerical library."""

from profiler.plugins.declarations import SavedClasses

SAVED = SavedClasses(
    "profiler",
    {
        "all-ngrams": "models.general:AllNgrams",
        "constant": "learn.per_target:Constant",
        "focused-svm": "learn.tuned:FocusedSvm",
        "frozen": "learn.frozen:Frozen",
        "hashed-ngrams": "learn.ngrams:HashedNgrams",
        "lexicon": "text.lexicon:Lexicon",
        "linear": "learn.linear:Linear",
        "per-target": "learn.per_target:PerTarget",
        "predictor": "learn.predictor:Predictor",
        "scaler": "learn.scaling:Scaler",
        "shipped-scores": "models.shipped_scores:ShippedScores",
        "side-by-side": "models.general:SideBySide",
        "trees": "learn.trees:Trees",
    },
)
