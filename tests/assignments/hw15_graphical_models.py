from tests.answers import Wrong

RISING = "np.transpose(table, np.argsort(variables))"
CHOOSE = "v = min(sorted(neighbors), key=fill)"
ROW = "rng.choice(len(row), p=row)"
DRAW = "rng.choice(len(p), p=p)"
CHILDREN = "[c for c in range(len(tables)) if j in parents[c]]"

WRONG = [
    Wrong("multiply", RISING, "table", "not by position"),
    Wrong("multiply", "np.argsort(variables)", "np.argsort(np.argsort(variables))", "its inverse"),
    Wrong("multiply", "sorted({*f[0], *g[0]})", "list({*f[0], *g[0]})", "rising order"),
    Wrong("multiply", "variables.index(v)", "v", "not an axis"),
    Wrong("multiply", "[u for u in variables if u != v]", "variables", "must leave the list"),
    Wrong("eliminate", "return reduce(multiply, factors)", "return factors[-1]", "the last sum"),
    Wrong("eliminate", "[*others, ", "[*factors, ", "drop it from the list"),
    Wrong(
        "eliminate",
        "    for v in order:",
        "    factors = [reduce(multiply, factors)]\n    for v in order:",
        "only the factors that mention",
    ),
    Wrong("eliminate", "for v in order:", "for v in sorted(order):", "Follow the given order"),
    Wrong("min_fill_order", "key=fill", "key=lambda v: len(neighbors[v])", "not the neighbors"),
    Wrong("min_fill_order", "(neighbors[u] | around)", "neighbors[u]", "join its neighbors"),
    Wrong(
        "min_fill_order",
        "order = []",
        "order, fill = [], {v: fill(v) for v in neighbors}.get",
        "again after every removal",
    ),
    Wrong("min_fill_order", CHOOSE, "v = min(neighbors, key=fill)", "smallest number"),
    Wrong("tree_posteriors", "from_below(p, but=j)", "from_below(p)", "its own message back"),
    Wrong("tree_posteriors", "from_below(p, but=j)", "e[p]", "hear from its siblings"),
    Wrong(
        "tree_posteriors", "from_below(p, but=j)", "from_below(p) / up[j]", "instead of dividing"
    ),
    Wrong("tree_posteriors", "tables[j] @ from_below(j)", "from_below(j) @ tables[j]", "upward"),
    Wrong("tree_posteriors", "joint / joint.sum()", "joint", "Normalize each"),
    Wrong("tree_posteriors", "[state]", "[state] if state else e[j]", "State 0 is evidence"),
    Wrong("weighted_cases", "weights[i] *= row[x[j]]", "pass", "did not weigh"),
    Wrong("weighted_cases", "weights[i] *=", "weights[i] =", "product over all the observed"),
    Wrong(
        "weighted_cases",
        "return cases, weights",
        "return cases, weights / weights.sum()",
        "not normalize",
    ),
    Wrong("weighted_cases", "if j in evidence:", "if evidence.get(j):", "in state 0 too"),
    Wrong("weighted_cases", ROW, "np.random.choice(len(row), p=row)", "all your randomness"),
    Wrong("em_step", "joint / joint.sum()", "joint", "every record counts once"),
    Wrong("em_step", "joint / joint.sum()", "joint == joint.max()", "all to the best"),
    Wrong("em_step", "axis=-1", "axis=0", "along the last axis"),
    Wrong("em_step", "old.astype(float)", "np.zeros(old.shape)", "keeps its old"),
    Wrong("em_step", "record.copy()", "record", "changed one of its"),
    Wrong("blanket_conditional", f"[j] + {CHILDREN}", "[j]", "Its children are evidence"),
    Wrong("blanket_conditional", "[j] + ", "", "left out j's own"),
    Wrong("blanket_conditional", f"[j] + {CHILDREN}", "range(len(tables))", "underflows"),
    Wrong("blanket_conditional", "p / p.sum()", "p", "Normalize"),
    Wrong("gibbs", "cases.append(x.copy())", "cases.append(x)", "Record a copy"),
    Wrong(
        "gibbs",
        "conditional(x, j)",
        "conditional(cases[-1] if cases else start, j)",
        "earlier in its sweep",
    ),
    Wrong("gibbs", DRAW, "np.argmax(p)", "likeliest state"),
    Wrong("gibbs", "for j in free:", "for j in sorted(free):", "in which they are listed"),
    Wrong("gibbs", DRAW, "np.random.choice(len(p), p=p)", "all your randomness"),
    Wrong("gibbs", "start.copy()", "start", "changed one of its"),
    Wrong(
        "eliminate",
        "    for v in order:\n",
        """\
    left = sorted({v for f in factors for v in f[0]} - set(order))
    return left, np.einsum(*[part for f in factors for part in f[::-1]], left)
    for v in order:
""",
        "function that you are given",
    ),
]

