"""What a network is built from, each beside its derivative: activations, and losses.

An activation h bends a unit's weighted sum a. Each slope h′(a) here can be read off the output
h(a), so the backward pass needs only what the forward pass has already kept.

A loss compares the (n, k) scores of the last layer with (n, k) targets. It returns its mean over
the n rows, and the (n, k) derivative of that mean with respect to the scores.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from cs4786lib.numerics.inputs import Floats, as_choice
from cs4786lib.numerics.probability import softmax


@dataclass(frozen=True)
class Activation:
    """A function h, and its `slope` h′(a) as a function of the *output* h(a).

    Starting weights have the variance `gain` / (number of inputs).
    """

    function: Callable[[Floats], Floats]
    slope: Callable[[Floats], np.ndarray]
    gain: float = 1.0


ACTIVATIONS = {
    "sigmoid": Activation(expit, lambda h: h * (1 - h)),
    "tanh": Activation(np.tanh, lambda h: 1 - h * h),
    # Half of the sums are cut to zero, which twice the variance makes up for.
    "relu": Activation(lambda a: np.maximum(a, 0), lambda h: h > 0, gain=2.0),
    "linear": Activation(lambda a: a, np.ones_like),
}


def activation(name: str) -> Activation:
    """Look up "sigmoid" 1/(1 + e⁻ᵃ), "tanh", "relu" max(a, 0), or "linear", which does nothing.

    >>> activation("sigmoid").function(np.array([-800.0, 0.0, 800.0]))
    array([0. , 0.5, 1. ])
    """
    return ACTIVATIONS[as_choice(name, "activation", ACTIVATIONS)]


def squared(scores: Floats, targets: Floats) -> tuple[float, Floats]:
    """Return the mean of ½‖s − y‖² over the rows, and its derivative (s − y)/n.

    >>> squared(np.array([[3.0], [1.0]]), np.array([[1.0], [1.0]]))[0]
    1.0
    """
    misses = scores - targets
    return float(np.vdot(misses, misses)) / (2 * len(scores)), misses / len(scores)


def cross_entropy(scores: Floats, targets: Floats) -> tuple[float, Floats]:
    """Return the mean of −log p(true class), for p = softmax(s), and its derivative (p − y)/n.

    Each row of `targets` has a 1 at its class and zeros elsewhere. The logarithm is taken as
    log Σ exp(s) − s(true class), which stays finite where p itself rounds to zero.

    >>> cross_entropy(np.array([[800.0, 0.0]]), np.array([[0.0, 1.0]]))
    (800.0, array([[ 1., -1.]]))
    """
    p, log_sums = softmax(scores)
    total = log_sums.sum() - np.vdot(scores, targets)
    return float(total) / len(scores), (p - targets) / len(scores)


LOSSES = {"cross-entropy": cross_entropy, "squared": squared}


def loss(name: str) -> Callable[[Floats, Floats], tuple[float, Floats]]:
    """Look up "cross-entropy", for classes, or "squared", for numbers.

    >>> loss("squared") is squared
    True
    """
    return LOSSES[as_choice(name, "loss", LOSSES)]
