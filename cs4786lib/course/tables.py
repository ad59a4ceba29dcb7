"""Tables in the terminal. Text that came from a student is printed as it is."""

import re

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text


def text(content: str, style: str = "") -> Text:
    """`content` with no markup read into it, and no character that could steer the terminal."""
    return Text(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", content), style)


def terminal() -> Console:
    console = Console(highlight=False)
    console.file.reconfigure(errors="replace")  # type: ignore[attr-defined]
    return console


def new_table(title: str, *columns: str) -> Table:
    folding = (Column(name, overflow="fold") for name in columns)
    return Table(*folding, title=title, title_justify="left", title_style="bold", box=box.SIMPLE)
