#include "harness/arguments.h"

#include <math.h>

enum { ELEMENTS = FIXTURE_COUNT * FIXTURE_STRIDE, UNTOUCHED = -7 };

const struct bad_solver_options bad_options[] = {
    {{.method = PK_GMRES + 1}, PK_INVALID_VALUE, "options->method = 4"},
    {{.preconditioner = PK_ILU0 + 1}, PK_INVALID_VALUE, "options->preconditioner = 6"},
    {{.ordering = PK_MULTICOLOUR + 1}, PK_INVALID_VALUE, "options->ordering = 2"},
    {{.block_size = 33}, PK_INVALID_VALUE, "options->block_size = 33"},
    {{.tolerance = -1}, PK_INVALID_VALUE, "options->tolerance"},
    {{.tolerance = NAN}, PK_INVALID_VALUE, "options->tolerance"},
    {{.max_steps = -1}, PK_INVALID_SIZE, "options->max_steps = -1"},
    {{.restart = -1}, PK_INVALID_SIZE, "options->restart = -1"},
};

static pk_status copy_scalars(pk_context *ctx, const void *x, void *y, void *user)
{
    scalar_bytes room[FIXTURE_ORDER];
    const size_t bytes = FIXTURE_ORDER * ((const test_case *)user)->type->scalars->bytes;
    const pk_status status = pk_download(ctx, room, x, bytes);
    return status != PK_SUCCESS ? status : pk_upload(ctx, y, room, bytes);
}

argument_fixture make_argument_fixture(test_case *t, const char *routine)
{
    argument_fixture s = {
        .t = t, .routine = routine, .result = {UNTOUCHED}, .identity = {.multiply = copy_scalars, .user = t}};
    s.counting = add_integers(t, "the structure", INPUT, FIXTURE_ORDER + 1, sizeof(int32_t));
    s.wide_counting = add_integers(t, "the wide structure", INPUT, FIXTURE_ORDER + 1, sizeof(int64_t));
    s.values = add_elements(t, "the input", INPUT, ELEMENTS);
    s.diagonal = add_elements(t, "the dense input", INPUT, ELEMENTS);
    s.output_offsets = add_integers(t, "the output's offsets", UPDATE, FIXTURE_ORDER + 1, sizeof(int32_t));
    const element_type *const scalars = t->type->scalars; /* which a mixed product writes */
    s.output =
        add_array_of(t, "the output", UPDATE, ELEMENTS * pk_divide_up((int64_t)scalars->bytes, (int64_t)t->type->bytes),
                     t->type->bytes, pk_max(t->type->alignment, scalars->alignment));
    s.other_output = add_elements(t, "the other output", OUTPUT, ELEMENTS);
    s.real_output = add_array_of(t, "the real output", OUTPUT, ELEMENTS, scalars->bytes, scalars->alignment);
    s.definite = add_elements(t, "the definite output", UPDATE, ELEMENTS);
    for (int i = 0; i < ELEMENTS; i++) {
        const bool on_diagonal = i % FIXTURE_STRIDE % (FIXTURE_ORDER + 1) == 0;
        t->type->set(s.definite->before, i, pk_wide_make(t->type->is_floating ? 1 + 3 * on_diagonal : on_diagonal, 0));
    }
    s.output_indices = add_integers(t, "the output's indices", UPDATE, ELEMENTS, sizeof(int32_t));
    for (int i = 0; i <= FIXTURE_ORDER; i++)
        ((int64_t *)s.wide_counting->before)[i] = ((int32_t *)s.counting->before)[i] = i;
    for (int i = 0; i < ELEMENTS; i++) {
        t->type->set(s.values->before, i, pk_wide_make(2 + i, 1));
        t->type->set(s.diagonal->before, i, pk_wide_make(i % (FIXTURE_ORDER + 1) == 0, 0));
    }
    for (size_t i = 0; i < s.output->bytes / t->type->bytes; i++)
        t->type->set(s.output->before, (int64_t)i, pk_wide_make(UNTOUCHED, 0));
    s.lists = add_integers(t, "the lists", INPUT, 3 * FIXTURE_COUNT, sizeof(int64_t));
    for (int i = 0; i < FIXTURE_COUNT; i++) {
        ((int64_t *)s.lists->before)[i] = FIXTURE_ORDER;
        ((void **)s.lists->before)[FIXTURE_COUNT + i] = s.values->data;
        ((void **)s.lists->before)[2 * FIXTURE_COUNT + i] =
            (char *)s.output->data + i * FIXTURE_STRIDE * t->type->bytes;
    }
    case_upload(t);

    FILE *const file = temporary_file(s.path);
    fputs("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 1\n", file);
    fclose(file);
    return s;
}

void expect_refusal(argument_fixture *s, pk_status found, pk_status expected, const char *named)
{
    test_case *const t = s->t;
    expect_status(t, found, expected, named ? named : "a NULL context");
    if (named) {
        expect_message(t, t->ctx, s->routine);
        expect_message(t, t->ctx, named);
    }
    case_collect(t, PK_SUCCESS);
    EXPECT(memcmp(s->output->before, s->output->after, s->output->bytes) == 0);
    EXPECT(memcmp(s->definite->before, s->definite->after, s->definite->bytes) == 0);
    EXPECT(is_poison(s->output_offsets, s->output_offsets->after, s->output_offsets->bytes));
    EXPECT(is_poison(s->output_indices, s->output_indices->after, s->output_indices->bytes));
    EXPECT(is_poison(s->other_output, s->other_output->after, s->other_output->bytes));
    EXPECT(is_poison(s->real_output, s->real_output->after, s->real_output->bytes));
    EXPECT(s->result[0] == UNTOUCHED && !s->made);
}

void expect_broken_structure(argument_fixture *s, pk_status found)
{
    test_case *const t = s->t;
    t->expected = PK_INVALID_STRUCTURE;
    case_collect(t, found);
    t->expected = PK_SUCCESS;
    expect_message(t, t->ctx, s->routine);
    case_restore(t);
}
