"""The notebook behind Formgrader and the feedback: a student's cells in her order, with verdicts.

Of what she saved, only text and pictures are kept. Each answer and test of the release appears
once, with its nbgrader metadata, and a cell that she wrote or changed is marked `OWN`.
"""

import json
import mimetypes
import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import unquote

from cs4786lib.grading.assignment import Assignment, functions_in
from cs4786lib.grading.classroom import prose
from cs4786lib.grading.classroom.repairs import Choice
from cs4786lib.grading.classroom.work import digest
from cs4786lib.grading.notebooks import SUPPLIED_TAG, Cell
from cs4786lib.grading.report import Verdict

OWN = "cs4786_own"
PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml")
MAX_CELLS, MAX_OUTPUTS, MAX_CHARACTERS, MAX_PRINTED = 1000, 50, 50_000, 5000
MAX_PICTURE_BYTES = 20_000_000
MISSING = "This cell was not in the notebook. Any answer is in one of the student's other cells."
ADDRESS = r"[^)\"'>\n]+"
Raw = dict[str, Any]


def _saved(choice: Choice) -> list[tuple[Cell, Raw]]:
    """Her cells, each with what the file has for it, less the note that an update left."""
    if not choice.notebook:
        return []
    pairs = zip(choice.notebook.cells, json.loads(choice.content)["cells"], strict=True)
    return [(cell, raw) for cell, raw in pairs if SUPPLIED_TAG not in cell.tags]


def fingerprint(choice: Choice) -> str:
    """Changes with what a marker sees of her own work, and not when the file is merely saved."""
    copier = _Copier({})
    seen = [
        copier.cell(c, raw, True) for c, raw in _saved(choice) if c.source and not c.is_as_released
    ]
    return digest(json.dumps(seen).encode())


def _text(value: Any, most: int) -> str:
    """Text as a notebook stores it, whatever was really stored, without terminal colors."""
    text = "".join(map(str, value)) if isinstance(value, list) else str(value)
    text = re.sub(r"\x1b\[[\d;]*[A-Za-z]", "", text[: 2 * most]).encode(errors="replace").decode()
    return text if len(text) <= most else f"{text[:most]}\n… (cut short)"


def _stream(text: str, name: str = "stdout") -> Raw:
    return {"output_type": "stream", "name": name, "text": text}


class _Copier:
    """Copies what is safe to show, until a notebook's allowance of pictures is spent."""

    def __init__(self, pictures: Mapping[str, bytes]) -> None:
        self._room, self._pictures = MAX_PICTURE_BYTES, pictures

    def _picture(self, bundle: Any) -> dict[str, str]:
        kind = next((kind for kind in PICTURES if isinstance(bundle, dict) and kind in bundle), "")
        if not kind:
            return {}
        data = _text(bundle[kind], MAX_PICTURE_BYTES)
        self._room -= len(data)
        return {kind: data} if self._room >= 0 else {"text/plain": "(a picture, left out for size)"}

    def outputs(self, raw: Raw) -> Iterator[Raw]:
        saved = raw.get("outputs")
        saved = [o for o in saved if isinstance(o, dict)] if isinstance(saved, list) else []
        for output in saved[:MAX_OUTPUTS]:
            data = output.get("data")
            if picture := self._picture(data):
                yield {"output_type": "display_data", "data": picture, "metadata": {}}
            elif isinstance(data, dict) and any("widget" in kind for kind in data):
                yield _stream("(an interactive figure, which a notebook does not save)")
            elif isinstance(data, dict):
                yield _stream(_text(data.get("text/plain", "(not text or a picture)"), MAX_PRINTED))
            elif "ename" in output:
                error = f"{output['ename']}: {output.get('evalue', '')}"
                yield _stream(_text(error, MAX_PRINTED), "stderr")
            else:
                yield _stream(_text(output.get("text", ""), MAX_PRINTED))
        if len(saved) > MAX_OUTPUTS:
            yield _stream(f"… and {len(saved) - MAX_OUTPUTS} more outputs")

    def cell(self, cell: Cell, raw: Raw, own: bool) -> Raw:
        source = _text(cell.source, MAX_CHARACTERS)
        copy: Raw = {"cell_type": "markdown", "metadata": {OWN: own}, "source": source}
        if cell.kind == "code":
            outputs = list(self.outputs(raw))
            return copy | {"cell_type": "code", "execution_count": None, "outputs": outputs}
        pasted = dict(found) if isinstance(found := raw.get("attachments"), dict) else {}

        def attached(link: re.Match[str]) -> str:
            """A picture of the course's travels in the cell, as a pasted one does."""
            if (path := unquote(link[1]).strip()) not in self._pictures:
                return link[0]
            pasted[path] = {mimetypes.guess_type(path)[0]: b64encode(self._pictures[path]).decode()}
            return f"attachment:{link[1]}"

        copy["source"] = source = re.sub(rf"(?:\.\./){{1,2}}({ADDRESS})", attached, source)
        for name in map(str.strip, re.findall(f"attachment:({ADDRESS})", source)):
            bundle = pasted.get(unquote(name), pasted.get(name))
            if picture := self._picture(bundle):
                copy.setdefault("attachments", {})[unquote(name)] = picture
        return copy


