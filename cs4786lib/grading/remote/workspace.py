"""The variables of one submission, in the student's process."""

import __future__

import builtins
import functools
import linecache
import random
import re
import sys
import traceback
import warnings
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from cs4786lib.checks import borrowing
from cs4786lib.grading.remote.stand_ins import Absent, Course, zip_with_stand_ins


def _print(*args: Any, file: Any = None, **options: Any) -> None:
    """Nobody reads what is printed here, so no time is spent on it."""
    if file not in (None, sys.stdout, sys.stderr):
        print(*args, file=file, **options)


@functools.cache
def _compiled(source: str) -> CodeType:
    filename = f"<statement {_compiled.cache_info().misses}>"
    linecache.cache[filename] = len(source), None, source.splitlines(True), filename
    return compile(source, filename, "exec", __future__.annotations.compiler_flag)


def _passed_a_stand_in(error: Exception) -> bool:
    for frame, number in traceback.walk_tb(error.__traceback__):
        known = {**frame.f_globals, **frame.f_locals}
        words = re.findall(r"\w+", linecache.getline(frame.f_code.co_filename, number))
        if any(isinstance(known.get(word), Absent) for word in words):
            return True
    return False


class Workspace:
    """Its public methods are what the grader may call."""

    def __init__(self) -> None:
        module = sys.modules["__main__"] = ModuleType("__main__")  # where pickle looks
        self.variables: dict[str, Any] = vars(module)
        self._identifiers: list[str] = []  # every name that occurs in the submission
        self._course = Course(library=False)
        self._settled: dict[str, Any] | None = None
        self._defaults = np.geterr(), sys.getrecursionlimit()
        self._builtins = vars(builtins) | {
            "__import__": self._import,
            "get_ipython": Absent("IPython"),
            "display": Absent("IPython.display"),
            "help": Absent("IPython.help"),
            "print": _print,
            "zip": zip_with_stand_ins,
            "exit": sys.exit,
            "quit": sys.exit,
        }

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Any = (),
        level: int = 0,
    ) -> Any:
        package = name.split(".")[0]
        if package in borrowing.ALLOWED:
            return builtins.__import__(name, None, None, fromlist, level)
        if package == "cs4786lib":
            if name != package and self._course.has(name):
                module = builtins.__import__(name, None, None, fromlist, level)
                return module if fromlist else self._course
            if name == package or not fromlist:
                return self._course
        absent = Absent(name if fromlist else package)
        if fromlist == ("*",):  # it might have supplied any name that nothing else has
            known = self.variables | self._builtins
            unknown = [n for n in self._identifiers if n not in known and n[0] != "_"]
            vars(absent)["__all__"] = unknown
        return absent

    def greet(self, identifiers: list[str], library: bool) -> None:
        self._identifiers, self._course = identifiers, Course(library)

    def restart(self) -> None:
        """Forget every variable, and undo the settings that notebooks commonly change."""
        self.variables.clear()
        self.variables |= {"__name__": "__main__", "__builtins__": dict(self._builtins)}
        self._settled = None
        np.seterr(**self._defaults[0])
        sys.setrecursionlimit(self._defaults[1])
        warnings.resetwarnings()
        random.seed(0)  # so that an answer which passes by luck does so every time
        np.random.seed(0)  # noqa: NPY002

    def run(self, source: str, late: bool) -> None:
        """Run one statement. A `late` one changes no name that the others had defined."""
        if late and self._settled is None:
            known = self._builtins | self.variables
            self._settled = {k: v for k, v in known.items() if not isinstance(v, Absent)}
        try:
            exec(_compiled(source), self.variables)
        except Exception as error:
            Absent.guesses += _passed_a_stand_in(error)
            raise
        finally:
            for name, value in (self._settled or {}).items():
                if self.variables.get(name, self._builtins.get(name)) is not value:
                    self.variables[name] = value

    def uses(self, name: str) -> list[str] | None:
        function = self.variables.get(name)
        return (
            sorted(borrowing.names_used(function, self.variables)) if callable(function) else None
        )

    def put(self, values: dict[str, Any]) -> None:
        self.variables.update(values)

    def value(self, name: str) -> Any:
        return self.variables[name]

    def call(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        try:
            result = self.variables[name](*args, **kwargs)
        except Exception as error:
            Absent.guesses += _passed_a_stand_in(error)
            raise
        parts = result if isinstance(result, tuple) else [result]
        Absent.guesses += any(isinstance(part, Absent) for part in parts)
        return result

    def guessed(self) -> bool:
        """Whether, since this was last asked, a stand-in made up a value or caused an error."""
        count, Absent.guesses = Absent.guesses, 0
        return count > 0
