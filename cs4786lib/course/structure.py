"""Faults in how a master's cells are marked, which would lose points or confuse nbgrader."""

from collections import Counter
from collections.abc import Iterator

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
