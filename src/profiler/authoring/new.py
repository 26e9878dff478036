"""`profiler plugins new`."""

import re
from pathlib import Path
from string import Template

from profiler.errors import ProfilerError
from profiler.plugins import registry
from profiler.plugins.declarations import Task
from profiler.support.files import write_text


def new_plugin(name: str, output: str | Path | None = None) -> Path:
    """Write an installable plugin with a task, a system, sample data and a test, and give its folder.

    >>> profiler.new_plugin("questions").name
    'questions'
    """
    if not re.fullmatch(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*", name):
        raise ProfilerError(
            f"'{name}' cannot name a plugin. Use lower-case letters, digits and hyphens, such as my-task."
        )
    if name in [each.name for each in registry.plugins()] + [each.name for each in registry.declared(Task)]:
        raise ProfilerError(f"A plugin or a task is called '{name}' already. Choose another name.")
    folder, module = Path(output or name), f"profiler_{name.replace('-', '_')}"
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ProfilerError(f"{folder} is not an empty folder. Give another with -o.")
    for template in Path(__file__).with_name("template").iterdir():
        text = Template(template.read_text(encoding="utf-8")).substitute(name=name, module=module)
        write_text(folder / template.stem.replace("MODULE", module), text)
    return folder
