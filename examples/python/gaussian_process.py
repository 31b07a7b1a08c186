"""Regression with a Gaussian process, whose kernel matrix is too nearly singular for doubles."""

import numpy as np
import polykern as pk


def kernel(s, t):
    """A rational quadratic kernel. With a pk.Array, it has that array's precision."""
    return 1 / (1 + (s[:, None] - t) ** 2)


points = np.linspace(0, 2, 35)
x, y = pk.asarray(points, "dd"), np.sin(points)
factor = pk.linalg.cho_factor(kernel(x, x), lower=True)  # in float64, it is not positive definite

wanted = pk.asarray(["0.5", "1.5"], "dd")
cross = kernel(x, wanted)
mean = cross.T @ pk.linalg.cho_solve(factor, y)
variance = 1 - (pk.linalg.solve_triangular(factor[0], cross, lower=True) ** 2).sum(axis=0)
print(mean.to_strings(12), variance.to_strings(3))
