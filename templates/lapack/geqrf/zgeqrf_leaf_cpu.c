/* A leaf on the CPU, one reflector at a time. A finished row of R leaves the packed panel and is zero there, which is
 * what V needs, and so no loop has to step around it. */
//% set serves_narrow_types = false
#include "cpu/thread_pools.h"
#include "lapack/geqrf/zgeqrf.h"
#include "lapack/geqrf/zreflector.h"
#include "microkernels/cpu/zpacked_panel.h"

enum { LEAF_COLS = 8 };

PK_INLINE void add_product(pk_z_interleaved *sum, const pk_z_interleaved *left, const pk_z_interleaved *right)
{
    PK_LANEWISE(sum, pk_z_multiply_add(pk_z_get(sum, lane), pk_z_conj(pk_z_get(left, lane)), pk_z_get(right, lane)));
}

/* Column j's adjoint times column c. A long sum goes in pieces, each in two chains that do not wait for each other. */
PK_INLINE pk_z_scalar_t dot(pk_z_panel x, int64_t j, int64_t c)
{
    enum { PIECE = 512 };
    const pk_z_interleaved *const left = pk_z_panel_column(x, j);
    const pk_z_interleaved *const right = pk_z_panel_column(x, c);
    pk_z_scalar_t total = pk_z_zero();
    for (int64_t first = 0; first < x.chunks; first += PIECE) {
        pk_z_interleaved sum;
        pk_z_interleaved odd;
        PK_LANEWISE(&sum, pk_z_zero());
        PK_LANEWISE(&odd, pk_z_zero());
        const int64_t end = pk_min(first + PIECE, x.chunks);
        int64_t chunk = first;
        for (; chunk + 1 < end; chunk += 2) {
            add_product(&sum, left + chunk, right + chunk);
            add_product(&odd, left + chunk + 1, right + chunk + 1);
        }
        if (chunk < end)
            add_product(&sum, left + chunk, right + chunk);
        PK_LANEWISE(&sum, pk_z_add(pk_z_get(&sum, lane), pk_z_get(&odd, lane)));
        for (int lane = 0; lane < PK_Z_LANES; lane += 2)
            total = pk_z_add(total, lane + 1 < PK_Z_LANES ? pk_z_add(pk_z_get(&sum, lane), pk_z_get(&sum, lane + 1))
                                                          : pk_z_get(&sum, lane));
    }
    return total;
}

/* Returns the exponent that it took off. */
static int scale_column(pk_z_panel x, int64_t j, pk_z_scalar_t *alpha, bool *is_zero)
{
    pk_z_size largest = 0;
    for (int64_t i = 0; i < x.chunks * PK_Z_LANES; i++) {
        const pk_z_size size = pk_z_magnitude(pk_z_panel_get(x, i, j));
        largest = size >= 0 && size <= largest ? largest : size >= 0 ? size : (pk_z_size)INFINITY;
    }
    const int excess = pk_z_excess_of_column(*alpha, largest);
    const pk_z_power down = pk_z_two_to(-excess);
    for (int64_t i = 0; i < x.chunks * PK_Z_LANES && excess != 0; i++)
        pk_z_panel_put(x, i, j, pk_z_by_power(pk_z_panel_get(x, i, j), down));
    *alpha = pk_z_ldexp(*alpha, -excess);
    *is_zero = largest == 0;
    return excess;
}

PK_INLINE pk_z_reflector make_reflector(pk_z_panel x, int64_t j, bool has_x)
{
    pk_z_scalar_t alpha = pk_z_panel_get(x, j, j);
    pk_z_panel_put(x, j, j, pk_z_zero());
    pk_z_scalar_t squares = dot(x, j, j);
    bool is_zero = !has_x;
    int excess = 0;
    if (!pk_z_are_safe_squares(alpha, squares, has_x)) {
        excess = scale_column(x, j, &alpha, &is_zero);
        squares = dot(x, j, j);
    }
    pk_z_reflector h = pk_z_reflector_of(alpha, squares, is_zero);
    h.beta = pk_z_ldexp(h.beta, excess);
    for (int64_t chunk = 0; chunk < x.chunks; chunk++)
        pk_z_scale_by(pk_z_panel_column(x, j) + chunk, h.inverse);
    pk_z_panel_put(x, j, j, pk_z_one());
    return h;
}

