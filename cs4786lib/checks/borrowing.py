"""Finding out which libraries a student's function relies on, by reading it, not running it."""

import dis
import functools
import sys
from collections.abc import Collection, Iterable, Iterator
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from cs4786lib.checks.showing import only_shows

ALLOWED = {"numpy", "scipy", *sys.stdlib_module_names}
HARMLESS = (
    *("matplotlib", "mpl_toolkits", "seaborn", "plotly", "tqdm", "rich"),
    *("IPython", "ipykernel", "ipywidgets"),
    *("cs4786lib.checks", "cs4786lib.datasets", "cs4786lib.display", "cs4786lib.public"),
)
EXCLUDED = ("scipy.cluster",)  # ready-made answers
IMPORTERS = ("__import__", "import_module")


class StandIn:
    """Takes the place of something that lives in another process, and lists what that uses."""

    def __init__(self, uses: Iterable[str]) -> None:
        self._uses = set(uses)


def _references(code: CodeType) -> Iterator[tuple[bool, list[str]]]:
    """Yield each chain like ``a.b.c`` in `code`, and whether it is an import statement.

    A chain that does not start at a global variable has "" as its first name. Code that only
    prints or plots is passed over.
    """
    chain, imported, importing, idle = [""], "", False, only_shows(code)
    for step in dis.get_instructions(code):
        where = step.positions
        if where and idle((where.lineno or 0, where.col_offset or 0)):
            continue
        if step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            chain.append(step.argval)
        elif step.opname != "EXTENDED_ARG":
            yield False, chain
            importing = importing or chain[-1] in IMPORTERS
            chain = [step.argval if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") else ""]
        if step.opname == "IMPORT_NAME" or (importing and step.opname == "LOAD_CONST"):
            imported, importing = str(step.argval), False
            yield True, [imported]
        elif step.opname == "IMPORT_FROM":
            yield True, [imported, step.argval]
    yield False, chain
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _references(constant)


def _home(module: object) -> str:
    """`module`'s name if it is a package's, and "builtins" if it is one that Python made up.

    Compiled code and named tuples claim modules, like ``_cython_3_2``, that nobody installed.
    """
    package = sys.modules.get(str(module).split(".")[0])
    installed = getattr(getattr(package, "__spec__", None), "name", None)
    return str(module) if installed == str(module).split(".")[0] else "builtins"


def names_used(function: Any, notebook: dict[str, Any]) -> set[str]:
    """The dotted names that `function` uses, itself or through other code in `notebook`.

    An attribute of a local variable, whose origin is unknown, is listed as ``.name``.
    """
    found: set[str] = set()
    seen: dict[int, Any] = {}

    def visit(value: Any, attributes: Iterable[str] = ()) -> None:
        suffix = "".join(f".{name}" for name in attributes)
        if isinstance(value, StandIn):
            found.update(name + suffix for name in value._uses)
            return
        if isinstance(value, ModuleType):
            found.add(_home(value.__name__) + suffix)
            return
        named = value if isinstance(getattr(value, "__name__", None), str) else type(value)
        module = getattr(named, "__module__", None)
        if module != notebook.get("__name__"):
            found.add(f"{_home(module)}.{named.__name__}{suffix}")
        if id(value) not in seen:
            seen[id(value)] = value
            for part in _parts(value, notebook):
                visit(part)
            if isinstance(value, FunctionType) and value.__globals__ is notebook:
                read(value.__code__)

    def read(code: CodeType) -> None:
        for is_import, chain in _references(code):
            if is_import or (not chain[0] and len(chain) > 1):
                found.add(".".join(chain))
            elif chain[0] in notebook:
                visit(notebook[chain[0]], chain[1:])

    visit(function)
    return found


def _parts(value: Any, notebook: dict[str, Any]) -> list[Any]:
    """The objects that `value` carries around and might call."""
    if isinstance(value, functools.partial):
        return [value.func, *value.args, *value.keywords.values()]
    if isinstance(value, MethodType | staticmethod | classmethod):
        return [value.__func__]
    if isinstance(value, FunctionType) and value.__globals__ is notebook:
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        return [*cells, *(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
    if isinstance(value, dict | list | tuple):
        return [v for v in (value.values() if isinstance(value, dict) else value) if callable(v)]
    if isinstance(value, type):
        ours = value.__module__ == notebook.get("__name__")
        return [*value.__bases__, *filter(callable, vars(value).values())] if ours else []
    return [type(value), getattr(value, "__wrapped__", None)]


def within(name: str, packages: Iterable[str]) -> bool:
    return any(f"{name}.".startswith(f"{package}.") for package in packages)


def objection(names: Collection[str], without: Collection[str], library: bool) -> str:
    """Why code that uses `names` is not acceptable, or "" if it is.

    `without` holds names, or runs of them like ``sparse.csgraph``, that the task rules out.
    With `library`, the reference library is allowed.
    """
    for name in sorted(names, key=lambda name: (-name.count("."), name)):
        package = name.split(".")[0]
        if within(name, HARMLESS) or name == "cs4786lib":
            continue
        allowed = package in ALLOWED or not package or (library and package == "cs4786lib")
        if not allowed or within(name, EXCLUDED):
            shown = "the reference library, cs4786lib" if package == "cs4786lib" else package
            shown = next((part for part in EXCLUDED if within(name, [part])), shown)
            return f"uses {shown}. Write the algorithm yourself, with NumPy and SciPy."
        for ruled_out in without:
            if f".{ruled_out}." in f".{name}.":
                return f"uses `{ruled_out}`, which this task asks you to do without."
    return ""
