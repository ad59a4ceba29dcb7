from tests.answers import Wrong

EMITTED = "emitted = np.vstack(posteriors).T @ np.eye(m)[np.concatenate(sequences)]"
COUNTED_ONCE = (
    "emitted = np.zeros((len(starts), m)); "
    "emitted[:, np.concatenate(sequences)] += np.vstack(posteriors).T"
)
IN_PRODUCTS = "score = np.log(np.exp(candidates.max(axis=0) + e) + 1e-320)"

WRONG = [
    Wrong("forward", "= start, []", "= start @ A, []", "moved before the first"),
    Wrong("forward", "filtered[-1] @ A", "A @ filtered[-1]", "transposed"),
    Wrong("forward", "np.log(chances).sum()", "np.prod(chances)", "Return its logarithm"),
    Wrong("forward", "np.log(chances).sum()", "np.log(np.prod(chances) + 1e-320)", "underflows"),
    Wrong("smooth", "evidence[t + 1]", "evidence[t]", "not of step t"),
    Wrong("smooth", "A @", "A.T @", "transpose A"),
    Wrong("smooth", "filtered * beta", "filtered", "leave out β"),
    Wrong("smooth", "beta[t] /= beta[t].sum()", "beta[t] += 1e-320", "underflows"),
    Wrong("viterbi", "path[::-1]", "path", "backward"),
    Wrong("viterbi", "+ log_A", "+ log_A.T", "first index"),
    Wrong("viterbi", "log_start + log_evidence[0]", "log_evidence[0]", "start times"),
    Wrong("viterbi", "score = candidates.max(axis=0) + e", IN_PRODUCTS, "underflows"),
    Wrong(
        "expected_moves",
        "A * (filtered[:-1].T @ ratios)",
        "A.T * (ratios.T @ filtered[:-1])",
        "transposed",
    ),
    Wrong(
        "expected_moves",
        "A * (filtered[:-1].T @ ratios)",
        "posteriors[:-1].T @ posteriors[1:]",
        "not independent",
    ),
    Wrong("expected_moves", "posteriors[1:]", "filtered[1:]", "*smoothed*"),
    Wrong("expected_moves", "predicted, 1)", "predicted, np.nan)", "0 / 0"),
    Wrong(
        "reestimate", "sum(gamma[0] for gamma in posteriors)", "posteriors[0][0]", "Every sequence"
    ),
    Wrong("reestimate", "sum(moves)", "sum(map(normalize, moves))", "Add up the moves"),
    Wrong("reestimate", EMITTED, COUNTED_ONCE, "counted twice"),
    Wrong("reestimate", "counts, 1)", "counts, np.nan)", "becomes uniform"),
    Wrong("restore", "np.where(missing, 1.0, B.T[x])", "B.T[x]", "the last symbol"),
    Wrong("restore", "missing, 1.0", "missing, 0.0", "rules out nothing"),
    Wrong("restore", "np.where(missing, 1.0, B.T[x])", "B.T[x[x >= 0]]", "a row for every step"),
    Wrong("restore", "np.eye(B.shape[1])[x]", "infer(evidence) @ B", "is certain"),
    Wrong("sample_paths", "if t < T - 1", "if False", "each step alone"),
    Wrong("sample_paths", "A.T[", "A[", "*column*"),
    Wrong("sample_paths", "paths[:, t + 1]", "paths[:, -1]", "just after it"),
    Wrong(
        "sample_paths",
        "T = len(filtered)",
        "T, rng = len(filtered), np.random.default_rng(0)",
        "rng that you",
    ),
    Wrong("surprises", "posteriors / evidence", "posteriors", "vouches for itself"),
    Wrong(
        "surprises", "others = others / others.sum(axis=1, keepdims=True)", "", "normalize again"
    ),
    Wrong("surprises", "axis=1))", "axis=1) + 1e-12)", "small constant"),
    Wrong(
        "sample_paths",
        "rng.random((n, 1))",
        "((rng.permutation(n) + rng.random(n)) / n)[:, None]",
        "each path independently",
    ),
]

RIGHT = [
    """
def forward(start, A, evidence):
    from scipy.special import logsumexp, softmax
    with np.errstate(divide="ignore"):
        a = [np.log(start * evidence[0])]
        for e in evidence[1:]:
            a.append(np.logaddexp.reduce(a[-1] + np.log(A.T), axis=1) + np.log(e))
    return softmax(a, axis=1), float(logsumexp(a[-1]))

def smooth(filtered, A, evidence):
    rows = [filtered[-1]]
    for f in filtered[-2::-1]:
        p = f @ A
        rows.append(f * (A @ np.divide(rows[-1], p, out=np.zeros(len(p)), where=p > 0)))
    return rows[::-1]

def viterbi(start, A, evidence):
    k = len(start)
    delta, paths = start * evidence[0], [[j] for j in range(k)]
    for e in evidence[1:]:
        best = [max(range(k), key=lambda i: (delta[i] * A[i, j], i)) for j in range(k)]
        delta = np.array([delta[i] * A[i, j] * e[j] for j, i in enumerate(best)])
        delta, paths = delta / delta.max(), [paths[i] + [j] for j, i in enumerate(best)]
    return paths[max(range(k), key=lambda j: (delta[j], j))]

def expected_moves(filtered, posteriors, A):
    N = np.zeros(A.shape)
    for t in range(len(filtered) - 1):
        for j in range(len(A)):
            came = filtered[t] * A[:, j]
            if came.sum():
                N[:, j] += posteriors[t + 1, j] * came / came.sum()
    return N

def reestimate(sequences, posteriors, moves, m):
    B = np.zeros((len(moves[0]), m))
    for x, gamma in zip(sequences, posteriors):
        for s, g in zip(x, gamma):
            B[:, s] += g
    rows = lambda M: [r / r.sum() if r.sum() else np.ones(len(r)) / len(r) for r in M]
    return np.mean([g[0] for g in posteriors], axis=0), rows(np.sum(moves, axis=0)), rows(B)

def restore(x, B, infer):
    gamma = infer(np.array([np.full(len(B), 1 / len(B)) if s == -1 else B[:, s] for s in x]))
    result = gamma @ B
    for t in np.flatnonzero(x != -1):
        result[t] = np.arange(B.shape[1]) == x[t]
    return result

def sample_paths(filtered, A, n, rng):
    paths = []
    for _ in range(n):
        path = [rng.choice(len(A), p=filtered[-1])]
        for f in filtered[-2::-1]:
            w = f * A[:, path[0]]
            path.insert(0, rng.choice(len(A), p=w / w.sum()))
        paths.append(path)
    return paths

def surprises(posteriors, evidence):
    return [np.log(np.sum(g / e)) for g, e in zip(posteriors, evidence)]
"""
]
