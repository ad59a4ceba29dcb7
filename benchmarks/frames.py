"""The kernel's CPU time for one frame of each explorer, beside ``interact`` with pyplot.

Run as a program on one notebook, this prints a JSON row for each of its explorers.
"""

import contextlib
import io
import json
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from IPython.core.pylabtools import print_figure

from cs4786lib.display import theme
from cs4786lib.display.explorer import Explorer
from cs4786lib.grading import notebooks

MOVES = 8


def moves(explorer: Explorer) -> Iterator[dict[str, Any]]:
    """Yield positions, each of which takes one control a little further through its range."""
    for name, knob in explorer.knobs.items():
        for stop in [
            *np.unique(np.linspace(0, len(knob.values) - 1, MOVES, dtype=int)),
            knob.start,
        ]:
            yield {name: int(stop)}
    for name, pointer in explorer.pointers.items():
        (left, right), (bottom, top) = explorer.screen.panels[name]["limits"]
        for part in np.linspace(0.2, 0.8, MOVES).tolist():
            point = [left + part * (right - left), bottom + part**2 * (top - bottom)]
            yield {name: [point, *(pointer.start if pointer.kind == "add" else pointer.start[1:])]}


def as_interact_would(explorer: Explorer) -> None:
    """A new pyplot figure, the same drawing, and the inline backend's PNG, at the same pixels.

    The layout engine is off, as it is by default, and ``interact``'s own messages are left out.
    """
    import matplotlib.pyplot as plt

    size = explorer.stage.figure.get_size_inches()
    figure, axes = plt.subplots(
        **explorer.stage.grid, figsize=size, dpi=theme.DPI, layout="none", squeeze=False
    )
    axes = axes.ravel()
    explorer.draw(axes[0] if len(axes) == 1 else axes, *explorer.data, **explorer.settings())
    print_figure(figure, "png", base64=True)
    plt.close(figure)


def measure(explorer: Explorer) -> dict[str, Any]:
    ours, peer = [], []
    for move in moves(explorer):
        before, start = explorer.screen.frame, time.process_time()
        explorer.move(move)
        middle = time.process_time()
        if explorer.screen.frame is not before:
            as_interact_would(explorer)
            ours.append(middle - start)
            peer.append(time.process_time() - middle)
    medians = {"ours": statistics.median(ours), "peer": statistics.median(peer)}
    return {"name": explorer.draw.__name__, "worst": max(ours), **medians}


def main(path: Path) -> None:
    matplotlib.use("agg")
    import matplotlib.pyplot as plt

    variables: dict[str, Any] = {"__name__": "__main__"}
    found: list[Explorer] = []
    with contextlib.redirect_stdout(io.StringIO()):
        for cell in notebooks.read(path).code:
            exec(cell.source, variables)
            plt.close("all")
            found += [v for v in variables.values() if isinstance(v, Explorer) and v not in found]
    print(json.dumps([measure(e) for e in found if e.knobs or e.pointers]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
