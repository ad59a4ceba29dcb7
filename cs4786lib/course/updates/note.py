"""The note at the top of an updated notebook, which says what changed."""

import difflib
import re
from datetime import date

from cs4786lib.course.updates.base import WHOLE_LINK
from cs4786lib.course.updates.merge import Change, Stored
from cs4786lib.grading.notebooks import SUPPLIED_TAG


def _difference(change: Change) -> list[str]:
    """The lines that went and came. A paragraph is one line, so it is cut into sentences."""
    pattern = r"\n|(?<=\.) (?=[A-Z])" if "text" in change.what else r"\n"
    before, after = (
        [part for part in re.split(pattern, WHOLE_LINK.sub(r"\1", text)) if part.strip()]
        for text in (change.before, change.after)
    )
    lines = list(difflib.unified_diff(before, after, n=0, lineterm=""))[2:]
    return [
        f"{line[0]} {line[1:]}" for line in lines if line[0] in ("+" if change.edited else "+-")
    ]


def cell(changes: list[Change], old_file: str) -> Stored:
    """`old_file` is where the notebook is kept as it was."""
    sections: dict[str, list[Change]] = {}
    for change in changes:
        sections.setdefault(change.section, []).append(change)
    listed, details = [], []
    for section, here in sections.items():
        listed.append(f"> - {section}: {', '.join(dict.fromkeys(c.what for c in here))}")
        details += [f"@@ {section}", *(line for change in here for line in _difference(change))]
    fence = "`" * (3 + max(map(len, re.findall("`+", "".join(details))), default=0))
    lines = [
        f"> **The course corrected this notebook ({date.today()}).** Your answers and your own "
        "cells are still here. Run it again from the top. What changed:",
        ">",
        *listed,
        ">",
        f"> The notebook as it was is kept in `{old_file}`. You may delete this note.",
        "",
        "<details><summary>Line by line</summary>",
        "",
        f"{fence}diff",
        *details,
        fence,
        "",
        "</details>",
    ]
    return {
        "cell_type": "markdown",
        "metadata": {"tags": [SUPPLIED_TAG]},
        "source": "\n".join(lines),
    }
