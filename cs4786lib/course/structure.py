"""Faults in how a notebook is put together, which would lose points or mislead students."""

import itertools
import math
import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from cs4786lib.course.layout import PUBLIC
from cs4786lib.grading.assignment import Assignment
from cs4786lib.grading.notebooks import Cell, Notebook


def where(master: Notebook, cell: Cell) -> str:
    number = next(n for n, each in enumerate(master.cells, 1) if each is cell)
    return f"cell {number} ({cell.grade_id or cell.kind})"


def _of_cell(cell: Cell, uses: Counter[str]) -> Iterator[str]:
    marks = cell.nbgrader
    if any(map(marks.get, ("grade", "solution", "locked"))) and not cell.grade_id:
        yield "it needs an ID"
    if cell.grade_id and uses[cell.grade_id] > 1:
        yield "another cell has the same ID"
    by_hand = cell.kind == "code" and marks.get("solution") and marks.get("grade")
    if marks.get("task") or by_hand:
        yield 'for points by hand, make it a Markdown cell of the type "Manually graded answer"'


def problems(master: Notebook) -> Iterator[str]:
    uses = Counter(cell.grade_id for cell in master.cells)
    found = [(cell, problem) for cell in master.cells for problem in _of_cell(cell, uses)]
    if not found:
        assignment = Assignment.of(master)
        idle = [task for task in assignment.tasks if not sum(test.points for test in task.tests)]
        found = [(task.answer, "no test below it is worth any points") for task in idle]
        found += [(cell, "it is worth no points") for cell in assignment.written if not cell.points]
    yield from (f"{where(master, cell)}: {problem}" for cell, problem in found)


def missing_pictures(notebook: Notebook) -> Iterator[str]:
    """Capitals count, as they will on a student's Linux machine."""
    for cell in (cell for cell in notebook.cells if cell.kind == "markdown"):
        for name in map(unquote, re.findall(r"!\[[^\]]*\]\((?!\w+:)<?([^)>]+)", cell.source)):
            path = notebook.path.parent / name
            there = path.is_file() and path.name in os.listdir(path.parent)
            if not (there and PUBLIC in Path(name).parts):
                yield f"{where(notebook, cell)}: the picture {name} is not in {PUBLIC}/"


def wrong_headings(master: Notebook) -> Iterator[str]:
    """Headings like "## 1. Means (10 points)" whose cells are worth something else."""
    found = (re.findall(r"^#+ .*\(([\d.]+) points?\)", c.source, re.M) for c in master.cells)
    said = {i: float(each[-1]) for i, each in enumerate(found) if each}
    for start, end in itertools.pairwise([*said, len(master.cells)]):
        worth = sum(cell.points for cell in master.cells[start:end] if cell.nbgrader.get("grade"))
        if worth and not math.isclose(worth, said[start]):
            place = where(master, master.cells[start])
            yield f"{place}: its heading says {said[start]:g} points, and its cells have {worth:g}"
