"""Compile all the library's loops ahead of time: ``python -m cs4786lib.precompile``.

Otherwise each is compiled at its first call, which takes a second or two.
"""

import functools
from importlib import import_module
from pathlib import Path

from cs4786lib.numerics.compiled import LOOPS, machine_code

PACKAGE = Path(__file__).parent


@functools.cache
def precompile() -> list[str]:
    """Compile whatever is not on disk yet, and return the folders that hold the machine code."""
    for path in sorted(PACKAGE.glob("*/*.py")):
        if b"\n@compiled" in path.read_bytes():
            import_module(f"{PACKAGE.name}.{path.parent.name}.{path.stem}")
    ours = [loop for loop in LOOPS.values() if loop.__module__.startswith(PACKAGE.name)]
    stats = [code.stats for code in map(machine_code, ours) if hasattr(code, "stats")]
    return sorted({each.cache_path for each in stats if each.cache_path})


if __name__ == "__main__":
    precompile()
