"""A few invented posts in a task's own input layout, which warm an image up and are the default for a rehearsal."""

import json
from pathlib import PurePath
from xml.sax.saxutils import escape

from profiler.models.probes import TEXTS
from profiler.plugins.declarations import PanFormat
from profiler.read.shared_task import JSON_SUFFIXES


def sample_files(layout: PanFormat | None, languages: list[str]) -> dict[str, str]:
    """The text of each file, by its path within the input."""
    if not (layout and layout.in_json):
        posts = "".join(f"<document>{escape(text)}</document>\n" for text in TEXTS)
        return {
            f"{lang}/{lang}1.xml": f'<author lang="{lang}"><documents>\n{posts}</documents></author>\n'
            for lang in languages[:4] or ["en"]
        }
    records = []
    for number, text in enumerate(TEXTS):
        field, *inner = layout.text.split(".")
        value: object = text
        for key in reversed(inner):
            value = [{key: value}]
        records.append(json.dumps({layout.id: f"sample{number}", field: value}) + "\n")
    name = PurePath(layout.input).name.replace("*", "sample").replace("?", "0")
    return {name if name.endswith(JSON_SUFFIXES) else f"{name}.jsonl": "".join(records)}
