"""What takes the place of the libraries that the student's process does not have.

Plots and progress bars in an answer must cost nothing, so their stand-ins accept anything and do
nothing. An answer that relies on any other library is found out by `borrowing`.
"""

import dis
import importlib
import itertools
import operator
import sys
from collections.abc import Iterator
from typing import Any, TypeVar

import numpy as np

from cs4786lib.checks import borrowing

T = TypeVar("T")
NEVER_REAL = ("cs4786lib.display", "cs4786lib.course", "cs4786lib.grading")


class Absent(borrowing.StandIn):
    """Stands for the library, or the thing taken from it, that is called `name`.

    `guesses` counts the times that any of them made up a value, which may have changed a result.
    """

    guesses = 0
    __array_ufunc__ = None  # so that `array + absent` comes here too

    def __init__(self, name: str) -> None:
        super().__init__([name])
        self._name = name

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return Absent(f"{self._name}.{name}")

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        """Most calls give another stand-in. Those that code loops over give the real items."""
        if not borrowing.within(self._name, borrowing.HARMLESS):
            return _guess(self)
        items = args[0] if args else kwargs.get("iterable", kwargs.get("sequence", ()))
        match self._name.split("."):
            case [*_, "trange" | "tnrange"]:
                return Bar(range(*args))
            case [*_, "tenumerate"]:
                return enumerate(items, args[1] if len(args) > 1 else kwargs.get("start", 0))
            case ["tqdm", *_, "product"]:
                return itertools.product(*args)
            case [*_, "tzip"]:
                return zip(*args, strict=False)
            case ["tqdm", *_] | [*_, "track"]:
                return Bar(items)
            case [*_, "subplots"]:
                grid = _axes(*args, **kwargs)
                return (self, grid) if self._name.endswith("pyplot.subplots") else grid
            case [*_, "plots", "axes"]:
                columns = args[0] if args else kwargs.get("columns", 1)
                return _axes(columns * (args[1] if len(args) > 1 else kwargs.get("rows", 1)))
        return self

    def __iter__(self) -> Iterator[Any]:
        """As many items as the caller's ``a, b, c = …`` asks for."""
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        return iter([self] * (count if dis.opname[operation] == "UNPACK_SEQUENCE" else _guess(2)))

    def __array__(self, *_: Any, **__: Any) -> np.ndarray:
        return _guess(np.zeros(()))

    def __float__(self) -> float:
        return _guess(0.0)

    def __int__(self) -> int:
        return _guess(0)

    def __bool__(self) -> bool:
        return _guess(False)

    def __format__(self, _: str) -> str:
        return ""

    def __exit__(self, *_: object) -> None:
        pass


def _guess(value: T) -> T:
    Absent.guesses += 1
    return value


def zip_with_stand_ins(*columns: Any, strict: bool = False) -> Iterator[tuple]:
    """Python's `zip`, in which a row of colors, say, is as long as the data beside it."""
    absent = [type(column) is Absent for column in columns]
    if all(absent) or not any(absent):
        return zip(*columns, strict=strict)
    return zip(*(itertools.repeat(c) if type(c) is Absent else c for c in columns), strict=False)


def _itself(self: Absent, *_: Any) -> Absent:
    return self


_ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "matmul", "and", "or")
for _name in (
    *(side + name for name in _ARITHMETIC for side in ("", "r")),
    *("lt", "le", "gt", "ge", "neg", "abs", "round", "getitem", "setitem", "enter"),
):
    setattr(Absent, f"__{_name}__", _itself)


class Bar(Absent):
    """A progress bar over `items`."""

    def __init__(self, items: Any) -> None:
        super().__init__("tqdm")
        self._items, self.n = items, 0

    def update(self, n: int = 1) -> None:
        self.n += n

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __len__(self) -> int:
        return operator.length_hint(self._items)

    def __bool__(self) -> bool:
        return True


def _axes(nrows: int = 1, ncols: int = 1, /, *_: Any, **options: Any) -> Any:
    """Stand-ins in the shape that matplotlib's ``subplots`` gives."""
    grid = np.empty((options.get("nrows", nrows), options.get("ncols", ncols)), object)
    for place in np.ndindex(grid.shape):
        grid[place] = Absent("matplotlib.axes")
    if not options.get("squeeze", True):
        return grid
    return grid.item() if grid.size == 1 else grid.squeeze()


class Course(Absent):
    """cs4786lib. Its checks and datasets are real, and with `library` its algorithms too."""

    def __init__(self, library: bool) -> None:
        super().__init__("cs4786lib")
        self._library = library

    def has(self, module: str) -> bool:
        if self._library:
            return not borrowing.within(module, NEVER_REAL)
        return borrowing.within(module, ("cs4786lib.checks", "cs4786lib.datasets"))

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("__") and self.has(module := f"cs4786lib.{name}"):
            return importlib.import_module(module)
        return super().__getattr__(name)
