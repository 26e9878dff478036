"""Write docs/api.md from the signatures and docstrings. A test fails when the page is stale."""

import dataclasses
import enum
import inspect

import profiler

# Each public name is on one shelf, under the reader who needs it.
SHELVES = {
    "Using profiler": {
        "Commands": "run train evaluate validate compare compare_suite leaderboard features convert analyze report "
        "inspect build_submission check_submission",
        "For scikit-learn": "Classifier Regressor Features",
        "Inputs and models": "read Input Corpus load_model shipped_model Model predict plugins load_plugin",
        "Results": "Scores Result Leaderboard Ranking Findings Validation Conversion Rehearsal Plugin",
        "Errors": "ProfilerError Unsupported SomeFailed",
    },
    "Writing a plugin": {
        "Starting and checking": "new_plugin check_plugin hookimpl",
        "Declarations": "Declaration Task Target System Option Extra FeatureSet Analysis Reader Fields Writer "
        "PanFormat Published SavedClasses BuildsOn",
        "What a plugin is given": "Examples Documents Source Portable",
        "Scoring a task": "Evaluator Metric accuracy macro_f1 harmonic_f1 of_label auc average_precision pearson rmse "
        "mae matthews verification ByAuthor ByTime Daily Fold",
    },
    "Building blocks": {
        "Text": "tokenize Tokens Kind Case view Sequences Lexicon Matches word_lists word_vectors meanings",
        "Users' other files": "read_lexicon read_table package_file moment",
        "History": "History Stream Events Past HOUR DAY local_times",
        "Features": "HashedNgrams Ngrams general_features Standardised ShippedScores Scaler without_empty_columns",
        "Classifiers": "general_estimator Predictor PerTarget Linear FocusedSvm Trees Frozen nearness",
        "Stacking and calibration": "grouped_folds held_out_scores weigh_members weigh_flags calibrate best_threshold "
        "imbalanced label_bars sigmoid softmax",
        "Tables of predictions": "scored score_columns label_sets label_flags",
        "Statistics": "ranked auc_by holm SIGNIFICANT",
        "Arrays and work": "Array offsets_of owners_of take_spans kernel in_parallel progress replacing counted",
    },
}
# These have no docstring of their own.
VALUES = {
    "Array": "A NumPy array.",
    "DAY": "A day in seconds.",
    "HOUR": "An hour in seconds.",
    "SIGNIFICANT": "The level of every test: 0.05.",
    "Declaration": "Any of the things that a plugin declares.",
    "Fold": "Row numbers to train on and to test on, and perhaps the moment of training.",
    "hookimpl": "Marks a plugin's `profiler_declare`.",
}


def _call(name, thing):
    """The signature without annotations, private parameters or long defaults."""
    shown = []
    for each in inspect.signature(thing).parameters.values():
        if each.kind is each.KEYWORD_ONLY and not any(text.startswith("*") for text in shown):
            shown.append("*")
        text = str(each.replace(annotation=each.empty))
        shown.append(text if "<" not in text and len(text) < 40 else f"{each.name}=…")
    return f"{name}({', '.join(text for text in shown if text not in ('self', 'cls') and text[0] != '_')})"


def _summary(thing):
    return " ".join((inspect.getdoc(thing) or "").split("\n\n")[0].split()).replace("|", r"\|")


def _rows(name):
    if name in VALUES:
        yield name, VALUES[name]
        return
    thing = getattr(profiler, name)
    if isinstance(thing, enum.EnumType):
        yield name, f"{_summary(thing)} One of {', '.join(f'`{each.name}`' for each in thing)}."
        return
    bare = inspect.isclass(thing) and "__init__" not in vars(thing) and "__new__" not in vars(thing)
    yield name if bare else _call(name, thing), _summary(thing)
    fields = [each.name for each in dataclasses.fields(thing)] if dataclasses.is_dataclass(thing) else []
    for member in vars(thing) if inspect.isclass(thing) else ():
        value = getattr(thing, member, None)
        if member.startswith("_") or member in [*fields, *getattr(thing, "_fields", ())]:
            continue
        if member.endswith("_request"):  # scikit-learn adds these, in words that change with its version.
            continue
        if inspect.isfunction(value) or inspect.ismethod(value):
            yield _call(f"{name}.{member}", value), _summary(value)
        elif hasattr(value, "__get__"):
            yield f"{name}.{member}", _summary(value)


def reference():
    parts = [
        "# Public API",
        "All the names in `profiler`: for [using it](#using-profiler), for [writing a plugin](#writing-a-plugin), and "
        "[building blocks](#building-blocks).\n`help(profiler.NAME)` has the details and an example. "
        "`make api` writes this page.",
    ]
    for reader, shelves in SHELVES.items():
        parts.append(f"## {reader}")
        for heading, names in shelves.items():
            rows = [f"| `{call}` | {about} |" for name in names.split() for call, about in _rows(name)]
            parts.append("\n".join([f"### {heading}\n\n| Name | Is |\n|---|---|", *rows]))
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    print(reference(), end="")
