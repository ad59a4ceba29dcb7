"""Prints the public modules of the allowed packages, and those of their names that are refused."""

import contextlib
import importlib
import io
import json
import pkgutil
import sys
import warnings

from cs4786lib.checks import borrowing

# Importing these runs a program, opens a browser, or gives setuptools' copy.
NOT_LIBRARIES = {"antigravity", "this", "idlelib", "turtledemo", "distutils", "lib2to3"}
NOT_PUBLIC = {"test", "tests", "conftest", "setup", "f2py", "mypy_plugin"}


def public_modules(name):
    last = name.split(".")[-1]
    if last.startswith("_") or last in NOT_PUBLIC | NOT_LIBRARIES:
        return
    try:
        module = importlib.import_module(name)
    except Exception:  # it is for another system
        return
    yield name, module
    for child in pkgutil.iter_modules(getattr(module, "__path__", [])):
        yield from public_modules(f"{name}.{child.name}")


def refusal(statement, name):
    notebook = {"__name__": "__main__"}
    try:
        exec(f"{statement}\ndef answer():\n    return {name}", notebook)
    except ImportError:
        return ""
    return borrowing.objection(borrowing.names_used(notebook["answer"], notebook), (), False)


def main():
    modules, refused, count = [], {}, 0
    for package in sorted(borrowing.ALLOWED):
        for path, module in public_modules(package):
            modules.append(path)
            for name in dir(module):
                if name.isidentifier() and name[0] != "_" and name not in ("None", "True", "False"):
                    count += 1
                    if reason := refusal(f"from {path} import {name}", name):
                        refused[f"{path}.{name}"] = reason
    return {"modules": modules, "refused": refused, "count": count}


if __name__ == "__main__":
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        found = main()
    json.dump(found, sys.stdout)
