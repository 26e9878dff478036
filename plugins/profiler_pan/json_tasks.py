"""PAN's tasks whose files are JSON: celebrities, influencers, oppositional thinking and Voight-Kampff."""

from dataclasses import replace

import profiler
from profiler import ByAuthor, Evaluator, Metric, Option, PanFormat, Target, Task, accuracy, harmonic_f1, macro_f1
from profiler_pan.editions import FOLDS
from profiler_pan.formulas import birthyear_f1, c_rank

OCCUPATIONS = ("sports", "performer", "creator", "politics", "manager", "science", "professional", "religious")
INFLUENCER_LABELS = {
    1: ("no influencer", "nano", "micro", "macro", "mega"),
    2: ("technical information", "price update", "trading matters", "gaming", "other"),
    3: ("subjective opinion", "financial information", "advertising", "announcement"),
}
_SUBTASK = Option("subtask", 1, "An influencer's reach (1), interest (2) or intent (3).", ("1", "2", "3"))


def _on_texts(name: str, target: Target, metrics: tuple[Metric, ...], layout: PanFormat) -> Task:
    """No language is identified, since a record's neighbours may have no say in its answer."""
    evaluator = Evaluator(metrics, ByAuthor())
    return Task(name, "post", (target,), evaluator=evaluator, any_language=True, pan=layout, options=FOLDS)


def celebrities(year: int, about: str, feeds: str, *traits: Target) -> Task:
    """The task of these traits and `birthyear`, from the file `feeds`."""
    each = (*(harmonic_f1(trait.name) for trait in traits), birthyear_f1())
    return Task(
        f"celebrity{year % 100}",
        "author",
        (*traits, Target("birthyear", kind="number")),
        evaluator=Evaluator((c_rank(each), *each), ByAuthor()),
        default_system="blend",
        enough_posts=1,
        any_language=True,
        pan=PanFormat(shape="lines", input=f"{feeds}*", truth="*labels*", output="labels.ndjson", decimals=0),
        options=FOLDS,
        description=f"{about} (PAN {year})",
    )


def influencers(subtask: int = 1) -> Task:
    """One of the three subtasks of PAN 2023."""
    layout = PanFormat(
        spellings=(("null", "no influencer"),),
        shape="lines",
        truth="*truth*",
        id="twitter user id",
        text="texts.text",
        output=f"subtask{subtask}.json",
        confidence="probability",
    )
    return Task(
        "pan23",
        "author",
        (Target("class", INFLUENCER_LABELS[subtask]),),
        evaluator=Evaluator((macro_f1("class"), accuracy("class")), ByAuthor()),
        default_system="few-shot",
        enough_posts=1,
        any_language=True,
        pan=layout,
        variant=influencers,
        options=(_SUBTASK, *FOLDS),
        description="Cryptocurrency influencers, from few examples (PAN 2023)",
    )


_CATEGORY = Target("category", ("CONSPIRACY", "CRITICAL"))
_EACH_F1 = [replace(profiler.of_label("f1", "category", each), name=f"{each.lower()}_f1") for each in _CATEGORY.labels]
OPPOSITIONAL = replace(
    _on_texts(
        "oppositional",
        _CATEGORY,
        (profiler.matthews("category"), macro_f1("category"), *_EACH_F1),
        PanFormat(shape="array", output="*.json"),
    ),
    description="Conspiracy or critical thinking (PAN 2024, task 1)",
)
VOIGHT_KAMPFF = replace(
    _on_texts(
        "voight-kampff",
        Target("label", ("0", "1")),
        profiler.verification("label", "1"),
        # With calibrated scores, this band gains up to .002 from a mean of .87 on. A wider one loses there.
        PanFormat(shape="lines", output="*.jsonl", probability="1", leave_open=0.1),
    ),
    default_system="documents",
    description="Whether a machine (1) or a person (0) wrote a text (PAN 2025 and 2026)",
)
JSON_TASKS = (
    celebrities(
        2019,
        "Celebrities, from their own posts",
        "feeds",
        Target("gender", ("male", "female", "nonbinary")),
        Target("occupation", OCCUPATIONS),
        Target("fame", ("rising", "star", "superstar")),
    ),
    celebrities(
        2020,
        "Celebrities, from their followers' posts",
        "follower-feeds",
        Target("gender", ("male", "female")),
        Target("occupation", OCCUPATIONS[:4]),
    ),
    influencers(),
    OPPOSITIONAL,
    VOIGHT_KAMPFF,
)
