"""Finding a student's copies of the course's notebooks, whatever she has called them."""

import contextlib
import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from cs4786lib.course.layout import RECORD
from cs4786lib.course.updates import base
from cs4786lib.course.updates.base import Base
from cs4786lib.grading import files, notebooks
from cs4786lib.grading.notebooks import Notebook, NotebookError

EARLIER = "earlier_versions"
"""The folder that keeps each notebook as it was before an update."""


@dataclass(frozen=True)
class Copy:
    """`began` is its base, and `worked` says whether it holds anything of hers."""

    notebook: Notebook
    began: Base
    worked: bool

    @property
    def path(self) -> Path:
        return self.notebook.path


def notebooks_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name[0] != "." and name != EARLIER)
        yield from (Path(parent, n) for n in sorted(names) if n.endswith(".ipynb") and n[0] != ".")


def _likeness(theirs: Base, ours: Base) -> float:
    """The share of our cells that they have, by id or by text."""
    hashes = set(theirs.values())
    shared = sum((i in theirs and not i.isdecimal()) or h in hashes for i, h in ours.items())
    return shared / max(len(ours), 1)


def _began(notebook: Notebook, name: str, last_delivered: str) -> Base:
    """Version 0.1.0 recorded only a fingerprint of the whole, which an unedited copy still has."""
    if found := base.recorded(notebook):
        return found
    unrun = replace(notebook, cells=tuple(replace(c, has_output=False) for c in notebook.cells))
    if files.fingerprint(unrun) in (last_delivered, notebook.metadata.get("cs4786_fingerprint")):
        return base.of_cells(notebook)
    return base.first_release().get(name, {})


def find(folder: Path, originals: Mapping[str, Notebook]) -> dict[str, list[Copy]]:
    """The copies in `folder` of each of `originals`, the one that she works in first.

    Both are keyed by a notebook's path within the course, such as ``lectures/01_pca.ipynb``.
    """
    delivered: dict[str, str] = {}
    with contextlib.suppress(OSError, ValueError, TypeError):
        delivered.update(json.loads((folder / RECORD).read_bytes()))
    current = {name: base.of_cells(original) for name, original in originals.items()}
    versions = [*current.items(), *base.first_release().items()]
    found: dict[str, list[Copy]] = {name: [] for name in originals}
    for path in notebooks_in(folder):
        try:
            notebook = notebooks.read(path)
        except NotebookError:
            continue
        cells, name = base.of_cells(notebook), path.relative_to(folder).as_posix()
        likeness, likeliest = max((_likeness(cells, ours), key) for key, ours in versions)
        if (name := likeliest if likeness >= 0.5 else name) in found:
            began = _began(notebook, name, delivered.get(name, ""))
            worked = base.has_work(notebook, began, current[name])
            found[name].append(Copy(notebook, began, worked))
    for name, copies in found.items():
        own = folder / name
        copies.sort(key=lambda c: (not c.worked, c.path != own, -c.path.stat().st_mtime))
    return found
