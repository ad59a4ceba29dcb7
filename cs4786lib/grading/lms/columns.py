"""Finding the column of a sheet that an assignment's grades belong in."""

import re
from collections.abc import Collection

from cs4786lib.grading.errors import CourseError
from cs4786lib.grading.lms.sheet import Sheet, plain

FILLER = {"hw", "homework", "assignment", "the", "final"}
CANVAS_ID = re.compile(r"\s*\((\d+)\)$")


def identity(title: str) -> str:
    """What stays the same when Canvas's column ``HW 1 (77)`` is renamed."""
    return found[1] if (found := CANVAS_ID.search(title)) else ascii(plain(title))


def _code_and_topic(title: str) -> tuple[str, str]:
    words = re.findall(r"[a-z]+\d*|\d+", CANVAS_ID.sub("", plain(title)))
    code = next((word for word in words if re.fullmatch(r"hw\d+", word)), "")
    return code, "".join(w for w in words if w not in FILLER and not re.fullmatch(r"(hw)?\d+", w))


def titled(sheet: Sheet, title: str) -> int:
    found = [
        i
        for i, cell in enumerate(map(sheet.folded, sheet.header.cells))
        if sheet.folded(title) in (cell, CANVAS_ID.sub("", cell))
    ]
    if len(found) != 1:
        raise CourseError(f"{sheet.name} needs one column called {title}. Use --grade-column.")
    return found[0]


def remembered(sheet: Sheet, known: str) -> int | None:
    titles = [identity(cell.strip()) for cell in sheet.header.cells]
    return titles.index(known) if titles.count(known) == 1 else None


def named(
    sheet: Sheet, assignment: str, graded: Collection[str], taken: Collection[str]
) -> int | None:
    """The Canvas column whose title surely means `assignment`, unless another has `taken` it.

    "Homework 2" need not be hw02. Nor need "HW05" be hw05, if the instructor counts her own
    assignments: a code is trusted only if all the lower codes are those of `graded` assignments.
    """
    titles = {i: _code_and_topic(title) for i, title in assignments_in(sheet).items()}
    code, _, topic = assignment.partition("_")
    found = [i for i in titles if titles[i][1] == (topic or code).replace("_", "")]
    lower = {theirs for theirs, _ in titles.values() if "" < theirs < code}
    if not found and lower <= {name.partition("_")[0] for name in graded}:
        found = [i for i in titles if titles[i] == (code, "")]
    return found[0] if len(found) == 1 and identity(sheet.header[found[0]]) not in taken else None


def assignments_in(sheet: Sheet) -> dict[int, str]:
    titles = enumerate(cell.strip() for cell in sheet.header.cells)
    return {i: title for i, title in titles if CANVAS_ID.search(title)}
