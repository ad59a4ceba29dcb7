"""Which cells a student wrote, and which written answers she left out."""

import difflib
import re

from cs4786lib.grading.assignment import Assignment
from cs4786lib.grading.notebooks import SUPPLIED_TAG, Cell, Notebook


def _words(cell: Cell) -> list[str]:
    """Without the addresses of links to notebooks, which a handout may have taken out."""
    return re.findall(r"\w+", re.sub(r"\]\([^()\s]+\.ipynb[^()\s]*\)", "]", cell.source))


def _adds_to(cell: Cell, original: Cell) -> bool:
    """Whether words were added or written over it, rather than a few of them corrected."""
    match = difflib.SequenceMatcher(None, _words(original), _words(cell)[:5000])
    edits = match.get_opcodes()
    added = any(kind == "insert" or (d - c) - (b - a) > 2 for kind, a, b, c, d in edits)
    return added or match.ratio() < 0.5


def _touched(answer: Cell, own: list[Cell]) -> bool:
    return any(cell.stands_for(answer) for cell in own)


def own_cells(notebook: Notebook, release: Assignment) -> list[Cell]:
    """The cells that she wrote or changed.

    The course's text may have been corrected since she got it. So a cell of it counts as hers
    only if it has gained words, and these may be a written answer that is not in its place.
    """
    supplied = {"", *(cell.source.strip() for cell in release.notebook.cells)}
    texts = [c for c in release.notebook.cells if c.kind != "code" and c not in release.written]
    worded = list(map(_words, texts))
    own, added_to = [], []
    for cell in notebook.cells:
        if cell.source.strip() in supplied or cell.is_as_released or SUPPLIED_TAG in cell.tags:
            continue
        if original := next(filter(cell.stands_for, texts), None):
            added_to += [cell] * _adds_to(cell, original)
        elif cell.kind == "code" or _words(cell) not in worded:
            own.append(cell)
    return own if all(_touched(answer, own) for answer in release.written) else own + added_to


def unanswered(notebook: Notebook, release: Assignment) -> list[str]:
    """The written answers that are untouched; none, if words of hers elsewhere may be one."""
    own = own_cells(notebook, release)
    answers = [*(task.answer for task in release.tasks), *release.written]
    elsewhere = (cell for cell in own if not any(map(cell.stands_for, answers)))
    if any(cell.kind != "code" or re.search("[#\"']", cell.source) for cell in elsewhere):
        return []
    return [answer.grade_id for answer in release.written if not _touched(answer, own)]
