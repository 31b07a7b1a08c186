//% set serves_narrow_types = false
#include "sparse/ilu/zilu0.h"

static pk_status run_and_ask(pk_context *ctx, pk_status (*kernel)(pk_context *, const pk_zilu0_problem *),
                             const pk_zilu0_problem *p, int64_t *row)
{
    int64_t note = 0;
    PK_TRY(kernel(ctx, p));
    PK_TRY(pk_fetch_result(ctx, &note, p->first_failure, sizeof note));
    *row = note > 0 ? pk_z_noted_row(note, p->a.lines) : -1;
    return PK_SUCCESS;
}

pk_status pk_z_ilu0(pk_context *ctx, pk_zilu0_problem p, int64_t *failed_row)
{
    PK_TAKE_WORKSPACE({&p.diagonals, p.a.lines, sizeof *p.diagonals});
    PK_TRY(pk_z_push_note(ctx, &p.first_failure));
    PK_TRY(run_and_ask(ctx, PK_Z_ON_BACKEND(pk_zfind_diagonals), &p, failed_row));
    PK_REQUIRE(*failed_row < 0, PK_SINGULAR, "row %" PRId64 " (from 0) has no entry on the diagonal", *failed_row);
    return run_and_ask(ctx, PK_Z_ON_BACKEND(pk_zilu0), &p, failed_row);
}

pk_status pk_z_push_ilu0(pk_context *ctx, pk_sparse *a)
{
    const void *const given = a->indices.data;
    PK_TRY(pk_z_make_canonical(ctx, a));
    if (a->lines == 0)
        return PK_SUCCESS;
    if (a->indices.data == given)
        PK_TRY(pk_hold_copy(ctx, NULL, a));
    pk_zilu0_problem p = {.a = *a, .boost = pk_z_one()};
    int64_t row = -1;
    PK_MARK_WORKSPACE();
    PK_TRY(pk_build_schedule(ctx, &(pk_dependencies){.a = a}, a->nnz * pk_mean_line(a) / 4, NULL, &p.schedule));
    PK_TRY(pk_z_ilu0(ctx, p, &row));
    PK_REQUIRE(row < 0, PK_SINGULAR, "the pivot is zero in row %" PRId64 " (from 0)", row);
    return PK_SUCCESS;
}
