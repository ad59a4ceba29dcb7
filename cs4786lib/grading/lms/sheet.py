"""The instructor's own CSV file, in which cells can be set without changing any other byte."""

import csv
import hashlib
import io
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from cs4786lib.grading.errors import CourseError

MAX_BYTES = 50_000_000


@dataclass(eq=False)
class Row:
    """`text` is the row as it stood in the file."""

    cells: list[str]
    text: str

    def __getitem__(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""


def plain(title: str) -> str:
    return " ".join(title.split()).casefold()


def _rows(text: str, delimiter: str) -> list[Row]:
    lines = io.StringIO(text, newline="").readlines()
    reader, rows, start = csv.reader(lines, delimiter=delimiter), [], 0
    for cells in reader:
        rows.append(Row(cells, "".join(lines[start : reader.line_num])))
        start = reader.line_num
    return rows


class Sheet:
    """A CSV file whose header is the first row that has a column called one of `keys`.

    Bytes that are not UTF-8, as in Excel's plain CSV, pass through without being understood.
    """

    def __init__(self, path: Path, keys: Sequence[str], cure: str = "") -> None:
        self.name, facts = path.name, path.stat()
        if facts.st_size > MAX_BYTES:
            raise CourseError(f"{self.name} is over {MAX_BYTES // 10**6} MB: it is no grade sheet.")
        content = path.read_bytes()
        self.saved = facts.st_mtime_ns
        self.stamp = f"{facts.st_mtime_ns} {hashlib.sha256(content).hexdigest()}"
        whole = content.decode(errors="surrogateescape")
        text = whole.removeprefix("\ufeff")
        self._mark = whole[: len(whole) - len(text)]
        self.lossy = bool(re.search("[\udc80-\udcff]", text))
        if "\0" in text:
            raise CourseError(f'{self.name} is not a CSV file. Save it as "CSV UTF-8".')
        try:
            # The delimiter is the one that splits the header; title rows would mislead a guess.
            found = [
                (number, delimiter, rows, key)
                for delimiter in ",;\t"
                for rows in [_rows(text, delimiter)]
                for number, row in enumerate(rows[:50])
                for key in keys
                if len(row.cells) > 1 and self.folded(key) in map(self.folded, row.cells)
            ]
        except csv.Error as error:
            raise CourseError(f"{self.name} cannot be read as CSV: {error}.") from None
        if not found:
            raise CourseError(f"{self.name} has no column called {keys[0]}. {cure}".strip())
        above, self._delimiter, self._all, key = min(found, key=lambda entry: entry[0])
        self.header, self.rows = self._all[above], self._all[above + 1 :]
        self.key = cast(int, self.find(key))
        numbers = [cell.strip() for row in self.rows for cell in row.cells]
        commas = any(re.fullmatch(r"\d+,\d{1,2}", number) for number in numbers)
        points = any(re.fullmatch(r"\d+\.\d{1,2}", number) for number in numbers)
        self._decimal_comma = commas or (self._delimiter == ";" and not points)

    def folded(self, text: str) -> str:
        """`text` for comparing with the sheet's: without what the sheet cannot spell."""
        text = unicodedata.normalize("NFC", text)
        return plain(re.sub(r"[^\0-\x7f]|\?", "", text) if self.lossy else text)

    def find(self, title: str) -> int | None:
        cells = map(self.folded, self.header.cells)
        matches = [i for i, cell in enumerate(cells) if cell == self.folded(title)]
        if len(matches) > 1:
            raise CourseError(f"{self.name} has two columns called {title}. Remove one.")
        return matches[0] if matches else None

    def set(self, row: Row, column: int, value: float) -> None:
        text = f"{value:.2f}".rstrip("0").rstrip(".")
        text = text.replace(".", ",") if self._decimal_comma else text
        line, gap = row.text.rstrip("\r\n"), self._delimiter
        fields = re.findall(rf'((?:"(?:[^"]|"")*")?[^{gap}]*){gap}', line + gap)
        for cells, new in (fields, f'"{text}"' if gap in text else text), (row.cells, text):
            cells += [""] * (column + 1 - len(cells))
            cells[column] = new
        row.text = gap.join(fields) + row.text[len(line) :]

    def content(self) -> bytes:
        text = self._mark + "".join(row.text for row in self._all)
        return text.encode(errors="surrogateescape")


def number(text: str) -> float | None:
    """The value of ``12.5`` or ``12,5``; None for anything else, like the unclear ``1,000``."""
    found = re.fullmatch(r"(\d+)(?:[.,](\d{1,2}|\d{4,}))?", text)
    return float(f"{found[1]}.{found[2] or 0}") if found else None