/* T(:j, j) = -tau T(:j, :j) V^H v. */
PK_INLINE void extend_t(const pk_z_matrix *t, int64_t j, pk_z_scalar_t tau, const pk_z_scalar_t *v_times_columns)
{
    for (int64_t i = 0; i < t->rows; i++) {
        pk_z_scalar_t sum = pk_z_zero();
        for (int64_t k = i; k < j; k++)
            sum = pk_z_multiply_add(sum, pk_z_widen(*pk_z_element(t, i, k)), pk_z_conj(v_times_columns[k]));
        *pk_z_element(t, i, j) = pk_z_narrow(i == j ? tau : i < j ? pk_z_mul(pk_z_neg(tau), sum) : sum);
    }
}

PK_INLINE void factor_one(pk_zgeqrf_leaf_problem p, void *scratch)
{
    const pk_z_panel x = pk_z_pack_panel(p.a, scratch);
    for (int64_t j = 0; j < x.cols; j++) {
        for (int64_t i = 0; i < p.above.rows; i++) {
            *pk_z_element(&p.r, i, j) = *pk_z_element(&p.above, i, j);
            *pk_z_element(&p.above, i, j) = pk_z_narrow(pk_z_zero());
        }
        const pk_z_reflector h = make_reflector(x, j, j + 1 < p.a.rows);
        pk_z_scalar_t products[LEAF_COLS];
        for (int64_t c = 0; c < x.cols; c++)
            products[c] = c == j ? pk_z_zero() : dot(x, j, c);
        for (int64_t c = 0; c < x.cols; c++) {
            const pk_z_scalar_t factor = pk_z_neg(pk_z_mul(pk_z_conj(h.tau), products[c]));
            for (int64_t chunk = 0; c > j && chunk < x.chunks; chunk++)
                pk_z_add_multiple(pk_z_panel_column(x, c) + chunk, pk_z_panel_column(x, j) + chunk, factor);
            *pk_z_element(&p.r, p.above.rows + j, c) = pk_z_narrow(c > j    ? pk_z_panel_get(x, j, c)
                                                                   : c == j ? h.beta
                                                                            : pk_z_zero());
            if (c > j)
                pk_z_panel_put(x, j, c, pk_z_zero());
        }
        *pk_z_element(&p.tau, j, 0) = pk_z_narrow(h.tau);
        extend_t(&p.t, j, h.tau, products);
    }
    pk_z_move_panel(false, x, p.a);
}

//% call each(avx2=instruction_sets_to_avx2)
PK_TARGET_AVX2 static void factor_avx2(const pk_zgeqrf_leaf_problem *p, pk_span items, void *scratch)
{
    for (int64_t item = items.begin; item < items.end; item++)
        factor_one((pk_zgeqrf_leaf_problem){.a = pk_z_matrix_of_batch(p->a, item),
                                            .above = pk_z_matrix_of_batch(p->above, item),
                                            .r = pk_z_matrix_of_batch(p->r, item),
                                            .t = pk_z_matrix_of_batch(p->t, item),
                                            .tau = pk_z_matrix_of_batch(p->tau, item)},
                   scratch);
}

//% endcall
static __typeof__(factor_avx2) *const factor_for[] = {
    //% call each(avx2=instruction_sets_to_avx2)
    [PK_ISA_AVX2] = factor_avx2,
    //% endcall
};

int64_t pk_zgeqrf_leaf_cols_cpu(void) { return LEAF_COLS; }

static int64_t bytes_for(int64_t rows) { return pk_round_up(pk_z_panel_bytes(rows, LEAF_COLS), PK_CACHE_LINE); }

pk_need pk_zgeqrf_leaf_need_cpu(const pk_context *ctx, int64_t rows, int64_t count)
{
    return pk_need_bytes(pk_min(pk_most_threads(ctx), count) * bytes_for(rows));
}

typedef struct {
    const pk_zgeqrf_leaf_problem *p;
    pk_isa isa;
    char *scratch;
    int64_t bytes; /* of it, for each thread */
} team;

static void factor_part(const void *job, int part, int parts)
{
    const team *const t = job;
    /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): the generator fills the rest of the table */
    factor_for[pk_min(t->isa, PK_ISA_AVX2)](t->p, pk_part_of(t->p->a.count, part, parts), t->scratch + part * t->bytes);
}

pk_status pk_zgeqrf_leaf_cpu(pk_context *ctx, const pk_zgeqrf_leaf_problem *p)
{
    team t = {.p = p, .isa = ctx->isa, .bytes = bytes_for(p->a.rows)};
    const int threads =
        (int)pk_min(pk_threads_for_time(ctx, (double)p->a.count * (double)(t.bytes + 2048) / 4), p->a.count);
    PK_TAKE_WORKSPACE({&t.scratch, threads, t.bytes});
    pk_run_batch_parts(ctx, PK_Z_HAS_CBLAS, threads, factor_part, &t);
    return PK_SUCCESS;
}
