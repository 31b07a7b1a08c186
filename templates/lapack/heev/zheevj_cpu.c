/* Jacobi's method on the upper triangles of interleaved matrices. */
//% set serves_narrow_types = false
#include "lapack/heev/zheev.h"
#include "lapack/heev/zrotation_interleaved.h"
#include "microkernels/cpu/zinterleaved_batch.h"

PK_INLINE void rotate_both_sides(int width, pk_z_scratch_matrix a, int64_t n, const pk_z_rotations *r)
{
    const int64_t p = r->pair.p;
    const int64_t q = r->pair.q;
    pk_z_interleaved *const first = pk_z_at(a, p, p);
    pk_z_interleaved *const second = pk_z_at(a, q, q);
    pk_z_interleaved *const g = pk_z_at(a, p, q);
    PK_EACH_LANE_BY (width, lane) {
        pk_z_put(first, lane, pk_z_sub(pk_z_get(first, lane), pk_z_get(&r->shift, lane)));
        pk_z_put(second, lane, pk_z_add(pk_z_get(second, lane), pk_z_get(&r->shift, lane)));
    }
    pk_z_replace(width, g, r->is_needed, true, pk_z_zero());
    for (int64_t i = q + 1; i < n; i++)
        pk_z_rotate_entries(width, pk_z_at(a, p, i), true, pk_z_at(a, q, i), true, r);
    for (int64_t i = p + 1; i < q; i++)
        pk_z_rotate_entries(width, pk_z_at(a, p, i), true, pk_z_at(a, i, q), false, r);
    pk_z_rotate_columns(width, a, p, r);
}

/* Marks the lanes in which it has rotated, and tells whether there are any. */
PK_INLINE bool sweep(int width, pk_z_scratch_matrix a, int64_t n, pk_z_scratch_matrix v, int64_t v_rows,
                     pk_z_index *rotated)
{
    for (int lane = 0; lane < PK_Z_LANES; lane++)
        rotated[lane] = false;
    bool any = false;
    const int64_t rounds = pk_z_rounds_of(n);
    for (int64_t round = 0; round < rounds; round++) {
        for (int64_t k = 0; 2 * k < rounds;) {
            pk_z_rotations found[PK_Z_PAIRS_AT_ONCE];
            pk_z_rotations *next = found;
            for (; 2 * k < rounds && next < found + PK_Z_PAIRS_AT_ONCE; k++) {
                const pk_z_pair pair = next->pair = pk_z_pair_of(rounds, round, k);
                if (pair.q < n &&
                    pk_z_find_rotations(width, next, pk_z_at(a, pair.p, pair.p), pk_z_at(a, pair.q, pair.q),
                                        pk_z_at(a, pair.p, pair.q), pk_z_hermitian_threshold(), NULL, rotated))
                    next++;
            }
            for (const pk_z_rotations *each = found; each < next; each++) {
                const pk_z_rotations r = *each; /* which no store can change */
                rotate_both_sides(width, a, n, &r);
                pk_z_rotate_columns(width, v, v_rows, &r);
                any = true;
            }
        }
    }
    return any;
}

//% call each(avx2=instruction_sets if type.builtin else instruction_sets_to_avx2)
PK_TARGET_AVX2 static void solve_avx2(const void *problem, pk_span groups, pk_z_interleaved *scratch)
{
    const pk_zeigenproblem p = *(const pk_zeigenproblem *)problem;
    const int width = pk_z_width_for(PK_VECTOR_BYTES_AVX2);
    const int64_t n = p.h.rows;
    const int64_t v_rows = p.has_vectors ? n : 0;
    const pk_z_scratch_matrix a = pk_z_scratch_view(scratch, 1, pk_z_pitch(n));
    const pk_z_scratch_matrix v = pk_z_scratch_view(pk_z_at(a, 0, n), 1, a.col_stride);
    for (int64_t index = groups.begin; index < groups.end; index++) {
        const pk_z_group group = pk_z_group_at(index, p.h.count);
        pk_z_index rotated[PK_Z_LANES];
        pk_z_move(PK_Z_GATHER, &group, pk_z_upper(p.h), a, NULL);
        pk_z_set_identity(v, v_rows, n, (pk_z_team){0, 1});
        for (int sweeps = 1; sweep(width, a, n, v, v_rows, rotated) && sweeps < PK_Z_MOST_SWEEPS;)
            sweeps++;
        if (p.has_vectors)
            pk_z_move(PK_Z_SCATTER, &group, p.h, v, NULL);
        for (int lane = 0; lane < PK_Z_LANES; lane++) {
            for (int64_t j = 0; j < n; j++)
                p.found.values[group.item[lane] * n + j] = pk_z_re(pk_z_get(pk_z_at(a, j, j), lane));
            p.found.outcomes[group.item[lane]].has_stalled = (int32_t)rotated[lane];
        }
    }
}

//% endcall
static pk_z_group_kernel *const kernels[] = {
    //% call each(avx2=instruction_sets if type.builtin else instruction_sets_to_avx2)
    [PK_ISA_AVX2] = solve_avx2,
    //% endcall
};

pk_status pk_zheevj_cpu(pk_context *ctx, const pk_zeigenproblem *p)
{
    const int64_t n = p->h.rows;
    return pk_z_run_groups(ctx, (pk_z_group_work){.kernels = kernels,
                                                  .has_avx512 = PK_Z_IS_BUILTIN,
                                                  .problem = p,
                                                  .count = p->h.count,
                                                  .entries = 2 * pk_z_pitch(n) * n,
                                                  .operations = (double)(n * n * (12 * n + 100))});
}
