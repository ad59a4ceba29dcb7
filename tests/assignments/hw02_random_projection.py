from tests.answers import Wrong

SIGNS = "rng.choice([-1, 1], size=(X.shape[1], k))"
EXPANDED = "(np.add.outer(*[(X * X).sum(1)] * 2) - 2 * X @ X.T)[np.triu_indices(len(X), 1)]"

WRONG = [
    Wrong("project", " / np.sqrt(k)", "", "divide the signs by √k"),
    Wrong("project", "np.sqrt(k)", "k", "You divided by k"),
    Wrong("project", "np.sqrt(k)", "np.sqrt(X.shape[1])", "You divided by √d"),
    Wrong("project", "[-1, 1]", "[0, 1]", "not 0 or 1"),
    Wrong("project", "rng.choice", "np.random.choice", "not from np.random"),
    Wrong("project", "rng.choice", "np.random.default_rng(0).choice", "Two seeds"),
    Wrong("project", "X @ W", "(X - X.mean(axis=0)) @ W", "no centering"),
    Wrong("project", "X @ W", f"np.array([x @ {SIGNS} for x in X]) / k**0.5", "that you return"),
    Wrong("project", "k))", "k), p=[0.4, 0.6])", "equally likely signs"),
    Wrong("project", SIGNS, "np.tile(rng.choice([-1, 1], (X.shape[1], 1)), k)", "separate coin"),
    Wrong("worst_distortion", "sqeuclidean", "euclidean", "Compare squared distances"),
    Wrong("worst_distortion", "np.abs", "", "absolute value"),
    Wrong("worst_distortion", "before, after =", "after, before =", "upside down"),
    Wrong("worst_distortion", "before > 0", "before >= 0", "Leave out the pairs"),
    Wrong("worst_distortion", "before > 0", "before > 1e-12", "tiny and still distinct"),
    Wrong("worst_distortion", "before > 0", "before * after > 0", "same spot"),
    Wrong("worst_distortion", 'pdist(X, "sqeuclidean")', EXPANDED, "Subtract first"),
    Wrong("dimensions_needed", "np.ceil", "", "Round up"),
    Wrong("dimensions_needed", "np.log(", "np.log10(", "not base 10"),
    Wrong("dimensions_needed", "np.log(", "np.log2(", "not base 2"),
    Wrong("dimensions_needed", "1 / delta", "delta", "smaller δ"),
    Wrong("sparse_matrix", "s / k", "1 / k", "too short"),
    Wrong("sparse_matrix", "np.sqrt(s / k)", "s / np.sqrt(k)", "too much"),
    Wrong("sparse_matrix", "1 / (2 * s), 1 - 1 / s, 1 / (2 * s)", "1/s, 1 - 2/s, 1/s", "add up to"),
    Wrong("sparse_matrix", "rng.choice", "np.random.choice", "randomness from rng"),
    Wrong("sparse_variance", "(s - 3)", "-2", "left out the variance"),
    Wrong("sparse_variance", ") / k", ")", "for one column"),
    Wrong("sparse_variance", ") / k", ") / k * (u @ u) ** 2", "For the ratio"),
    Wrong("flatten", " / np.sqrt(2)", "", "every level"),
    Wrong("flatten", "transform(X * signs)", "transform(X) * signs", "*before*"),
    Wrong("flatten", "u - v", "v - u", "first minus the second"),
    Wrong("flatten", "return transform(X * signs)", "X *= signs; return transform(X)", "changed"),
    Wrong("search", "candidates[np.argsort(exact)[:m]]", "candidates[:m]", "order in the embed"),
    Wrong("search", "candidates[np.argsort(exact)[:m]]", "np.argsort(exact)[:m]", "places in"),
    Wrong("search", "[:shortlist]", "", "searched all of X"),
    Wrong("search", "axis=1", "1, axis=1", "Euclidean"),
    Wrong("worst_distortion", "before > 0", 'pdist(X, "hamming") == 1', "share a coordinate"),
    Wrong("sparse_variance", "(s - 3)", "0", "only an upper bound"),
    Wrong("sparse_variance", ") / k", ") * 2 / k", "twice"),
    Wrong(
        "project",
        "rng.choice([-1, 1], size=(X.shape[1], k))",
        "rng.permutation(np.resize([-1, 1], X.shape[1] * k)).reshape(-1, k)",
        "says anything about the others",
    ),
    Wrong(
        "sparse_matrix",
        "rng.choice([-1, 0, 1], size=(d, k), p=chances)",
        "(rng.permutation(d * k) < d * k / s).reshape(d, k) * rng.choice([-1, 1], (d, k))",
        "number of zeros",
    ),
    Wrong(
        "sparse_variance",
        "    return (2",
        """\
    r = np.indices([3] * len(u)).reshape(len(u), -1).T - 1
    return np.where(r, 0.5 / s, 1 - 1 / s).prod(1) @ (s * (r @ u) ** 2 / (u @ u) - 1) ** 2 / k
    return (2""",
        "raised ValueError",
    ),
]

RIGHT = [
    """
def project(X, k, rng):
    W = np.where(rng.random((k, len(X[0]))) < 0.5, k**-0.5, -(k**-0.5)).T
    return W.tolist(), [W.T @ x for x in X]

def worst_distortion(X, Y):
    worst = 0
    for i in range(len(X)):
        for j in range(i):
            if (X[i] != X[j]).any():
                ratio = sum((Y[i] - Y[j]) ** 2) / sum((X[i] - X[j]) ** 2)
                worst = max(worst, ratio - 1, 1 - ratio)
    return worst

def dimensions_needed(n, epsilon, delta):
    import math
    return math.ceil(12 * math.log(n * n / delta) / (epsilon**2 * (3 - 2 * epsilon)))

def sparse_matrix(d, k, s, rng):
    W = np.zeros((d, k))
    for j, m in np.ndindex(d, k):
        if rng.random() * s < 1:
            W[j, m] = (s / k) ** 0.5 * np.sign(rng.normal())
    return W

def sparse_variance(x, k, s):
    u = x**2 / (x @ x)
    cross = sum(4 * u[i] * u[j] for j in range(len(u)) for i in range(j))
    return ((s - 1) * (u @ u) + cross) / k

def flatten(X, signs):
    A, step = (X * signs).astype(float), 1
    while step < len(signs):
        for j in range(len(signs)):
            if not j & step:
                A[:, j], A[:, j + step] = A[:, j] + A[:, j + step], A[:, j] - A[:, j + step]
        step *= 2
    return A / len(signs) ** 0.5

def search(X, W, Y, query, m, shortlist):
    import heapq
    y = W.T @ query
    rows = heapq.nsmallest(shortlist, range(len(X)), key=lambda i: sum((Y[i] - y) ** 2))
    return sorted(rows, key=lambda i: sum((X[i] - query) ** 2))[:m]
""",
    """
def project(X, k, rng):
    W = np.array([[1 if rng.random() < 0.5 else -1 for _ in range(k)] for _ in X.T]) / k**0.5
    return W.astype(np.float32), (X @ W).astype(np.float32)

def sparse_matrix(d, k, s, rng):
    W = np.zeros(d * k)
    places = rng.choice(d * k, rng.binomial(d * k, 1 / s), replace=False)
    W[places] = np.sign(rng.normal(size=len(places))) * np.sqrt(s / k)
    return W.reshape(d, k)

def flatten(X, signs):
    H = np.ones((1, 1))
    while len(H) < len(signs):
        H = np.block([[H, H], [H, -H]]) / np.sqrt(2)
    return X @ np.diag(signs) @ H.T
""",
]
