"""The ways in which a test fails."""

import builtins
import linecache
import re
import textwrap
import traceback
from typing import Any

import numpy as np

CPU_SECONDS = 10.0
"""What one test may spend in the student's code."""

TOO_SLOW = (
    "Your code ran out of time. Look for a loop that never ends, or for a Python loop over the "
    "data that NumPy could do in one step."
)

# What NumPy's and Python's commonest error messages usually mean in an assignment.
CAUSES = {
    "broadcast": "Two shapes do not fit: print them, and check each axis.",
    "matmul|not aligned": (
        "Two shapes do not fit: print them. In formulas a point is a column, but in X it is a row."
    ),
    "Cannot cast ufunc|Integers to negative": "Integers cannot hold fractions: use floats.",
    "must be of integer|only integers": "Positions must be integers: use dtype=int.",
    "truth value of an array": "An `if` needs one answer: use .any(), .all() or np.array_equal.",
}


class Failure(AssertionError):
    """A failed test.

    `hint` gives the likely cause and is always shown, so it must never quote a hidden test's
    data. `detail` gives the input, what was expected and what came, for visible tests only.
    """

    def __init__(self, hint: str, detail: str = "") -> None:
        super().__init__(hint)
        self.hint, self.detail = hint, detail

    def __str__(self) -> str:
        return f"{self.hint}\n\n{self.detail}".strip()

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback through the checking code."""
        return [f"\x1b[1m✗ {textwrap.fill(self.hint, 96)}\x1b[0m", "", self.detail]


class NotAnswered(Failure, NotImplementedError):
    """The function is still the stub."""

    def __init__(self, name: str) -> None:
        super().__init__(f"Not answered yet: replace `raise NotImplementedError()` in {name}.")


class Crash(Failure):
    """The student's code raised an exception."""

    def __init__(self, kind: str, message: str, line: str) -> None:
        where = f" at `{line}`" if line else ""
        cause = next((cause for sign, cause in CAUSES.items() if re.search(sign, message)), "")
        # The name is quoted only from the student's line, so it cannot be a hidden test's data.
        named = re.match(r"name '(\w+)' is not defined", message) if kind == "NameError" else None
        self.undefined = named[1] if named and named[1] in re.findall(r"\w+", line) else ""
        if named:
            what = f"`{self.undefined}`" if self.undefined else "A name"
            cause = f"{what} is not defined: check its spelling, and define or import it above."
        super().__init__(f"Your code raised {kind}{where}. {cause}".strip(), f"{kind}: {message}")
        self.kind, self.message, self.line = kind, message, line


def exception_class(kind: str) -> type[BaseException]:
    """The built-in or NumPy exception called `kind`; for any other name, ``Exception``."""
    found = np.linalg.LinAlgError if kind == "LinAlgError" else getattr(builtins, kind, None)
    return found if isinstance(found, type) and issubclass(found, BaseException) else Exception


def as_crash(error: BaseException, notebook: dict[str, Any]) -> Crash:
    """Describe `error` by its nearest standard class and the last line of `notebook` it passed."""
    kind = next(c.__name__ for c in type(error).__mro__ if exception_class(c.__name__) is c)
    line = ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals is notebook:
            line = linecache.getline(frame.f_code.co_filename, number).strip()
    return Crash(kind, str(error)[:500], line[:200])


def show(value: Any) -> str:
    """A short, readable form of any value."""
    with np.printoptions(precision=5, threshold=40, edgeitems=2, linewidth=84, legacy="1.25"):
        if isinstance(value, np.ndarray):
            text = np.array2string(value, separator=", ")
        elif isinstance(value, np.random.Generator):
            text = "<a Generator>"
        else:
            text = "<a function>" if callable(value) else repr(value)
    return text if len(text) <= 600 else text[:600] + " …"


def labeled(**values: str) -> str:
    """Lines of ``label: text``, with the texts lined up."""
    indent = "\n" + " " * 10
    return "\n".join(f"{k + ':':<10}{indent.join(v.splitlines())}" for k, v in values.items())
