/* From a matrix and the options to a system: the choice of method and preconditioner, the matching, and the scaling. */
//% set serves_narrow_types = false
#include "sparse/precondition/zsystem.h"
#include "sparse/spmv/zspmv_entry.h"

static pk_status inspect(pk_context *ctx, const pk_sparse *a, bool compares_mirrors, pk_zmatrix_traits *traits)
{
    pk_zdiagonal_of_sparse diagonal = {.a = *a};
    pk_zinspection p = {.a = *a, .compares_mirrors = compares_mirrors};
    PK_TAKE_WORKSPACE({&diagonal.d, a->lines, sizeof *diagonal.d}, {&p.traits, 1, sizeof *p.traits});
    p.diagonal = diagonal.d;
    PK_TRY(ctx->ops->clear(ctx, p.traits, sizeof *p.traits));
    PK_TRY(PK_Z_ON_BACKEND(pk_zcsr_diagonal)(ctx, &diagonal));
    PK_TRY(PK_Z_ON_BACKEND(pk_zinspect_matrix)(ctx, &p));
    PK_TRY(pk_fetch_result(ctx, traits, p.traits, sizeof *traits));
    PK_REQUIRE(!traits->not_finite, PK_INVALID_VALUE, "row %" PRId64 " (from 0) holds an infinity or NaN",
               pk_z_noted_row(traits->not_finite, a->lines));
    return PK_SUCCESS;
}

static bool is_incomplete(pk_preconditioner kind) { return kind == PK_IC0 || kind == PK_ILU0; }
static bool takes_as_definite(const pk_system *s) { return s->method == PK_CG || s->preconditioner == PK_IC0; }

/* A GPU's triangular solves cost more than they save CG. */
static pk_preconditioner preconditioner_for(const pk_context *ctx, const pk_solver_options *options, pk_method method)
{
    if (options->preconditioner != PK_DEFAULT_PRECONDITIONER)
        return options->preconditioner;
    return method != PK_CG ? PK_ILU0 : ctx->backend == PK_BACKEND_CPU ? PK_IC0 : PK_JACOBI;
}

static pk_status choose(pk_context *ctx, const pk_solver_options *options, const pk_zmatrix_traits *traits,
                        pk_system *s)
{
    const bool has_one_sign = !traits->not_positive || !traits->not_negative;
    s->method = options->method ? options->method : has_one_sign && !traits->not_hermitian ? PK_CG : PK_GMRES;
    s->preconditioner = preconditioner_for(ctx, options, s->method);
    if (!takes_as_definite(s) || s->preconditioner == PK_NO_PRECONDITIONER)
        return PK_SUCCESS;
    PK_REQUIRE(!traits->zero_diagonal, PK_NOT_POSITIVE_DEFINITE,
               "the diagonal is zero or missing in row %" PRId64 " (from 0), so the matrix is not definite",
               pk_z_noted_row(traits->zero_diagonal, s->n));
    PK_REQUIRE(has_one_sign, PK_NOT_POSITIVE_DEFINITE,
               "the diagonal changes its sign in row %" PRId64 " (from 0), so the matrix is not definite",
               pk_z_noted_row(pk_min(traits->not_positive, traits->not_negative), s->n));
    PK_REQUIRE(s->preconditioner != PK_IC0 || !traits->not_hermitian, PK_INVALID_VALUE,
               "IC(0) needs a Hermitian matrix with both triangles, but row %" PRId64
               " (from 0) differs from its column",
               pk_z_noted_row(traits->not_hermitian, s->n));
    return PK_SUCCESS;
}

static pk_status match(pk_context *ctx, const pk_sparse *a, pk_system *s)
{
    pk_zlogarithms_problem p = {.count = a->nnz, .values = a->values};
    PK_TAKE_WORKSPACE({&p.logarithms, a->nnz, sizeof *p.logarithms});
    PK_TRY(PK_Z_ON_BACKEND(pk_zlogarithms)(ctx, &p));
    pk_sparse sizes = *a;
    sizes.values = p.logarithms;
    sizes.value_bytes = sizeof *p.logarithms;
    pk_matching found;
    PK_TRY(pk_match(ctx, &sizes, 3 * PK_Z_MODERATE_BINADES, &s->memory, &found));
    s->rows = found.rows;
    s->row_exponents = found.row_exponents;
    s->col_exponents = found.col_exponents;
    s->matched = true;
    return PK_SUCCESS;
}

/* The middle between the greatest entry and the least on the diagonal, if that is far from 1. */
static int exponent_of_matrix(const pk_zmatrix_traits *traits)
{
    const int64_t greatest = traits->greatest ? traits->greatest - PK_Z_EXPONENT_OF_INFINITY : 0;
    const int64_t least = traits->least ? PK_Z_EXPONENT_OF_INFINITY - traits->least : greatest;
    return pk_z_excess((int)(greatest + least) / 2);
}

static pk_status scale(pk_context *ctx, const pk_system *s, pk_sparse *b)
{
    if (!s->row_exponents && s->exponent == 0)
        return PK_SUCCESS;
    pk_zscale_entries_problem p = {.a = *b, .by = {pk_z_two_to(-s->exponent), s->row_exponents, s->col_exponents}};
    PK_TRY(pk_hold(ctx, NULL, (void *)&p.values, b->nnz, sizeof *p.values));
    b->values = p.values;
    return PK_Z_ON_BACKEND(pk_zscale_entries)(ctx, &p);
}

pk_status pk_z_build_system(pk_context *ctx, pk_sparse a, const pk_solver_options *options, pk_system *out)
{
    *out = (pk_system){.memory = pk_no_holdings(ctx), .n = a.lines, .shifted_row = -1};
    pk_zmatrix_traits traits;
    PK_TRY(inspect(ctx, &a, !options->method || is_incomplete(preconditioner_for(ctx, options, options->method)),
                   &traits));
    PK_TRY(choose(ctx, options, &traits, out));
    if (!takes_as_definite(out) && out->preconditioner != PK_NO_PRECONDITIONER &&
        (traits.dwarfed_diagonal || traits.zero_diagonal))
        PK_TRY(match(ctx, &a, out));
    out->exponent = out->row_exponents || options->precondition ? 0 : exponent_of_matrix(&traits);

    PK_MARK_WORKSPACE();
    PK_TRY(scale(ctx, out, &a));
    if (out->matched)
        PK_TRY(pk_z_permute(ctx, &a, out->rows, NULL, 0));
    if (is_incomplete(out->preconditioner))
        PK_TRY(pk_z_build_incomplete(ctx, out, &a, options->ordering, !traits.not_mirrored && !out->matched));
    else if (out->preconditioner != PK_NO_PRECONDITIONER)
        PK_TRY(pk_z_build_jacobi(ctx, out, &a, out->preconditioner == PK_JACOBI ? 1 : options->block_size));
    PK_TRY(pk_z_build_spmv_plan(ctx, &a, PK_NO_TRANS, &out->product));
    out->is_built = true;
    return ctx->ops->sync(ctx);
}
