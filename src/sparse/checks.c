#include "sparse/checks.h"

enum { OFFSETS, LINE_INDICES, INDICES, VALUES, ARRAYS };

static pk_operand array_of(const pk_sparse *a, int which)
{
    const pk_integers integers = which == OFFSETS ? a->offsets : which == INDICES ? a->indices : a->line_indices;
    const void *const first = which == VALUES ? a->values : integers.data;
    const int64_t count = !first ? 0 : which == OFFSETS ? a->lines + 1 : a->nnz;
    return pk_matrix_operand(first, which == VALUES ? a->value_bytes : pk_integer_bytes(integers), true, count, 1,
                             count);
}

static pk_status check_apart(pk_context *ctx, const char *name, pk_operand output, const char *view, const pk_sparse *a,
                             int which)
{
    static const char *const fields[2][ARRAYS] = {{"row_ptr", "row_ind", "col_ind", "values"},
                                                  {"col_ptr", "col_ind", "row_ind", "values"}};
    const pk_operand array = array_of(a, which);
    PK_REQUIRE(array.m == 0 || !pk_overlap(output, array), PK_INVALID_VALUE,
               "%s overlaps %s->%s, and an output must have memory of its own", name, view,
               fields[a->by_columns][which]);
    return PK_SUCCESS;
}

pk_status pk_check_apart_from_view(pk_context *ctx, const char *name, pk_operand output, const pk_sparse *a)
{
    for (int which = 0; which < ARRAYS; which++)
        PK_TRY(check_apart(ctx, name, output, "a", a, which));
    return PK_SUCCESS;
}

static bool is_written(pk_written_arrays which, int array)
{
    return which & (array == OFFSETS ? PK_WRITES_OFFSETS : array == VALUES ? PK_WRITES_VALUES : PK_WRITES_INDICES);
}

pk_status pk_check_output_view(pk_context *ctx, const pk_sparse *out, pk_written_arrays which, const pk_sparse *a,
                               const pk_operand *dense)
{
    for (int array = 0; array < ARRAYS; array++) {
        const pk_operand written = array_of(out, array);
        if (written.m == 0 || !is_written(which, array))
            continue;
        if (a)
            PK_TRY(pk_check_apart_from_view(ctx, "an array of out", written, a));
        if (dense && dense->m > 0 && dense->n > 0)
            PK_REQUIRE_APART("an array of out", written, "dense", *dense);
        for (int earlier = 0; earlier < array; earlier++)
            PK_TRY(check_apart(ctx, "an array of out", written, "out", out, earlier));
    }
    return PK_SUCCESS;
}

pk_status pk_check_output_view_of_two(pk_context *ctx, const pk_sparse *out, pk_written_arrays which,
                                      const pk_sparse *a, const pk_sparse *b)
{
    for (int array = 0; array < ARRAYS; array++)
        for (int of_b = 0; of_b < ARRAYS && is_written(which, array) && array_of(out, array).m > 0; of_b++)
            PK_TRY(check_apart(ctx, "an array of out", array_of(out, array), "b", b, of_b));
    return pk_check_output_view(ctx, out, which, a, NULL);
}
