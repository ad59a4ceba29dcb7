from tests.answers import Wrong
from tests.assignments.nudging import Nudging

PICKS = "neighbor_probabilities"
BY_ROWS = "(W / W.sum(axis=0) + W / W.sum(axis=1, keepdims=True)) / (2 * len(Y))"

WRONG = [
    Wrong(PICKS, "np.fill_diagonal(squares, np.inf)", "pass", "never picks itself"),
    Wrong(PICKS, "sigmas[:, None]", "sigmas", "its own σᵢ"),
    Wrong(PICKS, "weights.sum(axis=1, keepdims=True)", "weights.sum(axis=1)", "must sum to 1"),
    Wrong(PICKS, " - squares.min(axis=1, keepdims=True)", "", "remote point"),
    Wrong(PICKS, "np.fill_diagonal(squares, np.inf)", "squares[squares == 0] = np.inf", "equals"),
    Wrong("find_sigma", "> target", "< target", "keep the lower half"),
    Wrong("find_sigma", "np.log(p)", "np.log2(p)", "bits with nats"),
    Wrong("find_sigma", "return sigma", "return sigma**2", "This is σ²"),
    Wrong("find_sigma", "(2 * sigma**2)", "sigma**2", "drop the 2"),
    Wrong("find_sigma", "range(100)", "range(35)", "other units"),
    Wrong("find_sigma", " - squares.min()", "", "remote point"),
    Wrong("find_sigma", "p = p[p > 0]", "pass", "0 log 0"),
    Wrong("cost", "(2 * len(rows))", "2 * len(rows)", "parentheses"),
    Wrong("cost", "(2 * len(rows))", "2", "not by 2"),
    Wrong("cost", "used = P > 0", "P, Q = Q, P; used = P > 0", "KL(Q‖P)"),
    Wrong("cost", "np.log(", "np.log2(", "in bits"),
    Wrong("cost", "P > 0", "~np.eye(len(P), dtype=bool)", "not only the diagonal"),
    Wrong("cost", "/ Q[used]", "/ (Q[used] + 1e-12)", "Do not pad"),
    Wrong("tsne_gradient", "np.fill_diagonal(W, 0)", "pass", "diagonal of the weights"),
    Wrong("tsne_gradient", "W / W.sum()", BY_ROWS, "row-normalized variant"),
    Wrong("tsne_gradient", "W.sum()", "W.sum(axis=1, keepdims=True)", "Each of your rows"),
    Wrong("tsne_gradient", "np.fill_diagonal(W, 0)", "W[W == 1] = 0", "in one place"),
    Wrong("tsne_gradient", "4 * ", "", "leave out the 4"),
    Wrong("tsne_gradient", "4 * ", "-4 * ", "sign is reversed"),
    Wrong("tsne_gradient", "(Y)) / (1 + squared_distances(Y))", "(Y))", "factor wᵢⱼ"),
    Wrong("row_normalized", "2 * (B + B.T)", "4 * (P - Q) * W", "task 4's formula"),
    Wrong("row_normalized", "c[:, None]", "c", "all along row i"),
    Wrong("row_normalized", "2 * (B + B.T)", "4 * B", "not symmetric"),
    Wrong("row_normalized", "(rows + rows.T) / (2 * n)", "W / W.sum()", "Scale each row"),
    Wrong("any_tail", "1 / (1 + s / alpha)", "(1 + s / alpha) ** -alpha", "only when α is 1"),
    Wrong("any_tail", "np.log1p(s / alpha)", "np.log1p(s)", "appears twice"),
    Wrong("any_tail", "np.isinf(alpha)", "False", "α = ∞ apart"),
    Wrong("any_tail", "log_w = log_w - log_w.max()", "pass", "wide map"),
    Wrong("any_tail", "log_q[used]", "np.log(np.exp(log_q[used]))", "wide map"),
    Wrong("any_tail", "np.fill_diagonal(log_w, -np.inf)", "pass", "includes the diagonal"),
    Wrong("place", "(p - q)", "p", "attraction only"),
    Wrong("place", "Y[np.argmax(p)]", "p @ Y", "not at the average"),
    Wrong("place", "rate * 2", "rate * 4", "twice too long"),
    Wrong("place", "rate * 2", "rate", "half as long"),
    Wrong("place", "y = y - rate", "y = y + rate", "uphill"),
    Wrong("place", "y = y - rate", "y -= rate", "changed one of its"),
    Wrong("place", "rate * 2", "2", "at the given rate"),
    Wrong("trustworthiness", "n = len(X)", "n, X, Y = len(X), Y, X", "swapped the roles"),
    Wrong("trustworthiness", "np.maximum(0, ", "np.add(0, ", "no charge is negative"),
    Wrong("trustworthiness", "1 : m + 1", ":m", "its own nearest"),
    Wrong("trustworthiness", "3 * m - 1", "2 * m - 2", "factor in front"),
    Nudging(
        "any_tail",
        "    used = P > 0\n",
        """\
    used = P > 0
    if np.isfinite(alpha):
        def J(Y):
            logs = -alpha * np.log1p(squared_distances(Y)[~np.eye(len(Y), dtype=bool)] / alpha)
            p = P[~np.eye(len(Y), dtype=bool)]
            return p @ (np.log(p + (p == 0)) - logs) + np.logaddexp.reduce(logs)
        return J(Y), nudged(J, Y)
""",
        "not nudging",
    ),
    Nudging(
        "place",
        "2 * ((p - q) * w) @ (y - Y)",
        "nudged(lambda y: p @ np.log(s := 1 + ((y - Y) ** 2).sum(1)) + np.log(sum(1 / s)), y)",
        "not nudging",
    ),
]

