"""Write docs/api.md from the docstrings. A test fails when the page is stale."""

import ast
import inspect
from pathlib import Path

import profiler

HEADINGS = {
    "Commands": ("run", "analyze", "authoring", "submissions", "errors"),
    "Declarations": ("plugins",),
    "Reading and history": ("read", "corpus"),
    "Text": ("text",),
    "Learning and models": ("learn", "models"),
    "Evaluation": ("evaluate",),
    "Arrays and work": ("support",),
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
    parameters = [each.replace(annotation=each.empty) for each in inspect.signature(thing).parameters.values()]
    shown = [str(each) if "<" not in str(each) and len(str(each)) < 30 else f"{each.name}=…" for each in parameters]
    return f"`{name}({', '.join(each for each in shown if each not in ('self', 'cls'))})`"


def _row(name):
    if name in VALUES:
        return f"| `{name}` | {VALUES[name]} |"
    thing = getattr(profiler, name)
    about = " ".join(inspect.getdoc(thing).split("\n\n")[0].split()).replace("|", r"\|")
    if not inspect.isclass(thing):
        return f"| {_call(name, thing)} | {about} |"
    fields = [*getattr(thing, "__annotations__", ()), *vars(thing)]
    members = [f"`{each}`" for each in dict.fromkeys(fields) if not each.startswith("_") and each != "portable_name"]
    return f"| `{name}` | {about}{' Has ' + ', '.join(members) + '.' if members else ''} |"


def reference():
    stub = ast.parse(Path(profiler.__file__).with_suffix(".pyi").read_text(encoding="utf-8"))
    places = {each.name: line.module.split(".")[0] for line in stub.body for each in line.names}
    parts = ["# Public API\n\nAll the names in `profiler`. `help(profiler.NAME)` says more. `make api` writes this."]
    for heading, folders in HEADINGS.items():
        rows = [_row(name) for name in sorted(places, key=str.lower) if places[name] in folders]
        parts.append("\n".join([f"## {heading}\n\n| Name | Is |\n|---|---|", *rows]))
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    print(reference(), end="")
