"""Capping what one test shows: a print in an endless loop would otherwise hang the browser."""

import contextlib
import itertools
import sys
from collections.abc import Iterator
from typing import Any, TextIO

MAX_LINES, MAX_CHARACTERS, MAX_DISPLAYS = 200, 20_000, 20
CUT = "… Your code showed more than this. The rest is left out."


class _Capped:
    """A stream that passes on only the start of what it is given."""

    def __init__(self, stream: TextIO) -> None:
        self._stream, self._lines, self._characters = stream, MAX_LINES, MAX_CHARACTERS
        self.cut = False

    def write(self, text: str) -> int:
        if self._lines > 0 and self._characters > 0:
            shown = "".join(text[: self._characters].splitlines(True)[: self._lines])
            self._stream.write(shown)
            self._lines -= shown.count("\n")
            self._characters -= len(shown)
            self.cut = len(shown) < len(text)
        else:
            self.cut = self.cut or bool(text)
        return len(text)

    def flush(self) -> None:
        if not self.cut:
            self._stream.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextlib.contextmanager
def capped(notebook: dict[str, Any]) -> Iterator[None]:
    """Cap the text, the displays and the figures that the block makes in `notebook`'s kernel.

    Warnings go to stdout too, since nbgrader counts anything on stderr as a failure.
    """
    stream, shown = _Capped(sys.stdout), itertools.count()
    publisher = getattr(notebook.get("get_ipython", dict)(), "display_pub", None)

    def first_few(message: dict) -> dict | None:
        return message if next(shown) < MAX_DISPLAYS else None

    with contextlib.ExitStack() as stack:
        if publisher and hasattr(publisher, "register_hook"):
            publisher.register_hook(first_few)
            stack.callback(publisher.unregister_hook, first_few)
        try:
            with contextlib.redirect_stdout(stream), contextlib.redirect_stderr(stream):
                yield
        finally:
            pyplot: Any = sys.modules.get("matplotlib.pyplot")
            surplus = pyplot.get_fignums()[MAX_DISPLAYS:] if pyplot and publisher else []
            for number in surplus:
                pyplot.close(number)
            if stream.cut or surplus or next(shown) > MAX_DISPLAYS:
                print(f"\n{CUT}")
