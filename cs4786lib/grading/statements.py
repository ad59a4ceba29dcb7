"""A cell's code as top-level statements, each with the names that it sets and reads."""

import ast
import builtins
import functools
import re
import symtable
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

FUNCTION, IMPORT, CONSTANT, SETTING, OTHER = "function", "import", "constant", "setting", "other"
ANY_NAME = "*"
"""What a statement sets when it imports everything."""

# The magics that run their code as if they were not there.
TIMERS = re.compile(r"\A\s*%%(time|capture|prun)\b.*|(^\s*|=\s*)%time\s+", re.MULTILINE)
PYLAB = re.compile(r"^(?:%pylab\b.*|from pylab import \*)", re.MULTILINE)
PYLAB_IMPORTS = "import numpy as np; import matplotlib.pyplot as plt\n" + "\n".join(
    f"from {module} import *"
    for module in ("numpy", "numpy.random", "numpy.linalg", "matplotlib.pyplot")
)
SETTERS = re.compile(r"\b(seed|set\w*|filterwarnings|simplefilter)$")
IMMUTABLE = (ast.Constant, ast.Tuple, ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop, ast.Load)
IN_PLACE = {*dir(list), *dir(dict), *dir(set)} - {*dir(tuple), *dir(frozenset), *dir(Mapping)}
UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass(frozen=True)
class Statement:
    """`sets` and `reads` hold global names; `reads` includes those in the bodies of functions.

    `alters` are the variables that it visibly changes in place, as ``a[0] = 1`` does. A `SETTING`
    changes how the whole process behaves, as ``np.seterr(…)`` does.
    """

    source: str
    kind: str
    sets: frozenset[str]
    reads: frozenset[str]
    alters: frozenset[str]
    is_stub: bool


def parse(source: str) -> list[ast.stmt]:
    """IPython's magics and shell commands become calls to ``get_ipython()``."""
    source = PYLAB.sub(PYLAB_IMPORTS, source)
    try:
        return ast.parse(source).body
    except SyntaxError:
        from IPython.core.inputtransformer2 import TransformerManager  # slow, seldom needed

        return ast.parse(TransformerManager().transform_cell(TIMERS.sub(r"\2", source))).body


def _is_stub(function: ast.FunctionDef) -> bool:
    if any(isinstance(node, ast.Return) for last in function.body[::-1] for node in ast.walk(last)):
        return False
    idle = (isinstance(getattr(n, "value", n), ast.Constant | ast.Pass) for n in function.body)
    return all(idle) or "raise NotImplementedError" in ast.unparse(function.body[-1])


def _is_test_or_figure(node: ast.stmt) -> bool:
    decorators = map(ast.unparse, getattr(node, "decorator_list", ()))
    return any(text.startswith(("checks.test", "explore(")) for text in decorators)


def _kind(node: ast.stmt) -> str:
    match node:
        case ast.FunctionDef():
            return FUNCTION
        case ast.Import() | ast.ImportFrom():
            return IMPORT
        case ast.Assign(value=value) if all(isinstance(n, IMMUTABLE) for n in ast.walk(value)):
            return CONSTANT
        case ast.Expr(value=ast.Call(func=called)) if SETTERS.search(ast.unparse(called)):
            return SETTING
    return OTHER


def _altered(node: ast.AST) -> Iterator[str]:
    """Each ``a`` in an ``a.b = …``, ``a[…] = …`` or ``a.append(…)`` that runs when `node` does."""
    match node:
        case ast.FunctionDef() | ast.ClassDef() | ast.Lambda():
            return
        case (
            ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del())
        ):
            yield from re.findall(r"^\w+", ast.unparse(node))
        case ast.Attribute(value=ast.Name(id=name), attr=method) if method in IN_PLACE:
            yield name
    for child in ast.iter_child_nodes(node):
        yield from _altered(child)


def _inner_globals(scope: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    for inner in scope.get_children():
        everything = isinstance(inner, symtable.Class)  # a class's body may read what it sets
        for symbol in inner.get_symbols():
            # In a function called `top`, symtable takes the local names for global as well.
            shared = symbol.is_declared_global() or (symbol.is_global() and not symbol.is_local())
            yield from [symbol] if everything or shared else []
        yield from _inner_globals(inner)


def _describe(node: ast.stmt) -> Statement:
    source, kind = ast.unparse(node), _kind(node)
    scope = symtable.symtable(source, "<cell>", "exec")
    outer, inner = scope.get_symbols(), list(_inner_globals(scope))
    sets = {s.get_name() for s in outer if s.is_assigned() or s.is_imported()}
    if re.search(r"^ *from \S+ import \*$", source, re.MULTILINE):
        sets.add(ANY_NAME)
    reads = {s.get_name() for s in (*outer, *inner) if s.is_referenced()}
    alters = {*_altered(node), *(s.get_name() for s in inner if s.is_declared_global())}
    is_stub = isinstance(node, ast.FunctionDef) and _is_stub(node)
    return Statement(source, kind, frozenset(sets), frozenset(reads), frozenset(alters), is_stub)


@functools.lru_cache(256)  # most cells are the same in a whole class's notebooks
def statements(source: str) -> list[Statement]:
    """The statements of a cell, less its tests and explorers. Raises one of `UNPARSABLE`."""
    with warnings.catch_warnings(action="ignore"):
        return [_describe(node) for node in parse(source) if not _is_test_or_figure(node)]


@functools.lru_cache(256)
def free_names(source: str) -> frozenset[str]:
    """The global names that `source` reads without setting them, its tests included."""
    with warnings.catch_warnings(action="ignore"):
        found = [_describe(node) for node in parse(source)]
    reads = frozenset().union(*(statement.reads for statement in found))
    return reads.difference(*(statement.sets for statement in found), dir(builtins))


def names_meant(source: str) -> set[str]:
    """The names that a cell with a syntax error seems meant to set."""
    pattern = r"^(?:def|class)\s+(\w+)|^([\w, ]+)=|^(?:from .*)?import (.*)"
    found = re.findall(pattern, source, re.MULTILINE)
    return set(re.findall(r"\w+", " ".join(map("".join, found))))
