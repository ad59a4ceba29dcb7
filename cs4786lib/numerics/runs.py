"""The one form of an iterative method: `steps` yields each state, and `fit` keeps the `last`."""

import functools
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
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
