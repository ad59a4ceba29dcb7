"""Tables whose columns have names, such as pandas' DataFrame."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any, TypeAlias

Names: TypeAlias = tuple[Hashable, ...] | None
"""The names of a table's columns, or None for a plain array."""


def column_names(X: Any) -> Names:
    """Return the names of the columns of `X`, for a model to keep."""
    return tuple(X.columns) if hasattr(X, "columns") else None


def by_name(X: Any, names: Names, name: str = "X") -> Any:
    """Return the columns of `X` that have these `names`, in that order.

    Where either side has no names, or merely counts 0, 1, 2, …, columns go by position.
    """
    given = column_names(X)
    if names is None or given is None or given == names:
        return X
    if absent := [column for column in names if column not in given]:
        if any(side == tuple(range(len(side))) for side in (names, given)):
            return X
        raise ValueError(
            f"{name} has no column {absent[0]!r}, which the model needs. Rename its columns, "
            f"or pass np.asarray({name}) to take them by position."
        )
    if twice := [column for column in names if given.count(column) + names.count(column) > 2]:
        raise ValueError(f"Two columns are called {twice[0]!r}. Give each a name of its own.")
    return X[list(names)]


def with_names(model: Any, names: Names) -> Any:
    """Return a model that was fitted on a table's bare numbers, with that table's column names."""
    keeps_names = "names" in getattr(model, "__dataclass_fields__", ())
    return replace(model, names=names) if names and keeps_names else model


def entry(X: Any, name: str, index: tuple[int, ...]) -> str:
    """Say which entry of `X` is meant, with its column's name if it has one.

    >>> entry([[1, 2]], "X", (0, 1))
    'X[0, 1]'
    """
    place = f"{name}[{', '.join(map(str, index))}]" if index else name
    names = column_names(X)
    return f"{place}, in column {names[index[1]]!r}," if names and len(index) == 2 else place