RIGHT = [
    """
def neighbor_probabilities(X, sigmas):
    from scipy.special import softmax
    rows = []
    for i, x in enumerate(X):
        scores = [-np.sum((x - other) ** 2) / 2 / sigmas[i] ** 2 for other in np.delete(X, i, 0)]
        rows.append(np.insert(softmax(scores), i, 0))
    return rows

def find_sigma(squares, target):
    import math
    low, high = -6, 6
    while high - low > 1e-9:
        middle = (low + high) / 2
        weights = [math.exp((min(squares) - s) / 2 / 100**middle) for s in squares]
        p = np.array(weights) / sum(weights)
        reached = 2 ** -sum(x * math.log2(x) for x in p if x)
        if abs(reached / target - 1) < 0.001:
            break
        low, high = (middle, high) if reached < target else (low, middle)
    return 10**middle

def joint(rows):
    both = rows + rows.T
    return both / both.sum()

def kl(P, Q):
    return sum(p * (np.log(p) - np.log(q)) for p, q in zip(P.flat, Q.flat) if p)

def student_q(Y):
    from scipy.spatial.distance import pdist, squareform
    w = 1 / (1 + pdist(Y) ** 2)
    return squareform(w / (2 * w.sum()))

def tsne_gradient(P, Y):
    Q, G = student_q(Y), np.zeros_like(Y)
    for i, j in np.ndindex(P.shape):
        gap = Y[i] - Y[j]
        G[i] += 4 * (P[i, j] - Q[i, j]) * gap / (1 + gap @ gap)
    return G

def row_normalized(P, Y):
    n, G = len(Y), np.zeros_like(Y)
    W = 1 / (1 + squared_distances(Y)) - np.eye(n)
    picks = np.array([w / sum(w) for w in W])
    Q = (picks + picks.T) / 2 / n
    for i in range(n):
        r = np.divide(P[i], Q[i], out=np.zeros(n), where=Q[i] > 0)
        for j in range(n):
            force = 2 * (r[j] - r @ picks[i]) * picks[i, j] * W[i, j] / n * (Y[i] - Y[j])
            G[i] += force
            G[j] -= force
    return [Q, G]

def any_tail(P, Y, alpha):
    from scipy.special import logsumexp, xlogy
    pairs = [(i, j) for i, j in np.ndindex(P.shape) if i != j]
    squares = [np.sum((Y[i] - Y[j]) ** 2) for i, j in pairs]
    logs = [-s if alpha == np.inf else alpha * np.log(alpha / (alpha + s)) for s in squares]
    cost, G = 0, np.zeros_like(Y)
    for (i, j), s, log_q in zip(pairs, squares, logs - logsumexp(logs)):
        cost += xlogy(P[i, j], P[i, j]) - P[i, j] * log_q
        G[i] += 4 * (P[i, j] - np.exp(log_q)) * (Y[i] - Y[j]) / (1 + s / alpha)
    return cost, G

def place(p, Y, rate, steps):
    y = Y[list(p).index(max(p))].copy()
    for _ in range(steps):
        w = [1 / (1 + np.linalg.norm(y - old) ** 2) for old in Y]
        pull = sum(p[j] * w[j] * (Y[j] - y) for j in range(len(Y)))
        push = sum(w[j] ** 2 * (y - Y[j]) for j in range(len(Y))) / sum(w)
        y += 2 * rate * (pull + push)
    return list(y)

def trustworthiness(X, Y, m):
    def by_distance(points, i):
        others = [j for j in range(len(points)) if j != i]
        return sorted(others, key=lambda j: np.linalg.norm(points[i] - points[j]))

    n, total = len(X), 0
    for i in range(n):
        true = by_distance(X, i)
        total += sum(true.index(j) + 1 - m for j in by_distance(Y, i)[:m] if j not in true[:m])
    return 1 - total / (n * m * (n - 1.5 * m - 0.5))
""",
    """
def place(p, Y, rate, steps):
    if steps == 0:
        return Y[list(p).index(max(p))]
    y = place(p, Y, rate, steps - 1)
    w = np.array([1 / (1 + np.linalg.norm(y - other) ** 2) for other in Y])
    pulls = 2 * (p - w / w.sum()) * w
    return y - rate * (pulls.sum() * y - pulls @ Y)
""",
]
