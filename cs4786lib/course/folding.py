"""Which of a lecture's code cells are folded: those whose first line says what they show."""

import re
from typing import Any

OPENING = re.compile(r"# ((?:Setup|Figure|Explorer|Experiment): .+|Checks of what the text says.*)")


def description(source: str) -> str:
    """What a folded cell says that it shows; empty for a cell that is to be read."""
    found = OPENING.match(source)
    return found[1] if found else ""


def apply(cell: Any) -> None:
    """Fold the code `cell` if its first line asks for that, and otherwise unfold it."""
    cell.metadata.pop("jupyter", None)
    if description(cell.source):
        cell.metadata["jupyter"] = {"source_hidden": True}
