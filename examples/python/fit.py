"""A polynomial of degree 10 through points far from the origin."""

import numpy as np
import polykern as pk

design = np.vander(np.arange(10, 31), 11)  # integers, with a condition number near 1e20
y = design @ np.resize([1, -1], 11)
coefficients, _, rank, _ = pk.linalg.lstsq(design, y, precision="dd")
print(rank, coefficients.round(9))  # 11, and 1, -1, 1, ...; in float64 the rank is lower, and they are wrong
