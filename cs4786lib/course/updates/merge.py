"""One notebook from two: the course's new version, and a student's copy of an older one.

Cells are handled as Jupyter stores them, so that her outputs, pictures and metadata carry over.
"""

import re
import uuid
from dataclasses import dataclass, field
from typing import Any

from cs4786lib.course.updates import base
from cs4786lib.course.updates.base import Base, cell_hash
from cs4786lib.grading.assignment import functions_in
from cs4786lib.grading.notebooks import Cell, Notebook

Stored = dict[str, Any]


@dataclass(frozen=True)
class Change:
    """Something that the course changed, under the heading `section`."""

    section: str
    what: str
    before: str
    after: str
    edited: bool = False  # then `before` is her version, and nothing of it was taken away


@dataclass
class Merged:
    cells: list[Stored] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)


def _pair(hers: Notebook, new: Notebook, began: Base) -> dict[int, int]:
    """For each of the new cells that she has a copy of, that copy's position."""

    def same_function(h: Cell, n: Cell) -> bool:
        shared = set(functions_in(h.source)) & set(functions_in(n.source))
        return bool(shared and n.grade_id) and not h.grade_id

    pairs: dict[int, int] = {}
    for same in (
        lambda h, n: h.id and h.id == n.id,
        lambda h, n: h.grade_id and h.grade_id == n.grade_id,
        lambda h, n: cell_hash(h) in (cell_hash(n), began.get(n.id)),  # some editors drop ids
        same_function,
    ):
        for i, cell in enumerate(new.cells):
            free = (j for j in range(len(hers.cells)) if j not in pairs.values())
            if i not in pairs:
                pairs |= next(({i: j} for j in free if same(hers.cells[j], cell)), {})
    return pairs


def _is_unedited(cell: Cell, began: Base) -> bool:
    return cell_hash(cell) in began.values() or cell.is_as_released


def _kind(cell: Cell) -> str:
    if cell.nbgrader.get("solution"):
        return "starting code" if cell.kind == "code" else "text"
    return "test" if cell.nbgrader.get("grade") else "code" if cell.kind == "code" else "text"


def _as_her_own(cell: Cell) -> Stored:
    """No longer a cell of the course's: she may edit or delete it, and it is not graded."""
    course = ("nbgrader", "editable", "deletable")
    metadata = {k: v for k, v in (cell.stored.get("metadata") or {}).items() if k not in course}
    return cell.stored | {"metadata": metadata}


def _code_cell(source: str) -> Stored:
    return {
        "cell_type": "code",
        "metadata": {},
        "source": source,
        "execution_count": None,
        "outputs": [],
    }


def _missing_stubs(new: Cell, hers: Notebook) -> list[Stored]:
    """A cell for each function that the answer cell `new` asks for, and that she does not have."""
    defined = {name for cell in hers.cells for name in functions_in(cell.source)}
    stubs = (part.strip() for part in re.split(r"^(?=def )", new.source, flags=re.MULTILINE))
    return [_code_cell(stub) for stub in stubs if set(functions_in(stub)) - defined]


def _resolve(new: Cell, mine: Cell, hers: Notebook, began: Base) -> tuple[list[Stored], str]:
    """The cells that stand for her copy `mine` of `new`, and what the course changed in it."""
    corrected = began.get(new.id) != cell_hash(new)
    identity = {key: new.stored[key] for key in ("id", "metadata") if key in new.stored}
    if cell_hash(mine) == cell_hash(new):
        ran = {
            key: mine.stored[key] for key in ("outputs", "execution_count") if key in mine.stored
        }
        return [new.stored | (ran if mine.count else {})], ""
    if _is_unedited(mine, began):
        return [new.stored], _kind(new)
    if new.nbgrader.get("solution"):
        # nbgrader's checksum of an answer cell is that of its starting code.
        was, now = mine.nbgrader.get("checksum"), new.nbgrader.get("checksum")
        if not (was != now if was else corrected):
            return [mine.stored | identity], ""
        stubs = _missing_stubs(new, hers)
        return [mine.stored | identity, *stubs], f"{_kind(new)} (your answer is as you left it)"
    if not corrected and not new.grade_id:
        return [mine.stored], ""
    what = f"{_kind(new)} (you had edited it, so your version follows the course's)"
    return [new.stored, _as_her_own(mine) | {"id": ""}], what


def merge(hers: Notebook, new: Notebook, began: Base) -> Merged:
    """The cells of `new`, with her answers in them and her own cells where she had them."""
    pairs, merged, section = _pair(hers, new, began), Merged(), "The beginning"

    def carry_over(start: int) -> None:
        """Her cells from `start`, up to the next that is a copy of one in `new`."""
        for j in range(start, len(hers.cells)):
            if j in pairs.values():
                return
            cell = hers.cells[j]
            copied = cell_hash(cell) in began.values() and cell.id not in began and cell.id
            if copied or not _is_unedited(cell, began):
                merged.cells.append(_as_her_own(cell))
            else:
                merged.changes.append(Change(section, f"{_kind(cell)} removed", cell.source, ""))

    carry_over(0)
    for i, cell in enumerate(new.cells):
        if cell.kind == "markdown":
            section = [section, *re.findall(r"^#+ (.+)", cell.source, re.MULTILINE)][-1]
        if i in pairs:
            mine = hers.cells[pairs[i]]
            cells, what = _resolve(cell, mine, hers, began)
            merged.cells += cells
            if what:
                edited = not _is_unedited(mine, began)
                merged.changes.append(Change(section, what, mine.source, cell.source, edited))
            carry_over(pairs[i] + 1)
        elif cell.grade_id or began.get(cell.id) != cell_hash(cell):  # or else she deleted it
            merged.cells.append(cell.stored)
            merged.changes.append(Change(section, f"new {_kind(cell)}", "", cell.source))
    return merged


def stored(original: Stored, cells: list[Stored], new: Notebook) -> Stored:
    """The notebook `original` with these `cells`, each with an id of its own, and `new` as base."""
    taken: set[str] = set()
    numbered = []
    for cell in cells:
        name = cell.get("id")
        numbered.append(cell if name and name not in taken else cell | {"id": str(uuid.uuid4())})
        taken.add(numbered[-1]["id"])
    metadata = original["metadata"] | {base.KEY: base.of_cells(new)}
    return original | {"cells": numbered, "metadata": metadata, "nbformat_minor": 5}
