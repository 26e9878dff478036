"""The declarations of the core's own studies. Importing this loads no numerical library."""

from profiler.plugins.declarations import Analysis, Option

_MEASURE = Option("measure", "", "A column of the input, or a model's target.")
_CODED = Option("coded", "", "The sample of `prevalence`, with your codes filled in.")
_ZONE = Option("zone", "UTC", "The time zone of periods, and of dates in conditions, such as Europe/Madrid.")


def _study(name: str, description: str, *options: Option, needs: tuple[str, ...] = ()) -> Analysis:
    run = f"profiler.analyze.{name}:{name}"
    return Analysis(
        name, run, needs=needs, any_language=True, in_report=False, options=(*options, _ZONE), description=description
    )


STUDIES = (
    _study(
        "trend",
        "A measure over time for each group, with intervals",
        _MEASURE,
        Option("every", "week", "The period.", ("day", "week", "month")),
        Option("marks", "", "Dates to mark, as 2022-02-24 or 2022-02-24=CAPTION, separated by commas."),
        _CODED,
        needs=("created_at",),
    ),
    _study(
        "contrast",
        "The words and other features that set groups apart, or go with a number",
        Option(
            "features",
            "words,phrases,hashtags,emoji",
            "Any of these, mentions, feature sets, columns and models' targets, separated by commas.",
        ),
        Option("covariates", "", "Columns or targets to adjust for, separated by commas."),
        Option("min_authors", 0, "The fewest authors who must use a term. With 0, a fifth of them, from 3 to 10."),
        Option("lexicon", "", "Your LIWC, NRC or own dictionary, whose categories are added to the features."),
    ),
    _study(
        "prevalence",
        "Each label's share, corrected by a sample that you code",
        _MEASURE,
        Option("sample", 200, "How many posts or authors to draw for coding."),
        Option("seed", 0, "The seed of that draw."),
        _CODED,
        Option("weigh", "posts", "What gets equal weight in a measure of posts.", ("posts", "authors")),
    ),
)
