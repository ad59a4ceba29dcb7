"""Grades as a CSV file of our own."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from cs4786lib.grading.classroom.result import Result


def _inert(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:g}"


def may_replace(path: Path) -> bool:
    """Whether `path` holds nothing, or a `table`, even one that a spreadsheet has saved again."""
    if not path.is_file():
        return True
    with path.open("rb") as file:
        return bool(re.match(rb"\W*(\Z|student\W+assignment\W+status)", file.read(100)))


def table(results: Iterable[Result], tasks: Mapping[str, Sequence[str]]) -> bytes:
    """A row for each result, with a further column for each of `tasks`, given by its cells."""
    output = io.StringIO()
    writer = csv.writer(output)
    header = ["student", "assignment", "status", "score", "max_score", "note"]
    writer.writerow([*header, *map(_inert, tasks)])
    for result in results:
        note = f"Handed in late. {result.note}".strip() if result.late else result.note
        who = _inert(result.student), _inert(result.assignment)
        total = _number(result.score), _number(result.max_score)
        parts = [_number(result.score_in(cells)) for cells in tasks.values()]
        writer.writerow([*who, result.status, *total, _inert(note), *parts])
    return output.getvalue().encode()
