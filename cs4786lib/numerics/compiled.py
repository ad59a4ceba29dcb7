"""Plain loops at the speed of C.

Where each round of a loop needs the last, no array formula will do, and Python is a hundred times
too slow. `@compiled` has Numba turn the loop, just as it is written, into machine code.

Numba is slow to import and to compile. So it is imported at the first call, and it keeps what it
compiles on disk. `cs4786lib.precompile` compiles every loop ahead of time.
"""

import functools
import inspect
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from types import FunctionType
from typing import Annotated, Any, ParamSpec, TypeVar, get_args

import numpy as np
from numpy.typing import NDArray

# What the arguments of a compiled loop may be, besides int, float, bool and str.
Vector = Annotated[NDArray[np.float64], np.float64, 1]
Matrix = Annotated[NDArray[np.float64], np.float64, 2]
Matrices = Annotated[NDArray[np.float64], np.float64, 3]
IntVector = Annotated[NDArray[np.intp], np.intp, 1]
IntMatrix = Annotated[NDArray[np.intp], np.intp, 2]
Mask = Annotated[NDArray[np.bool_], np.bool_, 1]

LOOPS: dict[Callable, Callable] = {}
"""For each compiled function that has been imported, its plain loop."""

READY_MADE = "CS4786_COMPILED"
"""An environment variable that lists read-only folders of machine code, as the grader's does."""

P = ParamSpec("P")
R = TypeVar("R")


def compiled(loop: Callable[P, R]) -> Callable[P, R]:
    """Run `loop` as machine code. `loop.__wrapped__` is the same loop in Python, for a debugger.

    Each argument is converted to the type that its annotation names, so one compilation serves
    every call. Nothing checks an index, so the caller must have checked the shapes.
    """
    signature = inspect.signature(loop)
    kinds = [parameter.annotation for parameter in signature.parameters.values()]

    @functools.wraps(loop)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        if kwargs or len(args) != len(kinds):
            bound = signature.bind(*args, **kwargs)
            bound.apply_defaults()
            return machine_code(loop)(*map(_convert, bound.args, kinds))
        return machine_code(loop)(*map(_convert, args, kinds))

    LOOPS[call] = loop
    return call


def _convert(value: Any, kind: Any) -> Any:
    if isinstance(kind, type):
        return kind(value)
    array = np.ascontiguousarray(value, kind.__metadata__[0])
    return array if array.flags.writeable else array.copy()


@functools.cache
def machine_code(loop: Callable) -> Any:
    """Load the compiled `loop` from disk, or compile it and save it there."""
    import numba

    def numba_type(kind: Any) -> Any:
        if isinstance(kind, type):
            return numba.typeof(kind())
        _, dtype, ndim = get_args(kind)
        return numba.types.Array(numba.from_dtype(dtype), ndim, "C")

    types = tuple(numba_type(p.annotation) for p in inspect.signature(loop).parameters.values())
    # Where the loop calls another of its module, it must be shown that one's machine code.
    called = {
        inner.__name__: machine_code(inner)
        for inner in LOOPS.values()
        if inner.__globals__ is loop.__globals__ and inner.__name__ in loop.__code__.co_names
    }
    source = FunctionType(loop.__code__, loop.__globals__ | called)
    # Dividing by zero gives inf or nan, as in NumPy, and a sum may be added up in any order.
    code: Any = numba.njit(error_model="numpy", fastmath={"reassoc", "contract"})(source)
    if code is source:  # NUMBA_DISABLE_JIT is set
        return code
    with suppress(RuntimeError):  # no folder can be written, so each process compiles for itself
        code.enable_caching()
        _fetch_ready_made(loop, Path(code.stats.cache_path))
    code.compile(types)
    code.disable_compile()
    return code


def _fetch_ready_made(loop: Callable, cache: Path) -> None:
    """Numba reads no cache that it cannot write, so copy from such folders into its own."""
    file = Path(loop.__code__.co_filename)
    folders = [*os.environ.get(READY_MADE, "").split(os.pathsep), str(file.parent / "__pycache__")]
    for folder in filter(None, folders):
        for part in Path(folder).glob(f"{file.stem}.{loop.__name__}-*.nb?"):
            if not (cache / part.name).exists():
                with NamedTemporaryFile(dir=cache, delete=False) as copy:
                    copy.write(part.read_bytes())
                os.replace(copy.name, cache / part.name)  # so that nobody reads half of it
