"""The evaluator of a task that a user declared in a file, which gives its metrics by name."""

from profiler.evaluate import metrics, shared_metrics
from profiler.evaluate.splits import ByAuthor
from profiler.plugins.declarations import Evaluator, Metric, Task
from profiler.plugins.task_files import parsed, scored_by

_OF_TARGET = {
    "macro_f1": metrics.macro_f1,
    "harmonic_f1": metrics.harmonic_f1,
    "matthews": shared_metrics.matthews,
    "rmse": metrics.rmse,
    "mae": metrics.mae,
    "pearson": metrics.pearson,
}
_OF_LABEL = {"auc": metrics.auc, "average_precision": metrics.average_precision}


def _named(name: str, targets: list[str], label: str) -> list[Metric]:
    """The metric for each target. Where there are several, their mean comes first."""
    if name == "verification":
        return list(shared_metrics.verification(targets[0], label))
    if name in _OF_LABEL:
        return [_OF_LABEL[name](targets[0], label)]
    each = [metrics.accuracy(target) if name == "accuracy" else _OF_TARGET[name](target) for target in targets]
    return each if len(each) == 1 else [shared_metrics.mean_metric(name, each), *each]


def declared_evaluator(task: Task) -> Evaluator:
    """The metrics that a task's file names, in its order, with folds by author."""
    label, names = task.pan.probability if task.pan else "", dict.fromkeys(parsed(task.declaration).metrics)
    found = tuple(metric for name in names for metric in _named(name, scored_by(task, name), label))
    return Evaluator(found, ByAuthor(), by_language=not task.any_language)
