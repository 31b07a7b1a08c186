import numpy as np
import polykern as pk
import scipy.sparse

line = scipy.sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(100, 100))
a = pk.sparse.csr(scipy.sparse.kronsum(line, line))
x, report = pk.sparse.solve(a, np.ones(10_000), rtol=1e-10)
print(report.method, report.preconditioner, report.steps, report.residual)
