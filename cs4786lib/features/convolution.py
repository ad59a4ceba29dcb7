"""Features for pictures, which assume that a pattern is small and means the same anywhere.

A filter F is slid over an image x, and leaves a map of how well it matches at each place:

    map[r, c] = the sum over a and b of F[a, b] · x[r + a, c + b].

Pooling then keeps one number for each block of the map, and forgets where in the block it was.
As in convolutional networks, the filter is not flipped, and it never hangs over the edge.
"""

from numbers import Integral

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from cs4786lib.numerics.compiled import Matrices, compiled
from cs4786lib.numerics.inputs import Floats, as_count, as_floats


def as_images(images: ArrayLike, name: str = "images") -> Floats:
    """Return `images` as an (n, height, width) array of finite floats."""
    images = as_floats(images, name)
    if images.ndim != 3 or images.size == 0:
        raise ValueError(
            f"{name} must have shape (n, height, width), but has shape {images.shape}. "
            "Use [one] for a single one, or reshape(-1, height, width) for flattened rows."
        )
    return images


def shift(images: ArrayLike, down: int, right: int) -> Floats:
    """Move (n, H, W) images by whole pixels. What leaves the frame is lost, and zeros come in.

    >>> shift([[[1, 2], [3, 4]]], down=1, right=-1)
    array([[[0., 0.],
            [2., 0.]]])
    """
    images = as_images(images)
    if not (isinstance(down, Integral) and isinstance(right, Integral)):
        raise ValueError(f"down and right must be whole numbers, but are {down} and {right}.")

    def kept(step: int) -> slice:
        return slice(step, None) if step >= 0 else slice(None, step)

    moved = np.zeros_like(images)
    moved[:, kept(down), kept(right)] = images[:, kept(-down), kept(-right)]
    return moved


def edge_filters(count: int = 8, side: int = 5) -> Floats:
    """Return (count, side, side) filters for edges, each of length 1 and with a sum of 0.

    Filter j responds where values rise toward the angle 360° · j / count, counterclockwise from
    the right. It is the slope of a Gaussian bump in that direction.

    >>> np.sign(edge_filters(4, 3)[0]).astype(int)
    array([[-1,  0,  1],
           [-1,  0,  1],
           [-1,  0,  1]])
    """
    count, side = as_count(count, "count"), as_count(side, "side", low=2)
    down, right = np.indices((side, side)) - (side - 1) / 2
    angles = 2 * np.pi * np.arange(count)[:, None, None] / count
    bump = np.exp(-(down**2 + right**2) / (2 * (side / 5) ** 2))
    filters = bump * (right * np.cos(angles) - down * np.sin(angles))
    return filters / np.linalg.norm(filters, axis=(1, 2), keepdims=True)


def patches(images: Floats, h: int, w: int) -> Floats:
    """Copy out every h×w patch of (n, H, W) images, as the columns of (n, h·w, places).

    >>> patches(np.arange(6.0).reshape(1, 2, 3), 2, 2)[0].T
    array([[0., 1., 3., 4.],
           [1., 2., 4., 5.]])
    """
    windows = sliding_window_view(images, (h, w), axis=(1, 2))
    return windows.transpose(0, 3, 4, 1, 2).reshape(len(images), h * w, -1)


def convolve(images: ArrayLike, filters: ArrayLike) -> Floats:
    """Return the (n, f, H − h + 1, W − w + 1) maps of (n, H, W) images under (f, h, w) filters.

    >>> convolve([[[0, 0, 5, 5, 0]]], [[[-1, 1]]])
    array([[[[ 0.,  5.,  0., -5.]]]])
    """
    images, filters = as_images(images), as_images(filters, "filters")
    (_, H, W), (_, h, w) = images.shape, filters.shape
    if h > H or w > W:
        raise ValueError(f"filters must fit inside the {H}×{W} images, but are {h}×{w}.")
    return _slide(images, filters)


