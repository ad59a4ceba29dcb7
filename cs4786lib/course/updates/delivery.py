"""Keeping a student's folder up to date while she works in it."""

import itertools
import json
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote, unquote

from cs4786lib.course.layout import Course
from cs4786lib.course.updates import base, copies, merge, note
from cs4786lib.course.updates.copies import EARLIER, Copy
from cs4786lib.grading import files, notebooks
from cs4786lib.grading.errors import CourseError
from cs4786lib.grading.notebooks import Notebook


def originals(course: Course) -> dict[str, Notebook]:
    """The lectures and released assignments, by their paths within the course."""
    paths = [*course.lectures, *course.released.values()]
    return {path.relative_to(course.root).as_posix(): notebooks.read(path) for path in paths}


def _relinked(original: Notebook, name: str, at: Path, places: Mapping[str, Path]) -> Notebook:
    """`original` for the path `at`, with its links leading to her copies of the other notebooks."""

    def follow(link: re.Match[str]) -> str:
        target = Path(os.path.normpath(Path(name).parent / unquote(link[0]))).as_posix()
        if target not in places:
            return link[0]
        return quote(Path(os.path.relpath(places[target], at.parent)).as_posix())

    cells = []
    for cell in original.cells:
        source = base.LINK.sub(follow, cell.source) if cell.kind == "markdown" else cell.source
        changed = {"source": source.splitlines(True)} if source != cell.source else {}
        cells.append(replace(cell, source=source, stored=cell.stored | changed))
    return replace(original, cells=tuple(cells))


def _write(path: Path, new: Notebook, cells: list[merge.Stored], metadata: dict) -> None:
    notebook = merge.stored({"metadata": metadata, "nbformat": 4}, cells, new)
    files.write(path, f"{json.dumps(notebook, indent=1)}\n".encode())


def _set_aside(path: Path, folder: Path) -> str:
    """Copy `path` among the earlier versions, and return where."""
    places = (folder / EARLIER / f"{path.stem} ({n}).ipynb" for n in itertools.count(1))
    place = next(place for place in places if not place.exists())
    files.write(place, path.read_bytes())
    return place.relative_to(folder).as_posix()


def _is_current(copy: Copy, new: Notebook) -> bool:
    """Whether it was made from this version, and the links in the course's cells still hold."""
    sources = {cell.source.strip() for cell in new.cells}
    hashes = base.of_cells(new)
    stamps = {key: value for key, value in new.metadata.items() if key.startswith("cs4786")}
    same = all(copy.notebook.metadata.get(key) == value for key, value in stamps.items())
    return (
        same
        and base.recorded(copy.notebook) == hashes
        and all(
            cell.source.strip() in sources
            for cell in copy.notebook.cells
            if cell.kind == "markdown" and hashes.get(cell.id) == base.cell_hash(cell)
        )
    )


def _update(copy: Copy, new: Notebook, folder: Path) -> str:
    """Bring one copy up to date, and return a line about it if it holds her work."""
    merged, line = merge.merge(copy.notebook, new, copy.began), ""
    if not copy.worked:
        merged.cells = [cell.stored for cell in new.cells]
    elif merged.changes:
        merged.cells.insert(0, note.cell(merged.changes, _set_aside(copy.path, folder)))
        name = copy.path.relative_to(folder).as_posix()
        line = f"Corrected {name}, with your work in it. A note at its top says what changed."
    _write(copy.path, new, merged.cells, copy.notebook.metadata | new.metadata)
    return line


def deliver(course: Course, folder: Path) -> list[str]:
    """Put new and corrected notebooks in `folder`. Return a line for each that she should see."""
    if folder.exists() and not folder.is_dir():
        raise CourseError(f"{folder} is a file. Move it, so that a folder can take its place.")
    ours = originals(course)
    found = copies.find(folder, ours)
    places = {name: each[0].path if each else folder / name for name, each in found.items()}
    for path in course.public_files:  # where the notebooks' pictures point
        files.copy_read_only(path, folder / path.relative_to(course.root))
    lines = []
    for name, original in ours.items():
        if not found[name] and places[name].exists():  # it is damaged, or it is something else
            taken = any(copy.path == places[name] for each in found.values() for copy in each)
            if taken:
                continue
            lines.append(
                f"{name} could not be read. It is kept in {_set_aside(places[name], folder)}."
            )
        if not found[name]:
            new = _relinked(original, name, places[name], places)
            _write(places[name], new, [cell.stored for cell in new.cells], new.metadata)
        for copy in found[name]:
            # Version 0.1.0 put blank copies beside her work, and in place of what she renamed.
            blank = not (copy.worked or base.recorded(copy.notebook) or copy is found[name][0])
            if blank and (copy.path == folder / name or ".corrected" in copy.path.name):
                copy.path.unlink()
            elif not _is_current(copy, new := _relinked(original, name, copy.path, places)):
                lines.append(_update(copy, new, folder))
    return [line for line in lines if line]
