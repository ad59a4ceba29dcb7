"""Telling, without running it, whether a lecture's stored figures are up to date.

Figures differ in their last bits between machines, so they are not compared. A stamp is a hash of
what they were made from, the lecture's code and the modules that it imports, and of themselves.
"""

import ast
import functools
import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat

from cs4786lib.course.layout import PACKAGE
from cs4786lib.grading import statements

KEY = "cs4786_rendered"


def _imported(source: str) -> Iterator[Path]:
    """The library's files that `source` imports itself."""
    for node in (node for top in statements.parse(source) for node in ast.walk(top)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                package, *parts = f"{getattr(node, 'module', '')}.{alias.name}".strip(".").split(
                    "."
                )
                for depth in range(1, len(parts) + 1) if package == PACKAGE.name else ():
                    path = PACKAGE.joinpath(*parts[:depth])
                    yield from filter(Path.is_file, [path / "__init__.py", path.with_suffix(".py")])


@functools.cache
def _read(path: Path) -> tuple[str, set[Path]]:
    source = path.read_text("utf-8")
    return source, set(_imported(source))


def of(notebook: Any) -> str:
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    modules: set[Path] = set()
    found = {path for cell in code for path in _imported(cell.source)}
    while found != modules:
        modules, found = found, found.union(*(_read(path)[1] for path in found))
    sources = sorted(_read(path)[0] for path in modules)
    cells = [(cell.source, cell.metadata.get("jupyter"), cell.outputs) for cell in code]
    return hashlib.sha256(json.dumps([cells, sources], sort_keys=True).encode()).hexdigest()[:16]


def is_current(lecture: Path) -> bool:
    notebook = nbformat.read(lecture, as_version=4)
    try:
        return bool(notebook.metadata.get(KEY) == of(notebook))
    except SyntaxError:
        return False
