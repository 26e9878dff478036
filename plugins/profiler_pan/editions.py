"""PAN's author profiling editions in XML, as data. Next year's is one more entry. 2019 is the task `bot-gender`."""

from profiler import ByAuthor, Evaluator, Metric, Option, PanFormat, Target, Task, accuracy, macro_f1, rmse
from profiler_pan.formulas import NO_AGE, average_2017, joint_accuracy, mean_rmse, ranking_2015, scored_accuracy

GENDER = Target("gender", ("female", "male"))
AGE = Target("age_group", ("18-24", "25-34", "35-49", "50-64", "65-xx", NO_AGE))
AGE_2015 = Target("age_group", ("18-24", "25-34", "35-49", "50-xx", NO_AGE))
TRAITS = ("extroverted", "stable", "agreeable", "conscientious", "open")
VARIETIES = (
    *("australia", "canada", "great britain", "ireland", "new zealand", "united states"),
    *("argentina", "chile", "colombia", "mexico", "peru", "spain", "venezuela"),
    *("brazil", "portugal", "egypt", "gulf", "levantine", "maghrebi"),
)
FOLDS = (Option("folds", 5, "The folds of cross-validation."), Option("repeats", 1, "How often it is repeated."))
_GENRES = ("twitter", "blog", "socialmedia", "reviews")
_SPELLINGS = (("F", "female"), ("M", "male"), ("XX", NO_AGE), ("xxx", NO_AGE))
_AGE_AND_GENDER = (joint_accuracy("gender", "age_group"), accuracy("gender"), scored_accuracy("age_group"))
_TYPE = (accuracy("type", name="accuracy"), macro_f1("type"))


def edition(year: int, about: str, targets: tuple[Target, ...], metrics: tuple[Metric, ...], layout: PanFormat) -> Task:
    """`targets` are in the order of the truth file's columns, and the first of `metrics` is the official ranking."""
    return Task(
        f"pan{year % 100}",
        "author",
        targets,
        evaluator=Evaluator(metrics, ByAuthor(), by_language=True),
        default_system="blend",
        enough_posts=1,
        pan=layout,
        options=FOLDS,
        description=f"{about} (PAN {year})",
    )


EDITIONS = (
    edition(
        2013,
        "Gender and age in conversations",
        (GENDER, Target("age_group", ("10s", "20s", "30s"))),
        _AGE_AND_GENDER,
        PanFormat(flat=True, spare_columns=1, in_names=("age_group", "gender")),
    ),
    edition(
        2014,
        "Gender and age",
        (GENDER, AGE),
        _AGE_AND_GENDER,
        PanFormat(flat=True, spellings=_SPELLINGS, genres=_GENRES),
    ),
    edition(
        2015,
        "Gender, age and five traits",
        (GENDER, AGE_2015, *(Target(trait, kind="number") for trait in TRAITS)),
        (ranking_2015(TRAITS), *_AGE_AND_GENDER, mean_rmse(TRAITS), *map(rmse, TRAITS)),
        PanFormat(flat=True, spellings=_SPELLINGS, genres=("twitter",)),
    ),
    edition(
        2016,
        "Gender and age across genres",
        (GENDER, AGE),
        _AGE_AND_GENDER,
        PanFormat(flat=True, spellings=_SPELLINGS, genres=_GENRES),
    ),
    edition(
        2017,
        "Gender and language variety",
        (GENDER, Target("variety", VARIETIES)),
        (joint_accuracy("gender", "variety"), accuracy("gender"), accuracy("variety"), average_2017()),
        PanFormat(),
    ),
    edition(
        2018,
        "Gender, from text alone",
        (GENDER,),
        (accuracy("gender", name="accuracy"),),
        PanFormat(attributes=(("gender", "gender_comb"), ("gender", "gender_txt"))),
    ),
    edition(2020, "Spreaders of fake news", (Target("type", ("0", "1")),), _TYPE, PanFormat()),
    edition(2021, "Spreaders of hate speech", (Target("type", ("0", "1")),), _TYPE, PanFormat()),
    edition(2022, "Ironic authors", (Target("type", ("I", "NI")),), _TYPE, PanFormat()),
)
