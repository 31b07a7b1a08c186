/* Eigen's solvers over QD's dd_real, with its FMA on. It is built only on request, and for the machine that builds it.
 */
#define QD_FMA(a, b, c) __builtin_fma(a, b, c)
#define QD_FMS(a, b, c) __builtin_fma(a, b, -(c))
#include <qd/dd_real.h>

#define EIGEN_DEFAULT_DENSE_INDEX_TYPE int /* QD converts no wider integer */
#include <Eigen/Eigenvalues>
#include <Eigen/SVD>

#include "peers/peers.h"

template <> struct Eigen::NumTraits<dd_real> : GenericNumTraits<dd_real> {
    enum { IsInteger = 0, IsSigned = 1, RequireInitialization = 1, ReadCost = 2, AddCost = 12, MulCost = 8 };

    static dd_real dummy_precision() { return 1e-28; }
};

void eigen_solve(const dense_call *call, bool is_hermitian)
{
    using matrix = Eigen::Matrix<dd_real, Eigen::Dynamic, Eigen::Dynamic>;
    const matrix a = Eigen::Map<matrix, 0, Eigen::OuterStride<>>(static_cast<dd_real *>(call->a.storage->data),
                                                                 (int)call->m, (int)call->n, (int)call->a.ld);
    const bool has_vectors = call->jobu != PK_NO_VECTORS;
    auto *const values = static_cast<dd_real *>(call->values->data);
    if (is_hermitian)
        *values =
            Eigen::SelfAdjointEigenSolver<matrix>(a, has_vectors ? Eigen::ComputeEigenvectors : Eigen::EigenvaluesOnly)
                .eigenvalues()(0);
    else
        *values =
            Eigen::BDCSVD<matrix>(a, has_vectors ? Eigen::ComputeThinU | Eigen::ComputeThinV : 0).singularValues()(0);
}
