import inspect
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from cs4786lib.numerics.compiled import IntVector, Matrix, compiled, machine_code
from cs4786lib.numerics.runs import last, stepwise
from cs4786lib.precompile import precompile
from tests.paths import ROOT


@compiled
def pick(X: Matrix, columns: IntVector, divisor: float = 1.0):
    """Add up one entry of each row."""
    total = 0.0
    for i in range(len(X)):
        total += X[i, columns[i]]
    return total / divisor


def test_one_compilation_serves_every_type_and_layout():
    X = np.arange(6.0).reshape(2, 3)
    frozen = np.broadcast_to(X, X.shape)
    for same in X, X.astype(int), X.astype("f4"), np.asfortranarray(X), frozen, X.tolist():
        assert pick(same, np.array([2, 1], np.int8)) == 6
    assert pick(X, divisor=4, columns=[2, 1]) == 1.5
    assert len(machine_code(pick.__wrapped__).signatures) == 1


@compiled
def pick_twice(X: Matrix, columns: IntVector):
    return 2 * pick(X, columns, 1.0)


def test_one_loop_calls_another():
    assert pick_twice([[1, 2]], [1]) == 4


def test_infinities_behave_as_in_numpy():
    assert pick([[1]], [0], 0) == np.inf
    assert pick([[-np.inf], [1]], [0, 0]) == -np.inf


def test_a_reader_is_shown_the_plain_loop():
    assert "total += X[i, columns[i]]" in inspect.getsource(pick)
    assert pick.__doc__ == "Add up one entry of each row."


def test_importing_the_library_does_not_import_numba():
    code = (
        "import sys; from cs4786lib.clustering import kmeans; "
        "from cs4786lib.probabilistic import hmm; assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True, cwd=ROOT)


LOOP = """
from cs4786lib.numerics.compiled import compiled, machine_code

@compiled
def double(x: float):
    return 2 * x

assert double(2) == 4
print("compiled" if machine_code(double.__wrapped__).stats.cache_misses else "found")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the user's cache is moved as Linux allows")
def test_an_install_that_cannot_be_written_finds_its_code_or_compiles_it_once(tmp_path):
    (tmp_path / "loop.py").write_text(LOOP)

    def run(user_cache, **more):
        env = os.environ | {"PYTHONPATH": str(ROOT), "XDG_CACHE_HOME": str(tmp_path / user_cache)}
        env.pop("NUMBA_CACHE_DIR", None)
        command = [sys.executable, tmp_path / "loop.py"]
        return subprocess.check_output(command, env=env | more, text=True).strip()

    assert run("unused") == "compiled"
    # Permissions do not bind root, so send Numba elsewhere, as a read-only folder would.
    assert run("unused", NUMBA_CACHE_DIR=str(tmp_path / "elsewhere")) == "found"
    shutil.rmtree(tmp_path / "__pycache__")
    (tmp_path / "__pycache__").touch()  # now no such folder can be made
    assert [run("user"), run("user"), run("loop.py")] == ["compiled", "found", "compiled"]


def test_steps_check_at_the_call_and_go_no_further_than_asked():
    reached = []

    @stepwise
    def steps(n):
        if n < 0:
            raise ValueError("n is negative")
        for i in range(n):
            reached.append(i)
            yield i

    with pytest.raises(ValueError, match="negative"):
        steps(-1)
    assert list(steps(0)) == []
    states = steps(3)
    assert (next(states), reached) == (0, [0])
    assert last(states) == 2


def test_precompiling_reaches_every_loop():
    sources = [path.read_text("utf-8") for path in (ROOT / "cs4786lib").rglob("*.py")]
    folders = precompile()
    on_disk = {path.name.split("-")[0] for folder in folders for path in Path(folder).glob("*.nbi")}
    names = [name for s in sources for name in re.findall(r"@compiled\ndef (\w+)", s)]
    assert names and set(names) <= {name.split(".")[1] for name in on_disk}
