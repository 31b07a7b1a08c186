/* Scaling matrices into the workspace, and sorting their values and vectors out of it. */
//% set serves_narrow_types = false
#include "microkernels/zteam.h"

#include "lapack/heev/zreals.h"
#include "lapack/heev/zspectrum.h"

/* An element takes the CPU several times as long as one of a plain copy. A GPU's thread first works out the scale,
 * which costs more than an element, so it gets several. */
PK_INLINE int64_t work_of(pk_z_tiling tiles)
{
    enum { PER_THREAD = 8, FEWEST_THREADS = 64 };
    const int64_t elements = tiles.rows * tiles.cols;
    return PK_Z_WORKS_ALONE ? 4 * elements : pk_max(elements / PER_THREAD, pk_min(elements, FEWEST_THREADS));
}

PK_INLINE pk_z_scalar_t times_power(pk_z_scalar_t x, pk_z_power power)
{
    return pk_z_scaled_by(power.rest, pk_z_scaled_by(power.third, pk_z_scaled_by(power.third, x)));
}

/* --- Scaling */

PK_INLINE pk_z_tiling tiling_of(const pk_zscaling_problem *p) { return pk_z_tiling_of(p->a.rows, p->a.cols); }

PK_INLINE pk_z_scalar_t element_of(const pk_z_matrix *a, const pk_z_t *data, int64_t i, int64_t j)
{
    const bool is_mirrored = a->uplo == PK_LOWER ? i < j : a->uplo == PK_UPPER && i > j;
    const pk_z_scalar_t x =
        pk_z_entry_of(data[(is_mirrored ? j : i) * a->row_stride + (is_mirrored ? i : j) * a->col_stride], is_mirrored);
    return i == j && a->uplo != PK_FULL ? pk_z_real_part(x) : x;
}

PK_INLINE pk_z_outcome outcome_of(pk_z_size largest)
{
    const int exponent = pk_z_exponent_of(largest);
    const bool is_finite = exponent != PK_Z_EXPONENT_OF_INFINITY;
    const pk_z_outcome outcome = {is_finite && largest > 0 ? exponent - PK_Z_SCALED_EXPONENT : 0, is_finite, false};
    return outcome;
}

PK_TEAM_INLINE void copy_tile(const pk_zscaling_problem *p, pk_z_tile_place t, pk_z_outcome outcome)
{
    const pk_z_t *const from = pk_z_data_of(&p->a, t.matrix);
    pk_z_t *const to = pk_z_data_of(&p->copy, t.matrix);
    const pk_z_power power = pk_z_two_to(-outcome.exponent);
    PK_EACH_PLACE (i, j, t.rows, t.cols) {
        const pk_z_scalar_t x = outcome.is_finite ? times_power(element_of(&p->a, from, i, j), power) : pk_z_zero();
        to[i + j * p->copy.col_stride] = pk_z_narrow(pk_z_add(x, pk_z_zero())); /* which leaves no negative zero */
    }
}

PK_TEAM_INLINE void measure_tile(const pk_zscaling_problem *p, int64_t item)
{
    const pk_z_tile_place t = pk_z_tile_at(p->a.rows, p->a.cols, item);
    const pk_z_t *const from = pk_z_data_of(&p->a, t.matrix);
    pk_z_size mine = 0;
    bool has_nan = false;
    PK_EACH_PLACE (i, j, t.rows, t.cols) {
        if (p->a.uplo == PK_FULL || (p->a.uplo == PK_LOWER ? i >= j : i <= j)) {
            const pk_z_size size = pk_z_magnitude(element_of(&p->a, from, i, j));
            mine = size > mine ? size : mine;
            has_nan |= !(size >= 0);
        }
    }
    const pk_z_size largest =
        pk_z_team_greatest(pk_z_with_size(pk_z_no_size(), has_nan ? (pk_z_size)INFINITY : mine, 0)).size;
    if (p->largest) {
        if (pk_z_leads_team())
            p->largest[item] = largest;
        return;
    }
    const pk_z_outcome outcome = outcome_of(largest);
    if (pk_z_leads_team())
        p->outcomes[item] = outcome;
    copy_tile(p, t, outcome);
}

PK_TEAM_KERNEL(pk_zmeasure_tiles, pk_zscaling_problem, measure_tile, tiling_of(p).count * p->a.count,
               work_of(tiling_of(p)))

PK_TEAM_INLINE void choose_scale(const pk_zscaling_problem *p, int64_t item)
{
    const int64_t tiles = tiling_of(p).count;
    pk_z_greatest largest = pk_z_no_size();
    PK_EACH_IN_TEAM (i, 0, tiles)
        largest = pk_z_with_size(largest, p->largest[item * tiles + i], 0);
    largest = pk_z_team_greatest(largest);
    if (pk_z_leads_team())
        p->outcomes[item] = outcome_of(largest.size);
}