RIGHT = [
    """
def multiply(f, g):
    union = tuple(sorted(set(f[0]) | set(g[0])))
    axes = [[union.index(v) for v in variables] for variables in (f[0], g[0], union)]
    return union, np.einsum(f[1], axes[0], g[1], axes[1], axes[2])

def sum_out(f, v):
    rest = list(f[0])
    rest.remove(v)
    return rest, sum(np.moveaxis(f[1], f[0].index(v), 0))

def eliminate(factors, order, multiply, sum_out):
    pool = list(factors)
    for v in [*order, None]:
        product = ([], np.array(1.0))
        for i in reversed(range(len(pool))):
            if v is None or v in pool[i][0]:
                product = multiply(product, pool.pop(i))
        if v is None:
            return product[0][::-1], np.transpose(product[1])
        pool.insert(0, sum_out(product, v))

def min_fill_order(scopes):
    from itertools import combinations
    left = {v for scope in scopes for v in scope}
    links = {pair for scope in scopes for pair in combinations(sorted(scope), 2)}
    order = []
    while left:
        missing = {}
        for v in left:
            near = sorted(u for u in left if (u, v) in links or (v, u) in links)
            missing[v] = set(combinations(near, 2)) - links
        best = min(left, key=lambda v: (len(missing[v]), v))
        links |= missing[best]
        left.remove(best)
        order.append(best)
    return np.array(order)

def tree_posteriors(parents, tables, evidence):
    below = [
        np.array([float(evidence.get(j, s) == s) for s in range(table.shape[-1])])
        for j, table in enumerate(tables)
    ]
    for j in reversed(range(1, len(tables))):
        below[parents[j][0]] *= tables[j].dot(below[j])
    result = [tables[0] * below[0] / tables[0].dot(below[0])]
    for j in range(1, len(tables)):
        rows = tables[j] * below[j]
        rows /= np.maximum(rows.sum(1, keepdims=True), 1e-300)
        result.append(result[parents[j][0]] @ rows)
    return tuple(result)

def weighted_cases(parents, tables, evidence, n, rng):
    columns, weights = [], np.ones(n)
    for j, table in enumerate(tables):
        rows = np.broadcast_to(table[tuple(columns[p] for p in parents[j])], (n, table.shape[-1]))
        if j in evidence:
            columns.append(np.full(n, evidence[j]))
            weights = weights * rows[:, evidence[j]]
        else:
            columns.append(rng.multinomial(1, rows).argmax(1))
    return np.column_stack(columns), list(weights)

def em_step(parents, tables, data, hidden):
    k = tables[hidden].shape[-1]
    full = np.repeat(data, k, axis=0)
    full[:, hidden] = np.tile(np.arange(k), len(data))
    where = [tuple(full[:, v] for v in parents[j] + [j]) for j in range(len(tables))]
    r = np.prod([table[at] for table, at in zip(tables, where)], axis=0).reshape(-1, k)
    r = (r / r.sum(1)[:, None]).ravel()
    result = []
    for table, at in zip(tables, where):
        N = 1e-200 * table
        np.add.at(N, at, r)
        result.append(N / N.sum(-1)[..., None])
    return result

def blanket_conditional(parents, tables, x, j):
    p = 1.0
    for c, table in enumerate(tables):
        family = parents[c] + [c]
        if j in family:
            p = p * table[tuple(slice(None) if v == j else x[v] for v in family)]
    return list(p / sum(p))

def gibbs(conditional, start, free, sweeps, rng):
    x, cases = list(start), np.zeros((sweeps, len(start)), int)
    for t in range(sweeps):
        for j in free:
            x[j] = int(np.searchsorted(np.cumsum(conditional(x, j)), rng.random(), "right"))
        cases[t] = x
    return cases
""",
    """
def eliminate(factors, order, multiply, sum_out):
    def product(factors):
        return multiply(factors[0], product(factors[1:])) if factors else ([], np.array(1.0))
    if not order:
        return product(factors)
    summed = sum_out(product([f for f in factors if order[0] in f[0]]), order[0])
    rest = [f for f in factors if order[0] not in f[0]]
    return eliminate([summed, *rest], order[1:], multiply, sum_out)
""",
]
