import inspect
import subprocess
import sys

import numpy as np
import pytest

from cs4786lib.numerics.compiled import IntVector, Matrix, compiled, machine_code
from cs4786lib.numerics.runs import last, stepwise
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
