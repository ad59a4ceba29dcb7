from tests.answers import Wrong

BEST = "losses.cumsum(axis=0).min(axis=1)"
DROP = "alive = alive & (votes == outcome)"
SHIFTED = "(before - before.min(axis=1, keepdims=True))"
PRODUCTS = """weights = np.ones(losses.shape)
    for t in range(1, len(losses)):
        weights[t] = weights[t - 1] * np.exp(-rate * (losses[t - 1] - losses[t - 1].min()))
        weights[t] /= weights[t].sum()"""
AIM = "losses[t, np.argmax(learner(losses[:t]))] = 1"

WRONG = [
    Wrong("regret", BEST, "losses.min(axis=1).cumsum()", "changes experts every round"),
    Wrong("regret", BEST, "losses[:, losses.sum(0).argmin()].cumsum()", "final winner"),
    Wrong("halving", ">= 0.5", "> 0.5", "A tie predicts 1"),
    Wrong("halving", "votes[alive]", "votes", "still voting"),
    Wrong("halving", "votes[alive]", "votes[alive & (votes == outcome)]", "You peeked"),
    Wrong("halving", DROP, f"if predictions[-1] != outcome: {DROP}", "one that you got right"),
    Wrong("hedge", "(axis=0) - losses", "(axis=0)", "You peeked"),
    Wrong("hedge", "-rate", "rate", "sign in the exponent"),
    Wrong("hedge", SHIFTED, "before", "underflow"),
    Wrong("hedge", f"weights = np.exp(-rate * {SHIFTED})", PRODUCTS, "come back"),
    Wrong("hedge", "before.min", "before.max", "not its largest"),
    Wrong("perceptron", "<= 0", "< 0", "never left zero"),
    Wrong("perceptron", "w + label * x", "w + x", "by its label"),
    Wrong("perceptron", "range(passes):", "range(passes):\n        mistakes = 0", "all the passes"),
    Wrong("descend", " / np.sqrt(t)", "", "square root of t"),
    Wrong("descend", "length > radius", "length > 0", "only when it is longer"),
    Wrong("descend", "w = w - rate", "w -= rate", "Every row is the final w"),
    Wrong("descend", "w * radius / length", "w.clip(-radius, radius)", "clipped each entry"),
    Wrong("descend", "np.sign(w @ x - target)", "(1 if w @ x > target else -1)", "no step"),
    Wrong("adversary", "argmax", "argmin", "kindest"),
    Wrong("adversary", "losses[:t]", "losses[:0]", "Ask it again"),
    Wrong("adversary", "losses[:t]", "losses", "no empty rows"),
    Wrong("adversary", AIM, "w = learner(losses[:t]); losses[t] = w == w.max()", "weights tie"),
    Wrong("fixed_share", "share / N", "share", "α/N, not α"),
    Wrong("fixed_share", "v = v / v.sum()", "pass", "before you share"),
    Wrong("fixed_share", "(1 - share) * v + share / N", "share * v + (1 - share) / N", "1 − α"),
    Wrong("best_switching", "switches + 1", "max(switches, 1)", "one switch too few"),
    Wrong("best_switching", "table[:-1].min", "table[1:].min", "too many switches"),
    Wrong("best_switching", "table[-1].min()", "table[-1, 0]", "one switch fewer"),
]

RIGHT = [
    """
def regret(weights, losses):
    ends = range(1, len(losses) + 1)
    return [np.vdot(weights[:t], losses[:t]) - min(sum(losses[:t])) for t in ends]

def halving(advice, outcomes):
    survivors, said = range(advice.shape[1]), []
    for t in range(len(advice)):
        said.append(2 * sum(advice[t, i] for i in survivors) >= len(survivors))
        survivors = [i for i in survivors if advice[t, i] == outcomes[t]]
    return said

def hedge(losses, rate):
    from scipy.special import softmax
    return [softmax(-rate * losses[:t].sum(axis=0)) for t in range(len(losses))]

def perceptron(X, y, passes):
    counts, gram = np.zeros(len(y)), X @ X.T
    for t in list(range(len(y))) * passes:
        counts[t] += y[t] * (gram[t] @ (counts * y)) <= 0
    return (counts * y) @ X, counts.sum()

def descend(X, y, rate, radius):
    W = np.zeros(X.shape)
    for t in range(1, len(X)):
        v = W[t - 1] + rate * t**-0.5 * np.sign(y[t - 1] - X[t - 1] @ W[t - 1]) * X[t - 1]
        W[t] = v / max(1, np.sqrt(v @ v) / radius)
    return W

def adversary(learner, T, N):
    past = np.empty((0, N), dtype=int)
    while len(past) < T:
        last_of_the_heaviest = np.argsort(learner(past), kind="stable")[-1]
        past = np.vstack([past, np.arange(N) == last_of_the_heaviest])
    return past

def fixed_share(losses, rate, share):
    W = np.ones(losses.shape) / losses.shape[1]
    for t in range(1, len(W)):
        v = W[t - 1] / np.exp(rate * losses[t - 1])
        W[t] = (v + share * (v.mean() - v)) / v.sum()
    return W

def best_switching(losses, switches):
    T, N = losses.shape
    best = [0.0] + [np.inf] * T
    for _ in range(switches + 1):
        ending, new = [np.inf] * N, [0.0]
        for t in range(T):
            ending = [min(ending[i], best[t]) + losses[t, i] for i in range(N)]
            new.append(min(ending))
        best = new
    return best[T]
""",
    """
def best_switching(losses, switches):
    from functools import cache
    experts = range(losses.shape[1])
    @cache
    def least(t, i, left):
        if t == len(losses):
            return 0
        moves = (j for j in experts if j == i or left)
        return losses[t, i] + min(least(t + 1, j, left - (j != i)) for j in moves)
    return min(least(0, i, switches) for i in experts)
""",
]