def _verdict(verdict: Verdict | None) -> list[Raw]:
    if verdict is None:
        return []
    if verdict.passed:
        return [_stream("✓ passed")]
    return [_stream(f"✗ {verdict.hint}\n{verdict.detail}".strip(), "stderr")]


def _homes(cells: list[Cell], release: Assignment) -> dict[int, int]:
    """For each of her cells that is one of the release's, that one's index there."""
    homes: dict[int, int] = {}
    tests = (
        lambda mine, ours: mine.stands_for(ours),
        lambda mine, ours: mine.source.strip() == ours.source.strip(),
        lambda mine, ours: bool(
            ours.nbgrader.get("solution")
            and {*functions_in(mine.source)} & {*functions_in(ours.source)}
        ),
    )
    for fits in tests:
        for place, ours in enumerate(release.notebook.cells):
            if place not in homes.values():
                free = (i for i, mine in enumerate(cells) if i not in homes and fits(mine, ours))
                if (index := next(free, None)) is not None:
                    homes[index] = place
    return homes


def build(
    content: bytes,
    release: Assignment,
    choice: Choice,
    verdicts: list[Verdict],
    pictures: Mapping[str, bytes],
) -> bytes:
    """`content` is the file of `release`. Where the student's file was unreadable, it is shown."""
    notebook, copier = json.loads(content), _Copier(pictures)
    given, by_id = release.notebook.cells, {verdict.grade_id: verdict for verdict in verdicts}
    pairs = _saved(choice)[:MAX_CELLS]
    homes = _homes([cell for cell, _ in pairs], release)
    hers = set(map(id, prose.own_cells(choice.notebook, release) if choice.notebook else ()))

    def released(place: int) -> Raw:
        ours = given[place]
        shown = copier.cell(ours, {}, own=False)
        if ours.nbgrader.get("solution") and pairs:
            shown["source"] = f"# {MISSING}" if ours.kind == "code" else f"*{MISSING}*"
        elif ours.kind == "code":
            shown["outputs"] = _verdict(by_id.get(ours.grade_id))
        return shown

    rows: list[tuple[int | None, Raw]] = []  # each cell to show, and its place in the release
    for index, (cell, raw) in enumerate(pairs):
        place, own = homes.get(index), id(cell) in hers
        marks = {} if place is None else given[place].nbgrader
        if place is not None and marks.get("grade") and not marks.get("solution"):
            rows += [(None, copier.cell(cell, raw, own))] * own  # she wrote in a test's cell
            rows.append((place, released(place)))
        elif place is not None or cell.source.strip():
            rows.append((place, copier.cell(cell, raw, own)))
    for place, ours in enumerate(given):
        needed = ours.nbgrader.get("grade") or ours.nbgrader.get("solution") or not pairs
        if needed and place not in homes.values():
            above = [(p, i) for i, (p, _) in enumerate(rows) if p is not None and p < place]
            rows.insert(max(above, default=(0, -1))[1] + 1, (place, released(place)))

    for number, (place, shown) in enumerate(rows):
        shown["id"] = f"cell-{number}"
        if place is not None and given[place].nbgrader:
            shown["metadata"]["nbgrader"] = given[place].nbgrader
    notebook |= {"cells": [shown for _, shown in rows], "nbformat_minor": 5}
    del notebook["metadata"]["cs4786_fingerprint"]
    return json.dumps(notebook).encode()
