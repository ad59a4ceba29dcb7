"""Storing a figure with few colors, which makes its PNG a third of the size."""

import numpy as np
from PIL import Image

MOST_COLORS = 256
SMALL_ERROR = 3000  # about one pixel that is off by 55 levels, or a thousand that are off by 5


def with_palette(image: Image.Image) -> Image.Image:
    """Choose colors greedily, each where the error is largest and commonest.

    Pillow's own methods average colors, and so tint a plot's flat grays. Here they stay exact.
    """
    packed = np.asarray(image.convert("RGB"), np.int32) @ np.array([2**16, 2**8, 1], np.int32)
    found, places, counts = np.unique(packed.ravel(), return_inverse=True, return_counts=True)
    colors = np.column_stack([found >> 16, found >> 8, found]) & 255
    weights, gaps = counts**0.7, np.full(len(colors), 3 * 256**2)
    palette: list[np.ndarray] = []
    labels = np.zeros(len(colors), np.uint8)
    while len(palette) < MOST_COLORS and (errors := gaps * weights).max() > SMALL_ERROR:
        palette.append(colors[errors.argmax()])
        squares = ((colors - palette[-1]) ** 2).sum(axis=1)
        labels[squares < gaps] = len(palette) - 1
        gaps = np.minimum(gaps, squares)
    result = Image.fromarray(labels[places].reshape(packed.shape))
    result.putpalette(np.array(palette, np.uint8).tobytes())
    return result
