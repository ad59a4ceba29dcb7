from tests.answers import Wrong

CENTER = "deviations = X - X.mean(axis=0)"
SOLVE = "np.linalg.lstsq(W[known], x[known] - mean[known], rcond=None)[0]"

WRONG = [
    Wrong("covariance", "(len(X) - 1)", "len(X)", "divide by n?"),
    Wrong("covariance", CENTER, "deviations = X", "subtract the mean"),
    Wrong("covariance", "mean(axis=0)", "mean()", "axis=0"),
    Wrong("covariance", CENTER, "X -= X.mean(axis=0); deviations = X", "changed one of its"),
    Wrong("covariance", "deviations.T @ deviations", "deviations @ deviations.T", "d × d"),
    Wrong(
        "covariance",
        "deviations.T @ deviations",
        "(X.T @ X - np.outer(X.sum(0), X.mean(0)))",
        "loses its digits",
    ),
    Wrong("covariance", "deviations.T @ deviations / (len(X) - 1)", "np.cov(X.T)", "uses `cov`"),
    Wrong("top_directions", "[::-1][:k]", "[:k]", "smallest eigenvalues"),
    Wrong("top_directions", "[::-1][:k]", "[-k:]", "wrong order"),
    Wrong("top_directions", "vectors[:, order]", "vectors[order].T", "pick columns"),
    Wrong("embed", "(X - mean)", "(X - X.mean(axis=0))", "not the mean of X"),
    Wrong("embed", "(X - mean)", "X", "subtract the mean"),
    Wrong("embed", "(X - mean) @ W", "W.T @ (X - mean)", "in X it is a row"),
    Wrong("embed", "mean + Y", "Y", "add the mean back"),
    Wrong("pca_by_svd", "X - X.mean(axis=0)", "X", "Moving all the points"),
    Wrong("pca_by_svd", "mean(axis=0)", "mean()", "each column's mean"),
    Wrong("pca_by_svd", " ** 2 / (len(X) - 1)", "", "singular values. Square"),
    Wrong("pca_by_svd", "Vt[:k].T", "Vt[:, :k]", "*rows*"),
    Wrong("components_needed", " + 1", "", "one short"),
    Wrong("components_needed", ">= share - 1e-9", "> share", "exactly is enough"),
    Wrong("components_needed", " - 1e-9", "", "counts as reaching it"),
    Wrong("power_method", "C = C - variance * np.outer(w, w)", "pass", "Did you deflate"),
    Wrong("power_method", "np.outer(w, w)", "(w @ w)", "*outer* product"),
    Wrong("power_method", "C = C - ", "C = C.copy(); C -= ", "use floats"),
    Wrong("power_method", "C = C - ", "C -= ", "changed one of its"),
    Wrong(
        "power_method", "    w = w / np.linalg.norm(w)", "w = w / np.linalg.norm(w)", "overflows"
    ),
    Wrong("fill_in", SOLVE, "W[known].T @ (x - mean)[known]", "You projected"),
    Wrong("fill_in", "x[known] - mean[known]", "x[known]", "Subtract the known"),
    Wrong("fill_in", "np.where(known, x, mean + W @ y)", "mean + W @ y", "Keep the known"),
]

RIGHT = [
    """
def covariance(X):
    mu = sum(X) / len(X)
    return sum(np.outer(x - mu, x - mu) for x in X) / (len(X) - 1)

def top_directions(C, k):
    U, s, _ = np.linalg.svd(C)
    return list(s[:k]), -U[:, :k]

def embed(X, mean, W):
    return [W.T @ (x - mean) for x in X]

def reconstruct(Y, mean, W):
    return np.einsum("mk,dk->md", Y, W) + mean

def pca_by_svd(X, k):
    from scipy.linalg import svd
    V, s, _ = svd((X - np.mean(X, 0)).T / np.sqrt(len(X) - 1))
    return np.square(s[:k]), V[:, :k]

def components_needed(variances, share):
    for k in range(1, len(variances) + 1):
        if sum(variances[:k]) + 1e-9 * sum(variances) >= share * sum(variances):
            return k

def power_method(C, starts, steps):
    C, W = C.astype(float), starts.astype(float)
    variances = np.zeros(W.shape[1])
    for j in range(W.shape[1]):
        for _ in range(steps):
            W[:, j] = C.dot(W[:, j]) / np.sqrt(np.sum(C.dot(W[:, j]) ** 2))
        variances[j] = W[:, j].dot(C).dot(W[:, j])
        C -= variances[j] * W[:, [j]] @ W[:, [j]].T
    return variances, W

def fill_in(x, mean, W):
    result, gone = x.copy(), np.isnan(x)
    y = np.linalg.pinv(W * ~gone[:, None]) @ np.nan_to_num(x - mean)
    result[gone] = mean[gone] + W[gone] @ y
    return result
""",
    """
def top_directions(C, k):
    values, vectors = np.linalg.eigh(C.astype(np.float32))
    return values[::-1][:k], vectors[:, ::-1][:, :k]
""",
]
