"""Drawing a network from its adjacency matrix, dense or sparse.

Find `places` for the nodes once, with `layout`, and pass them to `draw` for every figure or frame.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from cs4786lib.display import plots, theme
from cs4786lib.numerics.distances import squared_distances
from cs4786lib.numerics.inputs import Floats, Matrix, Seed, as_adjacency, limit_pairs

MARKERS = "os^Dv"


def layout(A: ArrayLike | Matrix, rng: Seed = 0) -> Floats:
    """Return (n, 2) places for the nodes, within ±1, with the picture's long side horizontal.

    Edges pull like springs while all nodes push each other away, as Fruchterman and Reingold
    proposed. A weak pull to the middle keeps separate pieces in view. Heavier edges pull harder.

    >>> layout([[0, 1], [1, 0]]).shape
    (2, 2)
    """
    A = as_adjacency(A)
    n = A.shape[0]
    limit_pairs(n, "A layout", limit=2000)
    springs = csr_array(A).toarray()
    springs *= np.count_nonzero(springs) / (springs.sum() or 1)  # the average one has strength 1
    places = np.random.default_rng(rng).normal(0, n**0.5 / 2, (n, 2))
    for longest in np.geomspace(n**0.5 / 2, 0.02, 200):  # moves shrink, so that the nodes settle
        squares = squared_distances(places) + 1e-4
        push = 1 / squares - springs * np.sqrt(squares)
        forces = (push.sum(axis=1, keepdims=True) - 0.3) * places - push @ places
        places += forces * longest / np.linalg.norm(forces, axis=1, keepdims=True).clip(longest)
    places -= places.mean(axis=0)
    places = places @ np.linalg.eigh(places.T @ places)[1][:, ::-1]
    places *= np.where(places[0] > 0, -1, 1)  # node 0 goes to the lower left on every machine
    return places / (np.abs(places).max() or 1)


def edges(ax: Axes, A: ArrayLike | Matrix, places: ArrayLike, **style: Any) -> None:
    """Draw a line for each nonzero entry above A's diagonal. `style` goes to ``ax.plot``."""
    i, j = (A if hasattr(A, "nonzero") else np.asarray(A)).nonzero()
    places = np.asarray(places, dtype=float)
    defaults = {"color": theme.GRAY, "lw": 0.6, "alpha": 0.55, "zorder": 1}
    plots.segments(ax, places[i[i < j]], places[j[i < j]], **defaults | style)


def nodes(
    ax: Axes,
    places: ArrayLike,
    labels: ArrayLike | None = None,
    names: Sequence[str] = (),
    *,
    size: float | None = None,
    **style: Any,
) -> None:
    """Draw the nodes, colored by whole-number `labels`; negative ones, or none, are gray.

    When the colors run out, the shape changes. With `names`, one for each label, add a legend.
    """
    places = np.atleast_2d(places)
    labels = np.full(len(places), -1) if labels is None else np.asarray(labels, dtype=int)
    size = size or float(np.clip(42 * len(places) ** -0.37, 2, 14))
    for label in np.unique(labels):
        marker = MARKERS[max(label, 0) // len(theme.PALETTE) % len(MARKERS)]
        look: dict[str, Any] = {"color": theme.color(label), "marker": marker, "alpha": 1}
        look |= {"mec": "white", "mew": size / 14}
        look |= {"label": names[label] if len(names) and label >= 0 else None}
        plots.points(ax, places[labels == label], size=size, **look | style)
    if len(names):
        plots.legend(ax, outside=len(names) > 5, markerscale=8 / size)


def shaded(ax: Axes, places: ArrayLike, values: ArrayLike, *, size: float = 10) -> None:
    """Draw the nodes from blue (negative), through white, to orange (positive)."""
    values = np.asarray(values, dtype=float)
    scaled = (values / (np.abs(values).max() or 1))[:, None]
    ends = np.where(scaled < 0, to_rgb(theme.BLUE), to_rgb(theme.ORANGE))
    x, y = np.asarray(places).T
    colors = 1 - np.abs(scaled) * (1 - ends)
    ax.scatter(x, y, size**2, colors, edgecolors=theme.SLATE, linewidths=0.5, zorder=2)


def tags(ax: Axes, places: ArrayLike, texts: Sequence[object], **style: Any) -> None:
    """Write each of `texts` on the node at the same row of `places`."""
    look: dict[str, Any] = {"ha": "center", "va": "center_baseline", "size": 7, "color": "white"}
    for (x, y), text in zip(np.atleast_2d(places), texts, strict=True):
        ax.text(x, y, str(text), **look | style)


def draw(
    ax: Axes,
    A: ArrayLike | Matrix,
    places: ArrayLike,
    labels: ArrayLike | None = None,
    names: Sequence[str] = (),
    *,
    values: ArrayLike | None = None,
    title: str = "",
    size: float | None = None,
) -> None:
    """Draw the edges and the nodes on bare axes. Color by `labels`, or shade by signed `values`."""
    edges(ax, A, places)
    if values is None:
        nodes(ax, places, labels, names, size=size)
    else:
        shaded(ax, places, values, size=size or 10)
    plots.frame(ax, places, margin=0.05)
    plots.bare(ax, title)
