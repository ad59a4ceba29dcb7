"""Drawing a neural network: how its units are wired, and what each one responds to."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from cs4786lib.display import plots, theme


def _written(number: float) -> str:
    return f"{round(number, 2) + 0.0:.2f}".replace("-", "−")  # adding 0 turns −0 into 0


def wiring(
    ax: Axes,
    inside: Sequence[Sequence[str]],
    names: Sequence[str] = (),
    *,
    wires: Sequence[ArrayLike] = (),
    color: str = theme.INK,
    size: float = 34,
) -> None:
    """Draw layers of units from left to right, each joined to the next.

    ``inside[l][c]`` is written in unit c of layer l, and ``names[l]`` under that layer.
    The number ``wires[l][c][j]`` goes on the wire from unit j of layer l to unit c of the next.
    """
    layers = [
        np.array([[depth, (len(texts) - 1) / 2 - c] for c in range(len(texts))])
        for depth, texts in enumerate(inside)
    ]
    for tails, heads in pairwise(layers):
        plots.segments(ax, tails.repeat(len(heads), axis=0), np.tile(heads, (len(tails), 1)))
    for (tails, heads), numbers in zip(pairwise(layers), wires, strict=False):
        for (c, j), number in np.ndenumerate(np.asarray(numbers, dtype=float)):
            along = 0.5 if tails[j, 1] == heads[c, 1] or len(heads) == 1 else 0.67  # off a crossing
            x, y = tails[j] + along * (heads[c] - tails[j])
            ground = {"fc": "white", "lw": 0, "pad": 1}
            ax.text(x, y, _written(number), ha="center", va="center", color=color, bbox=ground)
    for places, texts in zip(layers, inside, strict=True):
        plots.points(ax, places, size=size, color="white", mec=color, mew=1.3, alpha=1)
        for (x, y), text in zip(places, texts, strict=True):
            ax.text(x, y, text, ha="center", va="center", color=color)
    reach = max(map(len, inside)) / 2
    for depth, name in enumerate(names):
        ax.text(depth, -reach - 0.05, name, ha="center", va="top", color=theme.SLATE)
    ax.set(xlim=(-0.4, len(inside) - 0.6), ylim=(-reach - 0.35, reach))
    plots.bare(ax)


def passes(
    axes: Sequence[Axes],
    values: Sequence[ArrayLike],
    weights: Sequence[ArrayLike],
    deltas: Sequence[ArrayLike],
    slopes: Sequence[ArrayLike],
) -> None:
    """Draw one point's trip through a small network with one hidden layer, on two axes.

    The first gets each layer's `values`, with the `weights` on the wires. The second gets the
    `deltas` of the layers after the input, with the weights' `slopes` on the wires.
    """
    there, back = ([[*map(_written, np.ravel(layer))] for layer in p] for p in (values, deltas))
    wiring(axes[0], there, ["$x$", "$h(a)$", r"$\hat y$"], wires=weights, size=36)
    back = [[""] * len(there[0]), *back]
    wiring(axes[1], back, ["", "δ", r"$\hat y - y$"], wires=slopes, color=theme.RED, size=36)
    axes[0].set_title("Forward: values, with weights on the wires")
    axes[1].set_title("Backward: error signals, and derivatives")


def responses(ax: Axes, outputs: ArrayLike, votes: ArrayLike, columns: int = 3) -> None:
    """Show each unit's response over the plane as a tile, with its vote as a bar underneath.

    Column c of `outputs`, (side², units), is unit c on ``plots.grid``. Each tile has its own
    scale, from white where the unit is lowest to dark where it is highest. A positive vote points
    right in orange, a negative one left in blue, and the strongest reaches the tile's edge.
    """
    outputs, votes = np.asarray(outputs, dtype=float), np.asarray(votes, dtype=float)
    side, rows = round(len(outputs) ** 0.5), max(columns, -(-len(votes) // columns))
    width, height = round(1.12 * side), round(1.25 * side)
    shades = (outputs - outputs.min(axis=0)) / np.ptp(outputs, axis=0).clip(min=1e-12)
    sheet = np.full((rows * height, columns * width, 4), 255, np.uint8)
    corners = np.array([[c % columns * width, c // columns * height] for c in range(len(votes))])
    for (left, top), shade in zip(corners, shades.T, strict=True):
        tile = colormaps["Purples"](0.1 + 0.75 * shade.reshape(side, side), bytes=True)
        sheet[top : top + side, left : left + side] = tile[::-1]
    ax.imshow(sheet)
    middles = corners + np.array([0.5 * side - 0.5, 1.08 * side])
    tips = middles + np.outer(votes / (np.abs(votes).max() or 1), [side / 2, 0])
    for chosen, color in (votes < 0, theme.BLUE), (votes >= 0, theme.ORANGE):
        plots.segments(ax, middles[chosen], tips[chosen], color=color, lw=4, solid_capstyle="butt")
    plots.bare(ax)
