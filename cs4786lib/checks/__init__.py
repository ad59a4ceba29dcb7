"""What an assignment's test cells call.

A test is a function whose parameters name the student's functions. It runs at once::

    @checks.test
    def two_points(covariance):
        checks.close(
            covariance(np.array([[0.0], [2.0]])),
            [[2]],
            "Sum the products of deviations from the mean.",
            mistakes={"Did you divide by n in place of n − 1?": [[1]]},
        )

The same cell gives the same verdict in the student's kernel and in the grader.
"""

from cs4786lib.checks.compare import (
    close,
    close_up_to_sign,
    coins,
    frequencies,
    parts,
    raises,
    same_partition,
    shape,
    that,
)
from cs4786lib.checks.running import test

__all__ = [
    "close",
    "close_up_to_sign",
    "coins",
    "frequencies",
    "parts",
    "raises",
    "same_partition",
    "shape",
    "test",
    "that",
]
