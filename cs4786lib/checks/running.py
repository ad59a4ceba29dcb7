"""Running a test on the student's functions, wherever those live."""

import _thread
import builtins
import contextlib
import functools
import inspect
import signal
import threading
import time
from collections.abc import Callable, Collection, Iterator
from types import FunctionType
from typing import Any

from cs4786lib.checks import borrowing, compare, failure, quiet
from cs4786lib.checks.failure import Crash, Failure, NotAnswered, labeled, show
from cs4786lib.checks.plain import fingerprint, plain


class _OutOfTime(BaseException):
    """Not an ``Exception``, so that the student's own ``except`` does not swallow it."""


@contextlib.contextmanager
def _time_limit() -> Iterator[None]:
    """Stop this thread when it has used its CPU time. Only the main thread can be stopped."""
    if threading.current_thread() != threading.main_thread():
        yield
        return
    deadline, done = time.thread_time() + failure.CPU_SECONDS, threading.Event()

    def look(*_: object) -> None:
        if time.thread_time() > deadline and not done.is_set():
            raise _OutOfTime

    def tick() -> None:  # Windows has no timer signals, but Python can act as if one had come
        while not done.wait(0.25):
            _thread.interrupt_main(signal.SIGABRT)

    before, clock = signal.signal(signal.SIGABRT, look), threading.Thread(target=tick, daemon=True)
    clock.start()
    try:
        yield
    except _OutOfTime:
        raise Failure(failure.TOO_SLOW) from None
    finally:
        done.set()
        clock.join()
        signal.signal(signal.SIGABRT, before or signal.SIG_DFL)


def _guard(
    name: str, notebook: dict, objection: Callable[[set[str]], str], calls: list
) -> Callable:
    """Wrap the student's function `name` in the rules that hold for every task."""
    function = notebook.get(name)
    if not callable(function):
        raise Failure(f"There is no function called {name}. Run the cell that defines it.")
    if reason := objection(borrowing.names_used(function, notebook)):
        raise Failure(f"Your {name} {reason}")

    def guarded(*args: Any, **kwargs: Any) -> Any:
        calls[:] = [name, args, kwargs]
        before = fingerprint([args, kwargs])
        try:
            try:
                result = function(*args, **kwargs)
            except Failure:
                raise
            except (Exception, SystemExit) as error:
                raise failure.as_crash(error, notebook) from None
        except Crash as crash:
            raise (NotAnswered(name) if crash.kind == "NotImplementedError" else crash) from None
        if fingerprint([args, kwargs]) != before:
            calls.clear()
            raise Failure(
                f"Your {name} changed one of its arguments. `X -= …` and `X[i] = …` write into "
                "the caller's array: make a new one."
            )
        if result is None:
            raise Failure(f"Your {name} returned None. Did you forget `return`?")
        return plain(result)

    return guarded


def _unshadowed(body: Callable) -> Callable:
    """The test with Python's own `sum` and `max`, whatever the notebook has put in their place."""
    variables = {
        k: v for k, v in body.__globals__.items() if k[0] == "_" or k not in vars(builtins)
    }
    return FunctionType(body.__code__, variables, closure=body.__closure__)


def _describe(name: str, args: tuple, kwargs: dict) -> str:
    shown = [*map(show, args), *(f"{key}={show(value)}" for key, value in kwargs.items())]
    separator = ",\n" if any("\n" in text or len(text) > 30 for text in shown) else ", "
    arguments = separator.join(shown).replace("\n", "\n" + " " * (len(name) + 1))
    return labeled(call=f"{name}({arguments})")


def test(
    body: Callable | None = None, *, without: Collection[str] = (), library: bool = False
) -> Any:
    """Run the decorated test now, passing it the student's functions that its parameters name.

    The test fails if one of those functions changes an argument, returns anything but plain data,
    or uses a library other than NumPy, SciPy and Python's own. ``@test(without=["cov"])`` also
    rules out the functions or modules with those names, and ``library=True`` allows cs4786lib.
    """
    if body is None:
        return lambda body: test(body, without=without, library=library)
    notebook, calls = body.__globals__, []  # type: ignore[var-annotated]
    objection = functools.partial(borrowing.objection, without=without, library=library)
    names = inspect.signature(body).parameters
    try:
        with quiet.capped(notebook), _time_limit(), compare.one_test():
            _unshadowed(body)(*(_guard(name, notebook, objection, calls) for name in names))
    except Exception as error:
        problem = as_failure(error)
        if calls and not isinstance(problem, NotAnswered):
            problem.detail = f"{_describe(*calls)}\n{problem.detail}".strip()
        raise problem from None
    print(f"✓ {body.__name__.replace('_', ' ').strip()}")
    return notebook.get(body.__name__)  # so that a test's name never replaces a variable


def as_failure(error: Exception) -> Failure:
    """Describe an exception from a test's own code, which an odd result most likely caused."""
    if isinstance(error, Failure):
        return error
    if isinstance(error, AssertionError):  # its message might give a hidden test's answer away
        return Failure("That is not the right answer.", str(error))
    hint = "Your result is not what the task describes. Check its type, shape and values."
    return Failure(hint, f"{type(error).__name__}: {error}")