PK_TEAM_KERNEL(pk_zchoose_scales, pk_zscaling_problem, choose_scale, p->a.count, tiling_of(p).count)

PK_TEAM_INLINE void scale_tile(const pk_zscaling_problem *p, int64_t item)
{
    const pk_z_tile_place t = pk_z_tile_at(p->a.rows, p->a.cols, item);
    copy_tile(p, t, p->outcomes[t.matrix]);
}

PK_LOOP_KERNEL(pk_zscale_tiles, pk_zscaling_problem, scale_tile, tiling_of(p).count * p->a.count, work_of(tiling_of(p)))

/* --- Sorting */

PK_TEAM_INLINE void permute_tile(const pk_zsorting_problem *p, int64_t item)
{
    const pk_z_tile_place t = pk_z_tile_at(pk_max(p->to[0].rows, p->to[1].rows), p->n, item);
    const int32_t *const ranks = p->ranks + t.matrix * p->n;
    for (int pair = 0; pair < 2; pair++) {
        const pk_span rows = {t.rows.begin, pk_min(t.rows.end, p->to[pair].rows)};
        if (rows.begin >= rows.end)
            continue;
        const pk_z_matrix from = pk_z_matrix_of_batch(p->from[pair], t.matrix);
        const pk_z_matrix to = pk_z_matrix_of_batch(p->to[pair], t.matrix);
        PK_EACH_PLACE (i, j, rows, t.cols)
            *pk_z_element(&to, i, ranks[j]) = pk_z_narrow(pk_z_entry_of(*pk_z_element(&from, i, j), from.conjugate));
    }
}

PK_LOOP_KERNEL(pk_zpermute_tiles, pk_zsorting_problem, permute_tile, pk_z_tiling_of_sort(p).count * p->count,
               work_of(pk_z_tiling_of_sort(p)))

PK_TEAM_INLINE int32_t rank_of(const pk_zsorting_problem *p, const pk_z_real_t *values, int j)
{
    const pk_z_scalar_t mine = pk_z_with_sign(p->descends, pk_z_of_real(values[j]));
    int32_t rank = 0;
    for (int i = 0; i < (int)p->n; i++) {
        const pk_z_scalar_t gap = pk_z_sub(pk_z_with_sign(p->descends, pk_z_of_real(values[i])), mine);
        rank += (int)pk_z_is_negative(gap) | ((int)pk_z_is_zero(gap) & (int)(i < j));
    }
    return rank;
}

/* A step within the method that has failed leaves a NaN. */
PK_TEAM_INLINE int32_t info_of(pk_z_outcome outcome, const pk_z_real_t *values, int64_t n)
{
    bool has_stalled = outcome.has_stalled;
    PK_EACH_IN_TEAM (j, 0, n)
        has_stalled |= !(pk_z_magnitude(pk_z_of_real(values[j])) < (pk_z_size)INFINITY);
    has_stalled = pk_z_team_any(has_stalled);
    return !outcome.is_finite ? PK_Z_NOT_FINITE : has_stalled ? PK_Z_STALLED : 0;
}

PK_TEAM_INLINE void rank_values(const pk_zsorting_problem *p, int64_t item)
{
    const pk_z_real_t *const values = p->found.values + item * p->n;
    const pk_z_sorted_values sorted = pk_z_values_from(p->sorted, item);
    const pk_z_power power = pk_z_two_to(p->found.outcomes[item].exponent);
    const int32_t info = info_of(p->found.outcomes[item], values, p->n);
    PK_EACH_INDEPENDENT (j, 0, p->n) {
        const int32_t rank = info ? (int32_t)j : rank_of(p, values, (int)j);
        const pk_z_scalar_t value = p->takes_roots ? pk_z_root(pk_z_of_real(values[j])) : pk_z_of_real(values[j]);
        const pk_z_scalar_t unscaled =
            pk_z_real_mul(power.rest, pk_z_real_mul(power.third, pk_z_real_mul(power.third, value)));
        p->ranks[item * p->n + j] = rank;
        ((pk_z_real_t *)sorted.data)[rank] = pk_z_re(info ? pk_z_from_double(PK_Z_HAS_INFINITY ? NAN : 0) : unscaled);
    }
    if (sorted.info && pk_z_leads_team())
        *sorted.info = info;
    pk_z_team_barrier();
    if (pk_z_tiling_of_sort(p).count == 1)
        permute_tile(p, item);
}

PK_TEAM_KERNEL(pk_zrank_values, pk_zsorting_problem, rank_values, p->count, work_of(pk_z_tiling_of(p->n, p->n)))
