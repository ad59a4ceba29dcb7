"""Keeping small problems on one thread.

NumPy and SciPy each bring a pool of threads, which spin for a while after a call. When calls to
the two alternate, the pools fight over the cores, and a small problem takes ten times as long.
"""

from contextlib import AbstractContextManager, nullcontext
from functools import cache

import scipy.linalg  # noqa: F401 (its pool must be loaded before the pools are listed)
from threadpoolctl import ThreadpoolController


@cache
def _pools() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def threads_for(side: int) -> AbstractContextManager:
    """Return a context in which to hand SciPy a square matrix with this many rows.

    The tiniest wake no threads, and the largest gain from them.
    """
    return _pools().limit(limits=1) if 64 < side < 3000 else nullcontext()
