"""Seeing which of the library's functions a call runs."""

import sys


def entered(call, *args, **options):
    """Return the names, such as "pca.covariance", of the library functions that the call enters.

    A method is "pca.PCA.transform". A compiled function is seen when Python calls it, but what it
    calls in turn is not.
    """
    names = set()

    def note(frame, event, _):
        module = frame.f_globals.get("__name__", "")
        if event != "call" or not module.startswith("cs4786lib."):
            return
        name = frame.f_code.co_qualname
        if name == "compiled.<locals>.call":
            module, name = frame.f_locals["loop"].__module__, frame.f_locals["loop"].__qualname__
        names.add(f"{module.rpartition('.')[2]}.{name}")

    before = sys.getprofile()
    sys.setprofile(note)
    try:
        call(*args, **options)
    finally:
        sys.setprofile(before)
    return names
