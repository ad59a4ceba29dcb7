"""What a student's copy of a notebook began as, which tells her edits from the course's.

A copy's *base* is a hash of each cell as it was delivered, by the cell's id. It is kept in the
copy's own metadata, so it goes wherever the file goes.
"""

import functools
import hashlib
import json
import re
from pathlib import Path

from cs4786lib.grading.notebooks import SUPPLIED_TAG, Cell, Notebook

KEY = "cs4786_delivered"
LINK = re.compile(r"(?<=\]\()(?!\w+:)[^()\s]+\.ipynb(?=[)#])")
WHOLE_LINK = re.compile(r"(?<!!)\[([^\[\]\n]*)\]\((?!\w+:)([^()\s#]+\.ipynb)(#[^()\s]*)?\)")
FIRST_RELEASE = Path(__file__).with_name("first_release.json")
"""The bases of version 0.1.0's notebooks, whose copies carry none."""

Base = dict[str, str]


def cell_hash(cell: Cell) -> str:
    """Links to notebooks count as their words alone: they come, go, and follow her renamings."""
    text = f"{cell.kind} {WHOLE_LINK.sub(lambda link: link[1], cell.source).strip()}"
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def of_cells(notebook: Notebook) -> Base:
    return {cell.id or str(i): cell_hash(cell) for i, cell in enumerate(notebook.cells)}


@functools.cache
def first_release() -> dict[str, Base]:
    return json.loads(FIRST_RELEASE.read_bytes())


def recorded(copy: Notebook) -> Base | None:
    base = copy.metadata.get(KEY)
    return base if isinstance(base, dict) else None


def has_work(copy: Notebook, *bases: Base) -> bool:
    """Whether `copy` has a cell that the course did not write. Running it is not work."""
    known = {value for base in bases for value in base.values()}
    return any(
        cell_hash(cell) not in known and cell.source.strip() and SUPPLIED_TAG not in cell.tags
        for cell in copy.cells
    )
