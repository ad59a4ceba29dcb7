"""t-SNE's sums over all pairs, read off a grid by the fast Fourier transform.

They are Σⱼ wᵢⱼ² (yᵢ − yⱼ) and Z = Σ wᵢⱼ, where wᵢⱼ = 1 / (1 + ‖yᵢ − yⱼ‖²). The grid's error, up
to 2%, dwarfs that of single precision, which is therefore used throughout.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import fft, sparse

from cs4786lib.numerics.inputs import Floats

COARSEST_SPACING = 0.4  # w falls by half over a distance of 1
MAX_NODES = 1_500**2
PAIRS_PER_NODE = 80  # a node of the grid takes about as long as this many entries of n × n
PAIRS_PER_POINT = 500  # and so does carrying one point to the grid and back


def is_crowded(Y: Floats) -> bool:
    """Whether the map `Y` is flat, and so crowded that a grid is quicker than every pair."""
    n, k = Y.shape
    nodes = (float(np.ptp(Y)) / _spacing(Y)) ** 2
    return k == 2 and nodes < MAX_NODES and PAIRS_PER_NODE * nodes + PAIRS_PER_POINT * n < n * n


def _spacing(Y: Floats) -> float:
    """Halve the grid's spacing until 24 nodes span the map. Spacings recur, so they cache."""
    span = max(float(np.ptp(Y)), 1e-12)
    return COARSEST_SPACING / 2 ** max(0, int(np.log2(48 * COARSEST_SPACING / span)))


def _spline_weights(places: Floats, side: int) -> sparse.csr_array:
    """Share each of the (n, 2) `places` among 4×4 nodes of a side×side grid: (n, side²)."""
    corner = np.floor(places.T).astype(np.int32)
    t = (places.T - corner).astype(np.float32)
    u, t3, u3 = 1 - t, t * t * t, (1 - t) * (1 - t) * (1 - t)
    cubic = np.stack([u3, 4 - 6 * t * t + 3 * t3, 4 - 6 * u * u + 3 * u3, t3]) / 6
    weights = (cubic[:, None, 0] * cubic[None, :, 1]).reshape(16, -1).T
    around = np.arange(4, dtype=np.int32)
    nodes = (side * corner[0] + corner[1])[:, None] + (side * around[:, None] + around).ravel()
    starts = np.arange(0, nodes.size + 1, 16, dtype=np.int32)
    return sparse.csr_array((weights.ravel(), nodes.ravel(), starts), (len(places), side**2))


@lru_cache(maxsize=2)
def _kernel_spectra(side: int, spacing: float) -> tuple[NDArray, NDArray]:
    """Return the Fourier transforms of w, and of w² times each offset, on a grid twice as wide.

    The splines blur once on the way to the grid and once on the way back, along each axis.
    Dividing by the blur's own transform undoes that.
    """
    frequencies = fft.fftfreq(2 * side).astype(np.float32)
    offsets = 2 * side * spacing * frequencies
    x, y = offsets[:, None], offsets
    w = 1 / (1 + x**2 + y**2)
    blur = ((2 + np.cos(2 * np.pi * frequencies)) / 3) ** 2
    spectra = fft.rfft2(np.stack([w, w * w * x, w * w * y])) / np.outer(blur, blur[: side + 1])
    spectra[0, :, 1:-1] *= 2  # these columns stand for the mirror images that rfft2 leaves out
    return spectra[0].real.copy(), spectra[1:]


def repulsion(Y: Floats) -> tuple[Floats, float]:
    """Approximate Σⱼ wᵢⱼ² (yᵢ − yⱼ) and Z for (n, 2) points, in time linear in n and the area.

    Spread the points onto a grid. There the sum over all pairs is a convolution, which the fast
    Fourier transform turns into a product. Then read the result back at the points.
    """
    spacing = _spacing(Y)
    places = (Y - [column.min() for column in Y.T]) / spacing
    side = fft.next_fast_len(8 * (int(places.max() + 4) // 8 + 1), real=True)
    weights = _spline_weights(places, side)
    density = (weights.T @ np.ones(len(Y), np.float32)).reshape(side, side)
    # Padding to twice the side keeps the convolution from wrapping around. Taking one axis at a
    # time skips the rows that are all padding.
    spectrum = fft.fft(fft.rfft(density, 2 * side), 2 * side, axis=0)
    of_w, of_push = _kernel_spectra(side, spacing)
    push = []
    for kernel in of_push:
        field = fft.irfft(fft.ifft(kernel * spectrum, axis=0, overwrite_x=True)[:side])
        push.append(weights @ field[:, :side].ravel())
    # By Parseval's theorem Z needs no transform back. The grid also counts each wᵢᵢ = 1.
    with_self = float((np.abs(spectrum) ** 2 * of_w).sum()) / (2 * side) ** 2
    return np.column_stack(push).astype(float), with_self - len(Y)