@compiled
def _slide(images: Matrices, filters: Matrices) -> Floats:
    (n, H, W), (f, h, w) = images.shape, filters.shape
    maps = np.zeros((n, f, H - h + 1, W - w + 1))
    for i, j, r in np.ndindex(n, f, H - h + 1):
        for a, b in np.ndindex(h, w):
            weight, pixels, row = filters[j, a, b], images[i, r + a, b:], maps[i, j, r]
            for c in range(len(row)):
                row[c] += weight * pixels[c]  # map[r, c] += F[a, b] · x[r + a, c + b]
    return maps


def pool(maps: ArrayLike, size: int) -> Floats:
    """Keep the largest entry of each size×size block: (…, H, W) becomes (…, H // size, W // size).

    Rows at the bottom and columns at the right that do not fill a block are dropped.

    >>> pool([[1, 2, 0, 0, 9], [4, 3, 0, 7, 9]], 2)
    array([[4., 7.]])
    """
    maps = as_floats(maps, "maps")
    if maps.ndim < 2:
        raise ValueError(f"maps must have shape (…, height, width), but has shape {maps.shape}.")
    *rest, H, W = maps.shape
    size = as_count(size, "size", high=min(H, W), why=f"the maps are {H}×{W}")
    whole = maps[..., : H - H % size, : W - W % size]
    bands = whole.reshape(*rest, H // size, size, -1).max(axis=-2)
    return np.max([bands[..., start::size] for start in range(size)], axis=0)


def features(images: ArrayLike, filters: ArrayLike, size: int) -> Floats:
    """Convolve, pool, and set negative numbers to 0. Return one flat row for each image.

    >>> features(np.ones((3, 28, 28)), edge_filters(8, 5), size=8).shape
    (3, 72)
    """
    images = as_images(images)
    groups = (images[i : i + 32] for i in range(0, len(images), 32))  # all the maps are too many
    pooled = np.concatenate([pool(convolve(group, filters), size) for group in groups])
    return pooled.clip(min=0).reshape(len(images), -1)


def pool_gradient(maps: Floats, slopes: Floats, size: int) -> Floats:
    """Given a loss's `slopes` by ``pool(maps, size)``, return its slopes by `maps`.

    Only a block's largest entry matters. Where several tie, the first takes the whole slope.

    >>> pool_gradient(np.array([[1.0, 2.0], [4.0, 3.0]]), np.array([[0.5]]), 2)
    array([[0. , 0. ],
           [0.5, 0. ]])
    """
    H, W = maps.shape[-2:]
    flat = maps.reshape(-1, H, W)
    blocks = sliding_window_view(flat, (size, size), axis=(1, 2))[:, ::size, ::size]
    down, right = np.divmod(blocks.reshape(*blocks.shape[:3], -1).argmax(axis=-1), size)
    i, r, c = np.indices(down.shape, sparse=True)
    result = np.zeros(flat.shape)
    result[i, size * r + down, size * c + right] = slopes.reshape(down.shape)
    return result.reshape(maps.shape)


def filter_gradient(images: Floats, slopes: Floats) -> Floats:
    """Given a loss's `slopes` by ``convolve(images, filters)``, return its slopes by the filters.

    A weight is used at every place of every image, so its slope is a sum over all of them:
    ∂ℓ/∂F[a, b] = the sum over i, r and c of slopes[i, r, c] · xᵢ[r + a, c + b].

    >>> filter_gradient(np.array([[[1.0, 2.0, 4.0]]]), np.array([[[[1.0, 10.0]]]]))
    array([[[21., 42.]]])
    """
    (n, H, W), (_, f, rows, columns) = images.shape, slopes.shape
    h, w = H - rows + 1, W - columns + 1
    each = slopes.reshape(n, f, -1) @ patches(images, h, w).swapaxes(1, 2)
    return each.sum(axis=0).reshape(f, h, w)
