import pickle
from dataclasses import FrozenInstanceError

import numpy as np
import pytest

from cs4786lib.numerics.frozen import frozen, set_fields
from cs4786lib.numerics.inputs import as_vector
from tests.tracing import entered


@frozen
class Line:
    weights: np.ndarray
    history: tuple = ()

    def __post_init__(self):
        set_fields(self, weights=as_vector(self.weights, "weights"))


def test_fields_are_checked_copied_and_frozen():
    weights = np.ones(2)
    line = Line(weights)
    weights[0] = 5
    assert pickle.loads(pickle.dumps(line)).weights.tolist() == [1, 1]
    with pytest.raises(FrozenInstanceError):
        line.weights = weights
    assert "arrays.as_vector" in entered(Line, weights)


def test_a_long_history_prints_briefly():
    assert len(repr(Line(np.ones(500), (Line(np.ones(500)),) * 500))) < 400
