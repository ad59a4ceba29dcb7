"""Which lectures a notebook leans on, so that dropping or delaying one is not silent."""

import re
from collections.abc import Iterator

from cs4786lib.course import module_links
from cs4786lib.course.layout import Course
from cs4786lib.course.publishing.plan import FILE, WELCOME, Plan, moment
from cs4786lib.grading import notebooks
from cs4786lib.grading.notebooks import Notebook

MENTION = re.compile(r"\b[Ll]ectures? ((?:\d+(?:,? (?:and|or) |, )?)+)|\b(\d\d)_\w+\.ipynb")
TOPIC_IMPORT = re.compile(r"from cs4786lib\.(?!numerics)\w+ import ([\w, ]+)")


def _prose(notebook: Notebook) -> str:
    return "\n".join(cell.source for cell in notebook.cells if cell.kind == "markdown")


def _needed(notebook: Notebook, lectures: dict[str, Notebook]) -> Iterator[str]:
    """The lectures that its opening names, and those whose modules its model answers call."""
    opening = _prose(notebook).split("\n## ")[0]
    numbers = {int(n) for n in re.findall(r"\d+", str(MENTION.findall(opening)))} - {0}
    own = re.match(r"\d+", notebook.path.stem)
    for name in lectures:
        number = re.match(r"\d+", name)
        if number and int(number[0]) in numbers and (not own or int(number[0]) < int(own[0])):
            yield name
    answers = "\n".join(cell.source for cell in notebook.code if cell.nbgrader.get("solution"))
    for module in re.findall(r"\w+", " ".join(TOPIC_IMPORT.findall(answers))):
        linked = {
            n: dict(map(reversed, module_links.LINK.findall(_prose(x))))
            for n, x in lectures.items()
        }
        yield from [name for name in lectures if module in linked[name]][:1]


def unmet(course: Course, plan: Plan) -> Iterator[str]:
    """A line for each listed notebook that needs a lecture which is dropped, or comes later."""
    lectures = {path.stem: notebooks.read(path) for path in course.lectures}
    for name, entry in plan.schedule.items():
        notebook = lectures.get(name) or notebooks.read(course.masters[name])
        needed = sorted(set(_needed(notebook, lectures)) - {WELCOME})
        if dropped := [other for other in needed if other not in plan.schedule]:
            yield f"{name} needs {' and '.join(dropped)}, which {FILE} does not list."
        deadline = entry.due or entry.release
        for other in filter(plan.schedule.__contains__, needed):
            comes = plan.schedule[other].release
            if comes and deadline and moment(comes) > moment(deadline):
                yield f"{name} needs {other}, which is not released until {comes}."
