#include "lapack/lange/zrow_reduction.cuh"

#include "lapack/lange/zlange.h"

namespace {

struct moduli {
    pk_zlange_problem p;

    __device__ pk_z_partial take(int64_t line, pk_span span, int step) const
    {
        const pk_zreduce_problem x = p.norm == PK_INF_NORM
                                         ? pk_z_squares_of(p.a.data + line, p.a.col_stride, nullptr)
                                         : pk_z_squares_of(p.a.data + line * p.a.col_stride, 1, nullptr);
        pk_z_scalar_t total = pk_z_zero();
        const auto fetch = [&](int64_t i) { return x.x[i * x.incx]; };
        for_each(span, step, fetch, [&](pk_z_t element) {
            total = p.norm == PK_FROBENIUS_NORM
                        ? pk_z_add(total, pk_z_mul(pk_z_conj(pk_z_widen(element)), pk_z_widen(element)))
                        : pk_z_with_modulus(p.norm, total, pk_z_modulus(&element));
        });
        return p.norm == PK_FROBENIUS_NORM && pk_z_needs_rescaling(&x, total) ? pk_z_rescaled(&x, span, step)
                                                                              : pk_z_partial{total, 0};
    }

    __device__ pk_z_partial join(pk_z_partial a, pk_z_partial b) const { return pk_z_join_norms(p.norm, false, a, b); }
};

/* One block. `so_far` holds the norm of the earlier lines. */
__global__ void finish_norm(const PK_GRID_CONSTANT moduli reduce, division d, pk_z_partial *so_far)
{
    const pk_norm norm = reduce.p.norm;
    const auto join_lines = [norm](pk_z_partial a, pk_z_partial b) { return pk_z_join_norms(norm, true, a, b); };
    pk_z_partial total = threadIdx.x == 0 && d.first > 0 ? *so_far : pk_z_partial{pk_z_zero(), 0};
    for (int64_t line = threadIdx.x; line < d.lines; line += THREADS)
        total = join_lines(total, join_pieces(reduce, d, line));
    total = join_threads(total, join_lines);
    if (threadIdx.x == 0) {
        *so_far = total;
        pk_z_store_norm(&reduce.p, total);
    }
}

} // namespace

pk_status pk_zlange_gpu(pk_context *ctx, const pk_zlange_problem *p)
{
    const bool of_rows = p->norm == PK_INF_NORM;
    return reduce_lines(
        ctx, moduli{*p}, of_rows ? p->a.rows : p->a.cols, of_rows ? p->a.cols : p->a.rows, of_rows,
        [&](division d, pk_z_partial *spare) { return launch(ctx, finish_norm, 1, moduli{*p}, d, spare); });
}
