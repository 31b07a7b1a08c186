import numpy as np
import polykern as pk

hilbert = 1 / (np.arange(13) + np.arange(13)[:, None] + 1)
x = pk.linalg.solve(hilbert, np.ones(13), precision="dd")  # all digits are right; of NumPy's, none
print(x[0])
