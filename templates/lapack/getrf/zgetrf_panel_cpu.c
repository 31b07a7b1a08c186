/* A panel on the CPU: the recursion, onto a leaf in which each column receives all that the earlier ones give it, and
 * then chooses its pivot. A pivot's row leaves the packed panel and is zero there, so no loop has to step around it. */
//% set serves_narrow_types = false
#include "lapack/getrf/zgetrf.h"
#include "microkernels/cpu/zpacked_panel.h"

enum { LEAF_COLS = PK_Z_IS_BUILTIN ? 2 * PK_Z_BATCH_MULTIPLE : PK_Z_BATCH_MULTIPLE };

typedef pk_z_scalar_t top_rows[LEAF_COLS][LEAF_COLS]; /* by columns */

/* Finishes column j of U, updates the rest of the column, and returns the row of the first of its largest. */
PK_INLINE int64_t update_column(pk_z_panel x, top_rows top, int64_t j)
{
    pk_z_scalar_t factors[LEAF_COLS];
    for (int64_t k = 0; k < j; k++) {
        pk_z_scalar_t u = top[j][k];
        for (int64_t l = 0; l < k; l++)
            u = pk_z_multiply_add(u, top[l][k], factors[l]);
        top[j][k] = u;
        factors[k] = pk_z_neg(u);
    }
    pk_z_size largest[PK_Z_LANES] = {0};
    pk_z_index chunks[PK_Z_LANES] = {0};
    for (int64_t chunk = j / PK_Z_LANES; chunk < x.chunks; chunk++) {
        pk_z_interleaved sum;
        pk_z_assign(&sum, pk_z_panel_column(x, j) + chunk);
        for (int64_t k = 0; k < j; k++)
            pk_z_add_multiple(&sum, pk_z_panel_column(x, k) + chunk, factors[k]);
        pk_z_assign(pk_z_panel_column(x, j) + chunk, &sum);
        PK_EACH_LANE(lane)
        {
            const pk_z_size size = pk_z_magnitude(pk_z_get(&sum, lane));
            chunks[lane] = pk_z_choose(size > largest[lane], (pk_z_index)chunk, chunks[lane]);
            largest[lane] = size > largest[lane] ? size : largest[lane];
        }
    }
    pk_z_size best = 0;
    for (int lane = 0; lane < PK_Z_LANES; lane++)
        best = largest[lane] > best ? largest[lane] : best;
    int64_t row = INT64_MAX;
    for (int lane = 0; lane < PK_Z_LANES; lane++)
        row = pk_min(row, largest[lane] == best ? (int64_t)chunks[lane] * PK_Z_LANES + lane : INT64_MAX);
    return best > 0 ? row : j;
}

PK_INLINE void divide_column(pk_z_panel x, int64_t j, pk_z_scalar_t pivot)
{
    pk_z_interleaved *const end = pk_z_panel_column(x, j) + x.chunks;
    pk_z_interleaved *entry = pk_z_panel_column(x, j) + j / PK_Z_LANES;
    if (pk_z_has_safe_inverse(pivot))
        for (const pk_z_scalar_t inverse = pk_z_quotient(pk_z_one(), pivot); entry < end; entry++)
            pk_z_scale_by(entry, inverse);
    else if (!pk_z_is_zero(pivot))
        for (; entry < end; entry++)
            PK_LANEWISE(entry, pk_z_quotient(pk_z_get(entry, lane), pivot));
}

//% call each(avx2=instruction_sets_to_avx2)
PK_TARGET_AVX2 static void factor_avx2(const pk_zgetrf_problem *p, void *scratch)
{
    const pk_z_panel x = pk_z_pack_panel(p->a, scratch);
    top_rows top;
    for (int64_t j = 0; j < x.cols; j++) {
        const int64_t row = update_column(x, top, j);
        p->pivots.first[p->offset + j] = (int32_t)(p->offset + row + 1);
        for (int64_t c = 0; c < x.cols; c++) {
            top[c][j] = pk_z_panel_get(x, row, c);
            pk_z_panel_put(x, row, c, pk_z_panel_get(x, j, c));
            pk_z_panel_put(x, j, c, pk_z_zero());
        }
        divide_column(x, j, top[j][j]);
    }
    pk_z_move_panel(false, x, p->a);
    for (int64_t j = 0; j < x.cols; j++)
        for (int64_t i = 0; i < x.cols; i++)
            *pk_z_element(&p->a, i, j) = pk_z_narrow(top[j][i]);
}

//% endcall
static __typeof__(factor_avx2) *const factor_for[] = {
    //% call each(avx2=instruction_sets_to_avx2)
    [PK_ISA_AVX2] = factor_avx2,
    //% endcall
};

static pk_status leaf(pk_context *ctx, const pk_zgetrf_problem *p)
{
    char *scratch = NULL;
    PK_TAKE_WORKSPACE({&scratch, pk_z_panel_bytes(p->a.rows, p->a.cols), 1});
    factor_for[pk_min(ctx->isa, PK_ISA_AVX2)](p, scratch); // NOLINT(clang-analyzer-core.CallAndMessage): generated
    return PK_SUCCESS;
}

static bool is_leaf(int64_t rows, int64_t cols)
{
    enum { CACHED_ROWS = (32 << 10) / LEAF_COLS / sizeof(pk_z_t) };
    return cols <= (rows <= CACHED_ROWS ? LEAF_COLS : PK_Z_BATCH_MULTIPLE);
}

pk_need pk_zgetrf_panel_need_cpu(const pk_context *ctx, int64_t rows)
{
    (void)ctx;
    return pk_need_bytes(pk_z_panel_bytes(rows, LEAF_COLS));
}

pk_status pk_zgetrf_panel_cpu(pk_context *ctx, const pk_zgetrf_problem *p)
{
    if (is_leaf(p->a.rows, p->a.cols))
        return leaf(ctx, p);
    pk_zgetrf_problem whole = *p;
    whole.info = &(int32_t){0};
    return pk_z_getrf_recursively(ctx, &whole, &(pk_z_getrf_blocking){leaf, is_leaf},
                                  pk_zgetrf_panel_need_cpu(ctx, p->a.rows), 1);
}
