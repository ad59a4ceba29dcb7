from tests.answers import Wrong
from tests.assignments.nudging import Nudging

PULLS = "strengths[:, :, None] * directions(Y)"
STEP = "Y = Y - eta * gradient(Y)"
MISS = "np.where(known, map_distances(Y) - D, 0)"
TARGET = "centered.T @ (target - mean)"

WRONG = [
    Wrong("dot_products", "D**2", "D", "square the distances"),
    Wrong("dot_products", "-0.5 * ", "", "−½ is missing"),
    Wrong("dot_products", " + S.mean()", "", "overall mean m back"),
    Wrong("dot_products", "D**2", "D @ D", "matrix product"),
    Wrong("dot_products", "r[:, None]", "r", "r_j twice"),
    Wrong("coordinates", "np.sqrt(", "(", "square roots"),
    Wrong("coordinates", "argsort(-values)", "argsort(values)", "largest first"),
    Wrong("coordinates", "argsort(-values)", "argsort(-abs(values))", "by value, not by size"),
    Wrong("coordinates", "np.maximum(values[top], 0)", "abs(values[top])", "column of zeros"),
    Wrong("stress", "np.triu_indices(len(D), 1)", "D > 0", "each pair twice"),
    Wrong("stress", "len(D), 1)", "len(D))", "Keep the diagonal out"),
    Wrong("stress", PULLS, f"-0.5 * {PULLS}", "−½ times"),
    Wrong("stress", PULLS, f"2 * {PULLS}", "twice the gradient"),
    Wrong("stress", "strengths[:", "np.triu(strengths)[:", "j > i only"),
    Wrong("stress", "axis=1", "axis=0", "sign is wrong"),
    Wrong("stress", "slope(D, map_distances(Y))", "map_distances(Y) - D", "that you are given"),
    Wrong("descend", "Y - eta", "Y + eta", "You climbed"),
    Wrong("descend", "gradient(Y)", "gradient(start)", "gradient again"),
    Wrong("descend", STEP, "Y -= eta * gradient(Y)", "changed one of its"),
    Wrong("descend", "np.array(history)", "np.array(history[:1] + history[:-1])", "stale"),
    Wrong("sammon", "D.sum() / 2", "D.sum()", "Z counts each pair once"),
    Wrong("sammon", "2 / Z * (", "1 / Z * (", "brings down a 2"),
    Wrong("sammon", "2 / Z * (", "2 * (", "divide it by Z"),
    Wrong(
        "sammon", "np.where(D > 0, D, np.inf)", "(D + np.eye(len(D)))", "every pair with D_ij = 0"
    ),
    Wrong("settle", MISS, "map_distances(Y) - np.nan_to_num(D)", "unknown distance as 0"),
    Wrong("settle", MISS, "known * (map_distances(Y) - D)", "NaN"),
    Wrong("settle", "(m[:, None] + 1)", "len(D)", "not by n"),
    Wrong("settle", "axis=1) - 1", "axis=1)", "does not count the point itself"),
    Wrong("settle", "~np.isnan(D)", "(D > 0) | np.eye(len(D), dtype=bool)", "is a known distance"),
    Wrong("place", "min(ends, key=J)", "ends[0]", "every start"),
    Wrong("place", "for z in starts:", "for z in [min(starts, key=J)]:", "compare J at the end"),
    Wrong("place", "np.where(lengths > 0, lengths, 1)", "lengths", "exactly on an old city"),
    Wrong("place", "z = z - (", "z = z + 0.01 * (", "subtract the gradient"),
    Wrong("align", "Vt) + mean", "Vt)", "Add the target's mean"),
    Wrong("align", TARGET, "(target - mean).T @ centered", "wrong way"),
    Wrong("align", "U @ Vt", "U @ Vt.T", "already Vᵀ"),
    Wrong("align", "Y - Y.mean(axis=0)", "Y", "Center both"),
    Nudging(
        "sammon",
        "2 / Z * (ratio[:, :, None] * directions(Y)).sum(axis=1)",
        "nudged(lambda Y: ((map_distances(Y) - D)[D > 0] ** 2 / D[D > 0]).sum() / 2 / Z, Y)",
        "not by nudging",
    ),
]

RIGHT = [
    """
def dot_products(D):
    H = np.eye(len(D)) - 1 / len(D)
    return -H @ (D * D) @ H / 2

def coordinates(B, k):
    from scipy.linalg import eigh
    values, vectors = eigh(-B)
    return np.transpose([-max(-values[c], 0) ** 0.5 * vectors[:, c] for c in range(k)])

def stress(D, Y, loss):
    return sum(loss(D[i, j], np.linalg.norm(Y[i] - Y[j])) for j in range(len(D)) for i in range(j))

def stress_gradient(D, Y, slope):
    result = np.zeros(Y.shape)
    for i in range(len(D)):
        for j in range(len(D)):
            if length := np.linalg.norm(Y[i] - Y[j]):
                result[i] += slope(D[i, j], length) * (Y[i] - Y[j]) / length
    return result

def descend(J, gradient, start, eta, steps):
    path = [start.astype(float)]
    while len(path) <= steps:
        path.append(path[-1] - eta * gradient(path[-1]))
    return path[-1], [J(Y) for Y in path]

def sammon(D, Y):
    total, gradient, Z = 0, np.zeros(Y.shape), np.triu(D).sum()
    for i, j in zip(*np.nonzero(np.triu(D))):
        length = np.linalg.norm(Y[i] - Y[j])
        total += (length - D[i, j]) ** 2 / D[i, j]
        pull = 2 * (1 / D[i, j] - 1 / length) * (Y[i] - Y[j])
        gradient[i] += pull
        gradient[j] -= pull
    return total / Z, gradient / Z

def settle(D, start, steps):
    Y = start
    for _ in range(steps):
        e, n = directions(Y), len(D)
        votes = [[Y[j] + D[i, j] * e[i, j] for j in range(n)] for i in range(n)]
        Y = np.nanmean(votes, axis=1)
    return Y

def place(Y, d, starts):
    from scipy.optimize import least_squares
    fits = [least_squares(lambda z: np.linalg.norm(Y - z, axis=1) - d, z) for z in starts]
    return min(fits, key=lambda fit: fit.cost).x

def align(Y, target):
    A, B = Y - Y.mean(0), target - target.mean(0)
    V, _, Ut = np.linalg.svd(B.T @ A)
    return [V @ Ut @ a + target.mean(0) for a in A]
""",
    """
def place(Y, d, starts):
    from scipy.optimize import minimize
    def J(z):
        return sum((np.linalg.norm(z - y) - road) ** 2 for y, road in zip(Y, d)) / 2
    return min((minimize(J, z) for z in starts), key=lambda end: end.fun).x
""",
]
