"""Keeping a handout's notebooks up to date, without replacing one that someone has worked in."""

import itertools
import json
from pathlib import Path

from cs4786lib.grading import files, notebooks

RECORD = ".delivered.json"
"""For each notebook in the folder, the fingerprint of the version that was last brought there."""


def deliver(contents: dict[str, bytes], folder: Path) -> list[str]:
    """Put new and corrected notebooks in `folder`, and return a line for each one kept.

    A notebook that was edited or run is never replaced: its correction is saved beside it.
    """
    try:
        record = dict(json.loads((folder / RECORD).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        record = {}  # without it, whatever differs from the course counts as work

    notes = []
    for name, content in contents.items():
        target = folder / name
        new, last = files.fingerprint(notebooks.parse(content, target)), record.get(name, "")
        if new == last and target.exists():
            continue
        endings = itertools.chain(
            ["", ".corrected"], (f".corrected-{n}" for n in itertools.count(2))
        )
        places = (target.with_stem(target.stem + ending) for ending in endings)
        place = next(place for place in places if files.is_replaceable(place, new, last))
        files.write(place, content)
        if place != target:
            notes.append(f"Kept your {name}. The course's new version is beside it: {place.name}")
        record[name] = new
    files.write(folder / RECORD, json.dumps(record, indent=1, sort_keys=True).encode())
    return notes
