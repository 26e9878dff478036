"""What the core itself declares, through the same hook as any plugin: formats, general systems and studies."""

from collections.abc import Iterable

from profiler.analyze.studies import STUDIES
from profiler.models.saved_classes import SAVED
from profiler.plugins.declarations import Declaration, FeatureSet, Option, System, Writer, hookimpl
from profiler.read.formats import generic, networks, twitter

BASELINE = System(
    "baseline",
    None,
    "profiler.learn.per_target:Constant",
    units=("author", "post", "pair"),
    kinds=("label", "labels", "number"),
    description="The commonest label, or the mean",
)
LINEAR = System(
    "linear",
    "profiler.models.general:general_features",
    "profiler.models.general:general_estimator",
    kinds=("label", "labels", "number"),
    options=(
        Option("plus", "", "Other systems whose features to add, separated by commas."),
        Option("characters", True, "Read posts' characters and respell them too. Words alone predict faster."),
        Option("decision", "auto", "Favour your own rare labels, or always say the likeliest.", ("auto", "likeliest")),
    ),
    description="Hashed word and character n-grams with a tuned, calibrated linear model",
)
NGRAM_SVM = System(
    "ngram-svm",
    "profiler.models.general:AllNgrams",
    "profiler.models.general:plain_svm",
    units=("author",),
    kinds=("label", "labels", "number"),
    per_language=True,
    description="Word and character TF-IDF with linear SVMs",
)
FEATURE_SETS = (
    FeatureSet(
        "lexicon",
        None,
        "profiler.run.feature_sets:lexicon_shares",
        usual=False,
        any_language=True,
        options=(Option("lexicon", "", "Your LIWC, NRC or own dictionary."),),
        description="Each category of a dictionary, as a percentage of the words",
    ),
    FeatureSet(
        "scores",
        None,
        "profiler.run.feature_sets:model_scores",
        usual=False,
        options=(Option("tasks", "", "The tasks to score, separated by commas. By default, all that can."),),
        description="The scores of the shipped models",
    ),
)
WRITERS = (
    Writer("jsonl", "profiler.write.jsonl:write_jsonl", in_parts=True, description="JSON Lines"),
    Writer("csv", "profiler.write.csv_file:write_csv", in_parts=True, description="CSV, with formulas shielded"),
    Writer("parquet", "profiler.write.parquet:write_parquet", in_parts=True, description="Parquet"),
    Writer("xlsx", "profiler.write.xlsx:write_xlsx", in_parts=True, description="An Excel workbook, with ids as text"),
)


@hookimpl
def profiler_declare() -> Iterable[Declaration]:
    return [
        SAVED,
        BASELINE,
        LINEAR,
        NGRAM_SVM,
        *FEATURE_SETS,
        *STUDIES,
        generic.POSTS_TABLE,
        *networks.READERS,
        generic.ACCOUNTS,
        *twitter.READERS,
        generic.TABLE,
        *WRITERS,
    ]
