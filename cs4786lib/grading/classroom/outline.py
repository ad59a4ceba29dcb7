"""An assignment's tasks as people know them: by their headings, and by the functions tested."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from cs4786lib.grading.assignment import Assignment, Task, Test, functions_in
from cs4786lib.grading.notebooks import Notebook


@dataclass(frozen=True)
class Part:
    """An answer cell. `rows` has a label for each cell that carries its points, by grade id."""

    name: str
    heading: str
    rows: dict[str, str]


def _label(task: Task, test: Test) -> str:
    """A hidden test's cell keeps its first comment in the release, and that says what it tries."""
    source = test.cell.source
    if test.hidden and (said := re.match(r"# (Hidden tests?\b.+(?:\n# .+)*)", source)):
        return said[1].replace("\n#", "").rstrip(".")
    used = [name for name in task.functions if re.search(rf"\b{name}\b", source)]
    names = ", ".join(f"`{name}`" for name in used or task.functions)
    return f"{'Hidden' if test.hidden else 'Visible'} tests" + f" of {names}" * bool(names)


def parts(release: Assignment) -> list[Part]:
    tasks, found, heading = {task.name: task for task in release.tasks}, [], ""
    for cell in release.notebook.cells:
        if cell.grade_id in tasks:
            task = tasks[cell.grade_id]
            rows = {test.cell.grade_id: _label(task, test) for test in task.tests}
            found.append(Part(task.name, heading or task.name, rows))
        elif cell in release.written:
            rows = {cell.grade_id: "Your written answer"} if cell.nbgrader.get("grade") else {}
            found.append(Part(cell.grade_id, heading or cell.grade_id, rows))
        elif cell.kind == "markdown":
            for title in re.findall(r"^##+ +(.+)", cell.source, flags=re.MULTILINE):
                heading = re.sub(r" *\([\d.]+ points?\)$", "", title.strip())
    return found


def answers(release: Assignment) -> dict[str, list[str]]:
    """The answer cells, with the functions of each."""
    cells = [*(task.answer for task in release.tasks), *release.written]
    return {cell.grade_id: functions_in(cell.source) for cell in cells}


def handed_out(notebooks: Iterable[Notebook], size: int) -> dict[str, list[str]]:
    """The `answers` that most of a class of `size` were given, going by their `notebooks`."""
    counts: Counter[tuple[str, str]] = Counter()
    for notebook in notebooks:
        cells = [cell for cell in notebook.cells if cell.nbgrader.get("solution")]
        counts.update({(c.grade_id, f) for c in cells for f in ("", *functions_in(c.source))})
    found: dict[str, list[str]] = {}
    for (name, function), count in sorted(counts.items()):
        if 2 * count > size:
            found.setdefault(name, []).extend(filter(None, [function]))
    return found


def changes(before: dict[str, list[str]], release: Assignment, exact: bool) -> Iterator[str]:
    """How the tasks of `release` differ from those `before`.

    Unless these are `exact`, they may list helpers that students wrote beside their answers.
    """
    now = answers(release)
    points = {cell.grade_id: cell.points for cell in release.notebook.cells}
    for part in parts(release):
        worth = f"{sum(points[cell] for cell in part.rows):g} points"
        if part.name not in before:
            yield f"+ {part.name} ({worth}) is new. Whoever was not given it would lose them."
        elif missing := [name for name in now[part.name] if name not in before[part.name]]:
            yield f"~ {part.name} ({worth}) now asks for {', '.join(missing)}."
        elif exact and (gone := [n for n in before[part.name] if n not in now[part.name]]):
            yield f"~ {part.name} ({worth}) no longer asks for {', '.join(gone)}."
    for name in before:
        if name not in now:
            yield f"- {name} is gone. Answers to it would earn nothing."
