"""100,000 small systems in one call."""

import numpy as np
import polykern as pk

rng = np.random.default_rng(0)
stiffness = rng.standard_normal((100_000, 6, 6)) + 6 * np.eye(6)
loads = rng.standard_normal((100_000, 6, 1))
displacements = pk.linalg.solve(stiffness, loads)  # with torch.from_numpy(...).cuda(), the same runs on a GPU
print(abs(pk.matmul(stiffness, displacements) - loads).max() < 1e-10)
