"""The one form of an iterative method: `steps` yields each state, and `fit` keeps the `last`."""

import functools
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
State = TypeVar("State")


def stepwise(steps: Callable[P, Iterator[State]]) -> Callable[P, Iterator[State]]:
    """Run a generator up to its first state when it is called, so that bad input fails there.

    Left alone, a generator runs nothing, not even its checks, until a state is asked for.
    """

    @functools.wraps(steps)
    def start(*args: P.args, **kwargs: P.kwargs) -> Iterator[State]:
        states = steps(*args, **kwargs)
        return chain(iter(list(islice(states, 1))), states)

    return start


def last(states: Iterable[State]) -> State:
    """Run through the states, keeping only the latest.

    >>> last(n * n for n in range(4))
    9
    """
    return deque(states, maxlen=1).pop()


def settled(objectives: Sequence[float], tol: float) -> bool:
    """Whether a climb is over: its last two steps gained under `tol`, and the later one no more.

    One small gain is no proof. EM crosses a plateau in steps that are tiny, but growing.

    >>> settled([0, 9, 9.02, 9.03], tol=0.1), settled([0, 9, 9.01, 9.03], tol=0.1)
    (True, False)
    """
    gains = [abs(after - before) for before, after in pairwise(objectives[-3:])]
    if gains and gains[-1] == 0:
        return tol > 0
    return len(gains) == 2 and gains[1] <= gains[0] < tol
