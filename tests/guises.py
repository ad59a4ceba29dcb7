"""The same values in other types, as a right answer might return them or pass them on."""

import numpy as np


def is_numeric(value):
    """Whether `value` is a number, an array of numbers, or a list of numbers."""
    if isinstance(value, list):
        return all(np.isscalar(item) and is_numeric(item) for item in value)
    return not isinstance(value, tuple | dict) and np.asarray(value).dtype.kind in "biuf"


def on_numbers(change):
    """A guise that hands `change` each number or array. Where it returns None, that one stays."""

    def dress(value):
        if is_numeric(value):
            changed = change(np.asarray(value))
            return value if changed is None else changed
        if isinstance(value, tuple | list):
            return type(value)(map(dress, value))
        return {k: dress(v) for k, v in value.items()} if isinstance(value, dict) else value

    return dress


def cast(kinds, dtype, lossless=False):
    @on_numbers
    def dress(a):
        with np.errstate(all="ignore"):
            if a.dtype.kind in kinds and not (lossless and (a.astype(dtype) != a).any()):
                return a.astype(dtype)[()]
        return None

    return dress


def stacked(value):
    """One array for a tuple or list whose entries have one shape."""
    if not isinstance(value, tuple | list):
        return value
    parts = [stacked(part) for part in value]
    if all(map(is_numeric, parts)) and len({np.shape(part) for part in parts}) == 1:
        return np.array(parts)
    return type(value)(parts)


def swapped(value):
    """Lists for tuples, and tuples for lists."""
    if not isinstance(value, tuple | list):
        return value
    return (list if isinstance(value, tuple) else tuple)(map(swapped, value))


single = cast("f", np.float32)
lists = on_numbers(lambda a: a.tolist())
flat_lists = on_numbers(lambda a: a.tolist() if a.ndim == 1 else None)

RESULTS = {
    "float32": single,
    "float32, then lists": lambda value: lists(single(value)),
    "float16": cast("iuf", np.float16),
    "complex": cast("f", complex),
    "lists and Python numbers": lists,
    "lists for vectors": flat_lists,
    "tuples for arrays": on_numbers(lambda a: tuple(a) if a.ndim else None),
    "0-d arrays, and arrays for lists": on_numbers(lambda a: a),
    "one array for a tuple": stacked,
    "lists for tuples, and the reverse": swapped,
    "floats for whole numbers": cast("biu", float),
    "integers for whole floats and Booleans": cast("bf", int, lossless=True),
    "uint8 where it fits": cast("bi", np.uint8, lossless=True),
    "Booleans for 0 and 1": cast("iuf", bool, lossless=True),
    "np.matrix": on_numbers(lambda a: a.view(np.matrix) if a.ndim == 2 else None),
    "columns": on_numbers(lambda a: a[..., None] if a.ndim < 2 else None),
    "sets": on_numbers(lambda a: set(a.tolist()) if a.ndim == 1 else None),
}
"""Guises for what an answer returns."""

ARGUMENTS = {
    "lists and Python numbers": lists,
    "lists for vectors": flat_lists,
    "lists of rows": on_numbers(lambda a: list(a) if a.ndim else None),
    "arrays for lists": on_numbers(lambda a: a[()]),
}
"""Guises for what an answer passes to a function that it was handed."""


def differ(a, b):
    """Whether a test could tell the two values apart."""
    if type(a) is not type(b):
        return True
    if isinstance(a, np.ndarray):
        return (a.dtype, a.shape) != (b.dtype, b.shape)
    if isinstance(a, dict):
        return differ([*a.values()], [*b.values()])
    return isinstance(a, tuple | list) and any(map(differ, a, b))
