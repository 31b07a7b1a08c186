/* csr_write. The library's reader checks the bits, and the reference reader checks the format. */
#include "routines/ztester.h"

#include "reference/matrix_market.h"

#include <sys/stat.h>

typedef struct {
    sparse_input a;
    matrix_file file;
} state;

static void prepare(test_case *t)
{
    state *const s = t->state;
    add_sparse_input(t, &s->a, CSR, INPUT);
    if (!t->type->can_write || !t->type->can_read)
        t->skipped = "the type lacks a conversion";
    else if (largest_value(s->a.matrix) > greatest_power(t->type))
        t->skipped = "the values are too large for the type";
    s->file.temporary = fclose(temporary_file(s->file.path)) == 0;
}

static pk_status run(test_case *t)
{
    const state *const s = t->state;
    return t->type->write(t->ctx, s->file.path, &s->a.view);
}

static void check(test_case *t)
{
    const state *const s = t->state;
    struct stat status = {0};
    EXPECT(stat(s->file.path, &status) == 0 && (status.st_size > 0) == (t->expected == PK_SUCCESS));
    t->bytes = (double)status.st_size;
    if (t->expected != PK_SUCCESS || (!t->type->is_floating && !is_canonical(s->a.matrix))) /* its sums may overflow */
        return;
    any_csr back = {.index = s->a.view.index, .base = s->a.view.base};
    EXPECT_OK(t->type->read(t->ctx, s->file.path, &back));
    if (case_is_alive(t) && t->type->is_floating) /* another type's text may be anything */
        check_against_file(t, &s->file, &back);
    if (case_is_alive(t) && is_canonical(s->a.matrix)) {
        EXPECT(back.rows == s->a.view.rows && back.cols == s->a.view.cols && back.nnz == s->a.view.nnz);
        expect_on_device(t, back.row_ptr, s->a.offsets->before, s->a.offsets->bytes);
        expect_on_device(t, back.col_ind, s->a.indices->before, s->a.indices->bytes);
        expect_elements(t, back.values, s->a.values->before, s->a.view.nnz);
    }
    t->type->free(t->ctx, &back);
}

static void clean_up(test_case *t)
{
    state *const s = t->state;
    free_sparse_input(&s->a);
    close_matrix_file(&s->file);
}

static const sweep sweeps[] = {
    {"--n 0:3,17,65 --flags all --index all", 1, false},
    {"--rows 37 --cols 41 --nnz 300 --damage last-offset,high-index", 1, false},
    {"--rows 500 --cols 900 --nnz 9000 --flags 1 --threads 3", 1, false},
    {0},
};

const routine_tester pk_zcsr_write_tester = {
    .sweeps = sweeps,
    .workload = "--matrix stencil:40",
    .state_bytes = sizeof(state),
    .prepare = prepare,
    .run = run,
    .check = check,
    .clean_up = clean_up,
    .waits = true,
};
