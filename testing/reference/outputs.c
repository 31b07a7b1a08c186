/* The checks that a call wrote all of its output, and nothing else. */
#include "reference/checks.h"

#include <stdlib.h>

void check_padding(test_case *t, const dense *x)
{
    const size_t size = x->storage->type->bytes;
    for (int64_t run = 0; run + 1 < run_count(x); run++)
        if (!is_poison(x->storage, x->storage->after + (run * x->ld + run_length(x)) * size,
                       (x->ld - run_length(x)) * size))
            case_fail(t, "the padding of %s was written", x->storage->name);
}

void check_written(test_case *t, const dense *x)
{
    PARALLEL_IF_LARGE(x->rows * x->cols)
    for (int64_t run = 0; run < run_count(x); run++) {
        for (int64_t at = 0; at < run_length(x); at++) {
            const int64_t i = x->by_columns ? at : run;
            const int64_t j = x->by_columns ? run : at;
            const char *const element = x->storage->after + dense_offset(x, i, j) * x->storage->type->bytes;
            if (!is_stored(x, i, j)) {
                if (!is_poison(x->storage, element, x->storage->type->bytes))
                    case_fail(t, "%s(%" PRId64 ", %" PRId64 ") is outside the triangle, and was written",
                              x->storage->name, i, j);
                continue;
            }
            const pk_wide value = x->storage->type->get(element, 0);
            if (!t->unspecified && (isnan(value.re.hi) || isnan(value.im.hi)))
                case_fail(t, "%s(%" PRId64 ", %" PRId64 ") is NaN: poison was read, or it was not written",
                          x->storage->name, i, j);
        }
    }
}

void check_batch_output(test_case *t, const dense *x, dense (*own_view)(const test_case *t, int64_t index),
                        bool (*may_be_nan)(const test_case *t, int64_t index))
{
    const array *const storage = x->storage;
    const size_t size = storage->type->bytes;
    const int64_t elements = (int64_t)(storage->bytes / size);
    bool *const is_inside = memset(allocate(elements, sizeof(bool)), 0, elements);
    for (int64_t index = 0; index < t->call.batch.on_host; index++) {
        const dense one = own_view ? own_view(t, index) : matrix_in_batch(x, index);
        const bool is_excused = may_be_nan && may_be_nan(t, index);
        for (int64_t j = 0; j < one.cols; j++) {
            for (int64_t i = 0; i < one.rows; i++) {
                if (!is_stored(&one, i, j))
                    continue;
                const pk_wide value = storage->type->get(storage->after, dense_offset(&one, i, j));
                is_inside[dense_offset(&one, i, j)] = true;
                if (!is_excused && (isnan(value.re.hi) || isnan(value.im.hi)))
                    case_fail(t,
                              "%s(%" PRId64 ", %" PRId64 ") of matrix %" PRId64
                              " is NaN: poison was read, or it was not written",
                              storage->name, i, j, index);
            }
        }
    }
    for (int64_t at = 0; at < elements; at++)
        if (!is_inside[at] && !is_poison(storage, storage->after + at * size, size))
            case_fail(t, "element %" PRId64 " of %s is in no matrix of the batch, and was written", at, storage->name);
    free(is_inside);
}

void check_output(test_case *t, const dense *x)
{
    if (is_batch(t)) {
        check_batch_output(t, x, NULL, NULL);
    } else {
        check_padding(t, x);
        check_written(t, x);
    }
}

void check_unchanged(test_case *t, const array *x)
{
    if (x->role == OUTPUT ? !is_poison(x, x->after, x->bytes) : memcmp(x->before, x->after, x->bytes) != 0)
        case_fail(t, "the call must leave %s alone, but changed it", x->name);
}

void check_damage(test_case *t, const dense *output)
{
    char named[64];
    snprintf(named, sizeof named, " %" PRId64 " (from 0)", t->call.damaged);
    expect_message(t, t->ctx, named);
    if (t->backend == PK_BACKEND_CPU)
        check_unchanged(t, output->storage);
}

void expect_info(test_case *t, int64_t index, int64_t expected)
{
    if (info_of(t, index) != expected)
        case_fail(t, "info[%" PRId64 "] is %d, not %" PRId64, index, info_of(t, index), expected);
}

bool holds_zeros(const test_case *t, const char *elements, int64_t count)
{
    scalar_bytes zero;
    const size_t size = t->type->bytes;
    t->type->set(&zero, 0, pk_wide_make(0, 0));
    return count == 0 ||
           (memcmp(elements, &zero, size) == 0 && memcmp(elements, elements + size, (count - 1) * size) == 0);
}
