from tests.answers import Wrong
from tests.assignments.nudging import Nudging

HIDDEN = "np.tanh(values[-1] @ W.T + b)"
LOG_P = "shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))"
SHUFFLE = "rng.permutation(n)"

WRONG = [
    Wrong("forward", HIDDEN, "np.tanh(values[-1] @ W.T)", "add the biases"),
    Wrong("forward", HIDDEN, "np.tanh(values[-1] @ W + b)", "W's columns"),
    Wrong("forward", "*values, values[-1] @ W.T + b", f"*values, {HIDDEN}", "Do not bend"),
    Wrong("softmax_loss", "].mean()", "].sum()", "not the sum"),
    Wrong("softmax_loss", " / len(y)", "", "Divide delta by n"),
    Wrong("softmax_loss", "scores.max(axis=1, keepdims=True)", "scores.max()", "own largest"),
    Wrong("softmax_loss", LOG_P, f"np.log(np.exp({LOG_P}))", "rounded to 0"),
    Wrong("backward", "delta.T @ Z", "(delta.T @ Z if len(W) != 2 else Z.T @ delta)", "transposed"),
    Wrong("backward", " * (1 - Z**2)", "", "slope of tanh"),
    Wrong("backward", "Z**2", "np.tanh(Z) ** 2", "Do not apply it again"),
    Wrong("backward", " + decay * W", "", "Add decay"),
    Wrong("backward", "delta.sum(axis=0)", "delta.mean(axis=0)", "1/n already"),
    Wrong("backward", "slopes[::-1]", "slopes", "first layer first"),
    Wrong("sgd_epoch", "momentum * velocity - ", "-", "leave out the momentum"),
    Wrong("sgd_epoch", "- rate", "+ rate", "climbing"),
    Wrong("sgd_epoch", "range(0, n, size)", "range(0, n - size + 1, size)", "short last batch"),
    Wrong("sgd_epoch", SHUFFLE, "np.arange(n)", "Shuffle"),
    Wrong("sgd_epoch", SHUFFLE, "np.random.permutation(n)", "randomness from rng"),
    Wrong("sgd_epoch", SHUFFLE, f"{SHUFFLE}; velocity = 0", "Carry on"),
    Wrong("sgd_epoch", "theta = theta + ", "theta += ", "changed one of its"),
    Wrong("autoencoder_gradients", " + at_p.T @ X", "", "U is used twice"),
    Wrong("autoencoder_gradients", "Z.T @ at_q + ", "", "V is used twice"),
    Wrong("autoencoder_gradients", "(2 * len(X))", "len(X)", "by 2n"),
    Wrong("autoencoder_gradients", "at_q @ V.T", "at_q @ V.T * (1 - Z**2)", "only at p"),
    Wrong("autoencoder_gradients", "at_p.sum", "at_p.mean", "by n twice"),
    Wrong("fool", "W1 @ x + b1", "W1 @ x", "add the bias"),
    Wrong("fool", "W2[wanted] - W2[true]", "W2[true] - W2[wanted]", "sign is reversed"),
    Wrong("fool", " - W2[true]", "", "wanted score alone"),
    Wrong("fool", "np.sign(gradient)", "gradient", "only the sign"),
    Wrong("fool", "np.sign(gradient)", "np.where(gradient > 0, 1, -1)", "exactly 0"),
    Wrong(
        "sgd_epoch",
        "rng.permutation(n)",
        "np.roll(np.arange(n), rng.integers(n))",
        "equally likely",
    ),
    Nudging(
        "autoencoder_gradients",
        "    at_output = miss / len(X)\n",
        """\
    def J(U=U, V=V, b=b, c=c):
        return np.sum((np.tanh(np.tanh(X @ U.T + b) @ V.T @ V + c) @ U - X) ** 2) / 2 / len(X)
    parts = dict(U=U, V=V, b=b, c=c)
    return J(), *(nudged(lambda x: J(**{name: x}), parts[name]) for name in parts)
""",
        "not by nudging",
    ),
    Nudging(
        "fool",
        "((W2[wanted] - W2[true]) * (1 - hidden**2)) @ W1",
        "nudged(lambda x: np.diff((W2 @ np.tanh(W1 @ x + b1) + _)[[true, wanted]])[0], x)",
        "not by nudging",
    ),
]

RIGHT = [
    """
def forward(layers, X):
    if not layers:
        return (X,)
    W, b = layers[0]
    sums = np.array([W @ x + b for x in X])
    return (X, *forward(layers[1:], np.tanh(sums) if layers[1:] else sums))

def softmax_loss(scores, y):
    from scipy.special import logsumexp, softmax
    n, delta = len(y), softmax(scores, axis=1)
    delta[range(n), y] -= 1
    return sum(logsumexp(s) - s[c] for s, c in zip(scores, y)) / n, delta / n

def backward(layers, values, delta, decay):
    slopes = [[decay * W, np.zeros(len(b))] for W, b in layers]
    for i, blame in enumerate(delta):
        for l in reversed(range(len(layers))):
            slopes[l][0] += np.outer(blame, values[l][i])
            slopes[l][1] += blame
            blame = layers[l][0].T @ blame * (1 - values[l][i]) * (1 + values[l][i])
    return slopes

def sgd_epoch(gradient, theta, velocity, n, size, rate, momentum, rng):
    theta, velocity, left = theta.copy(), velocity.copy(), np.argsort(rng.random(n))
    while len(left):
        rows, left = np.sort(left[:size]), left[size:]
        velocity *= momentum
        velocity -= rate * gradient(theta, rows)
        theta += velocity
    return [theta, velocity]

def autoencoder_gradients(X, U, V, b, c):
    totals = [0] * 5
    for x in X:
        p = np.tanh(U @ x + b)
        q = np.tanh(V.T @ V @ p + c)
        r = U.T @ q - x
        dc = U @ r * (1 - q * q)
        db = V.T @ V @ dc * (1 - p * p)
        dV = V @ (np.outer(p, dc) + np.outer(dc, p))
        parts = r @ r / 2, np.outer(q, r) + np.outer(db, x), dV, db, dc
        totals = [total + part / len(X) for total, part in zip(totals, parts)]
    return totals

def fool(layers, x, true, wanted, epsilon):
    J = layers[1][0] @ np.diag(np.cosh(layers[0][0] @ x + layers[0][1]) ** -2) @ layers[0][0]
    g = J[wanted] - J[true]
    return g, [min(1, max(0, pixel + epsilon * np.sign(slope))) for pixel, slope in zip(x, g)]
""",
    """
def sgd_epoch(gradient, theta, velocity, n, size, rate, momentum, rng):
    left = list(range(n))
    while left:
        rows = [left.pop(rng.integers(len(left))) for _ in range(min(size, len(left)))]
        velocity = momentum * velocity - rate * gradient(theta, rows)
        theta = theta + velocity
    return np.array([theta, velocity])
""",
]
