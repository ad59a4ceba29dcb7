"""The form of every model and result: it cannot be changed, prints briefly, and can be pickled."""

import reprlib
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any, TypeVar, dataclass_transform

import numpy as np

T = TypeVar("T")


class _Brief(reprlib.Repr):
    """Shows a few numbers in full, and of a larger array only the shape."""

    def repr_instance(self, x: Any, level: int) -> str:
        if isinstance(x, np.ndarray) and x.size <= 12:
            return " ".join(np.array2string(x, precision=4, separator=", ").split())
        if isinstance(x, float | np.floating):
            return f"{x:.6g}"
        if getattr(x, "shape", ()):
            return f"<array {x.shape}>"
        if is_dataclass(x):
            shown = [f.name for f in fields(x) if f.repr and not f.name.startswith("_")]
            parts = [f"{name}={self.repr1(getattr(x, name), level - 1)}" for name in shown]
            return f"{type(x).__name__}({', '.join(parts) if level > 0 else '...'})"
        return super().repr_instance(x, level)


def _brief(self: Any) -> str:
    return _Brief().repr1(self, 3)


@dataclass_transform(eq_default=False, frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[T]) -> type[T]:
    """Make a frozen dataclass that prints briefly.

    >>> @frozen
    ... class Fit:
    ...     weights: np.ndarray
    ...     labels: np.ndarray
    >>> Fit(np.array([0.5, 2]), np.zeros(500))
    Fit(weights=[0.5, 2. ], labels=<array (500,)>)
    """
    cls.__repr__ = _brief  # type: ignore[method-assign]
    return dataclass(frozen=True, eq=False, repr=False)(cls)


def set_fields(self: Any, **checked: Any) -> None:
    """Store the checked fields of a frozen object, from its ``__post_init__``.

    Arrays are copied, so that the caller cannot change the object afterwards.
    """
    for name, value in checked.items():
        object.__setattr__(self, name, value.copy() if isinstance(value, np.ndarray) else value)
