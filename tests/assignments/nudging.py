"""Gradients by finite differences, for the wrong answers that avoid the calculus."""

from tests.answers import Wrong

NUDGED = """

def nudged(f, x, step=1e-5):
    nudges = step * np.eye(x.size).reshape(-1, *x.shape)
    return np.reshape([f(x + h) - f(x - h) for h in nudges], x.shape) / (2 * step)
"""


class Nudging(Wrong):
    """A wrong answer whose `new` code may call ``nudged(f, x)``, the gradient of f at x."""

    def source(self, assignment):
        return super().source(assignment) + NUDGED
