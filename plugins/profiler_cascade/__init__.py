"""How far a post will spread, predicted when it is posted or minutes later, after Daróczy et al. (2015)."""

from collections.abc import Iterable

import profiler
from profiler import Analysis, Daily, Evaluator, Option, System, Target, Task
from profiler_cascade.metrics import METRICS, SIZES, left_out

SIZING = (
    Option("cuts", "10,100", "The most reposts of a low cascade, and of a medium one."),
    Option("sizes", "auto", "Count repost events, or take the platform's counts.", ("auto", "events", "counts")),
    Option("lag", 2.0, "The days after which a platform's count is known, and a cascade is taken to be grown."),
    Option("edges", "virtual", "Join loose parts to the root, or keep its component only.", ("virtual", "component")),
    Option("growth", "curve", "How training extrapolates a young cascade.", ("curve", "linear", "none")),
    Option("graph", True, "Use the follow graph, if there is one."),
    Option("followers", True, "Use follower counts, if there are any."),
)
_END = Option("end", "", "The last day to test.")
_OBSERVE = Option("observe", 0.0, "Predict this many minutes after a post, knowing its reposts until then.")
_LIWC = Option("liwc", "", "Your LIWC dictionary, in place of Empath's categories.")

CASCADE = Task(
    "cascade",
    "post",
    (Target("size", SIZES), Target("reposts", kind="number")),
    evaluator=Evaluator(METRICS, Daily(window=0), remarks=left_out),
    default_system="standing",
    draw=f"{__name__}.sizes:roots",
    min_tokens=0,
    any_language=True,
    general_systems=False,
    options=(*SIZING, _OBSERVE, _END),
    description="How many reposts a post will get, and whether that is low, medium or high",
)
DECLARATIONS = (
    CASCADE,
    System(
        "standing",
        f"{__name__}.features:Standing",
        f"{__name__}.size_distribution:SizeDistribution",
        task=CASCADE.name,
        joint=True,
        options=(Option("window", 0, "Train on only this many of the latest days. With 0, on all."),),
        description="The default: the author's standing, and how the post's form and words move it",
    ),
    System(
        "author-mean",
        f"{__name__}.features:AuthorMean",
        f"{__name__}.size_distribution:AroundAuthorMean",
        task=CASCADE.name,
        joint=True,
        description="The author's past mean, of the logarithm of the size",
    ),
    System(
        "log-linear",
        f"{__name__}.features:Reach",
        f"{__name__}.size_distribution:LogLinear",
        task=CASCADE.name,
        joint=True,
        description="A straight line in the logarithms of the followers, and of the reposts seen with observe",
    ),
    System(
        "daroczy",
        None,
        f"{__name__}.daroczy:Daroczy",
        task=CASCADE.name,
        joint=True,
        options=(
            Option("window", 7, "Train on only this many of the latest days. With 0, on all."),
            Option("classifier", "forest", "The classifier of the size.", ("forest", "logistic", "mlp")),
            Option("regressor", "tree", "What predicts the count.", ("tree", "linear", "mlp", "classes")),
            Option("features", "network,orthographic,modality,terms", "The feature sets, separated by commas."),
            Option("frozen", False, "Keep the network features as they were when the training window began."),
            _LIWC,
        ),
        description="Daróczy et al. (2015): a random forest on network and content features",
    ),
    Analysis(
        "cascades",
        f"{__name__}.cascades:cascades",
        needs=("created_at",),
        any_language=True,
        options=(*SIZING, Option("test_days", 7, "Score the default system on this many of the last days.")),
        description="Cascades' sizes and depths, influence, and how well size can be predicted each day",
    ),
    Analysis(
        "daroczy",
        f"{__name__}.experiments:experiments",
        needs=("created_at",),
        any_language=True,
        in_report=False,
        options=(
            *SIZING,
            Option("start", "", "The first day to test. By default, a week before the last."),
            _END,
            Option("windows", "3,5,7,9,11", "The training windows to try, in days."),
            _LIWC,
        ),
        description="The paper's experiments: ablation, windows, frozen network features, and the most useful features",
    ),
)

SAVED = profiler.SavedClasses(
    __name__,
    {
        "cascade.author-mean": "features:AuthorMean",
        "cascade.content": "content:Content",
        "cascade.daroczy": "daroczy:Daroczy",
        "cascade.log-linear": "size_distribution:LogLinear",
        "cascade.log-linear-features": "features:Reach",
        "cascade.reach": "size_distribution:SizeDistribution",
        "cascade.standing": "features:Standing",
        "cascade.unadjusted": "size_distribution:AroundAuthorMean",
    },
)


@profiler.hookimpl
def profiler_declare() -> Iterable[profiler.Declaration]:
    return [*DECLARATIONS, SAVED]
