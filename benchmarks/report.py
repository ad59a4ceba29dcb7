"""What a part of the benchmark hands back."""

import csv
from dataclasses import dataclass
from pathlib import Path


def table(header: list[str], rows: list[list[str]]) -> str:
    """A Markdown table."""
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


@dataclass(frozen=True)
class Report:
    """A row for each measurement, and the headline figures in Markdown."""

    header: list[str]
    rows: list[list[str]]
    summary: str = ""

    def save(self, path: Path) -> None:
        """Write the rows as CSV."""
        path.parent.mkdir(exist_ok=True)
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows([self.header, *self.rows])
