"""Finding the code in an answer that only shows something, and so cannot supply its result."""

import ast
import functools
import linecache
from collections.abc import Callable
from types import CodeType

SHOWS = {
    *("print", "pprint", "display", "write", "debug", "info", "warning", "log"),
    *("plot", "scatter", "imshow", "hist", "bar", "heatmap", "show", "title", "set_title"),
    *("set_description", "set_postfix"),
}
Place = tuple[int, int]


def _shows(node: ast.AST) -> bool:
    match node:
        case ast.Expr(value=ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name))):
            return name in SHOWS
    return False


def _locals_set(node: ast.AST) -> set[str]:
    """The names that `node` sets, if that is all it does."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        return {(alias.asname or alias.name).split(".")[0] for alias in node.names}
    if isinstance(node, ast.Assign) and all(isinstance(t, ast.Name) for t in node.targets):
        return set(map(ast.unparse, node.targets))
    return set()


def _idle(function: ast.FunctionDef) -> list[ast.stmt]:
    """The statements that show something, and those that only prepare what they show."""
    nodes = list(ast.walk(function))
    names = [n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)]
    shared = {name for n in nodes if isinstance(n, ast.Global | ast.Nonlocal) for name in n.names}
    candidates = [n for n in nodes if isinstance(n, ast.stmt) and (_shows(n) or _locals_set(n))]
    while True:  # take them all for idle, then give up each whose value other code reads
        inside = {part for statement in candidates for part in ast.walk(statement)}
        read = shared | {name.id for name in names if name not in inside}
        idle = [statement for statement in candidates if not _locals_set(statement) & read]
        if len(idle) == len(candidates):
            return idle
        candidates = idle


@functools.lru_cache(64)
def _spans(source: str) -> list[tuple[Place, Place]]:
    try:
        top = ast.parse(source).body
    except SyntaxError:
        return []
    methods = [node for c in top if isinstance(c, ast.ClassDef) for node in c.body]
    idle = [s for f in (*top, *methods) if isinstance(f, ast.FunctionDef) for s in _idle(f)]
    return [((s.lineno, s.col_offset), (s.end_lineno or 0, s.end_col_offset or 0)) for s in idle]


def only_shows(code: CodeType) -> Callable[[Place], bool]:
    """A test of whether a line and column of `code`'s source lie in code that only shows."""
    spans = _spans("".join(linecache.getlines(code.co_filename)))
    return lambda place: any(start <= place < end for start, end in spans)
