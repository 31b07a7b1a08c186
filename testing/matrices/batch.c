#include "matrices/batch.h"

void resolve_count(test_case *t, int64_t elements)
{
    static const int64_t counts[] = {0, 1, 2, 3, 7, 13, 37, 37, 130, 300};
    enum { HOST_BYTES = 1 << 20, DRAWN_ELEMENTS = 20000 };
    const int64_t bytes = pk_max(elements, 1) * (int64_t)t->type->bytes;
    if (is_batch(t) && t->timing && !t->resolved.of[OPT_COUNT].is_set) {
        const int64_t wanted = pk_max((t->backend == PK_BACKEND_CPU ? 50000000 : 256 << 20) / bytes, 1);
        const int64_t on_host = pk_min(pk_max(HOST_BYTES / bytes, 1), wanted);
        t->call.batch = (batch_size){resolve(t, OPT_COUNT, pk_round_up(wanted, on_host)), on_host};
    } else if (is_batch(t)) {
        const int64_t drawn = counts[draw_below(t, OPT_COUNT, COUNT_OF(counts))];
        const int64_t count = resolve(t, OPT_COUNT, pk_min(drawn, 2 + DRAWN_ELEMENTS / pk_max(elements, 1)));
        t->call.batch = (batch_size){count, count};
    }
}

int64_t resolve_stride(test_case *t, const dense *x, array_role role, option stride)
{
    static const int gaps[] = {0, 0, 0, 3, 8};
    const int64_t drawn = draw_below(t, stride, COUNT_OF(gaps) + (role == INPUT));
    if (t->timing)
        return resolve(t, stride, pk_round_up(dense_extent(x), pk_max(x->ld, 1)));
    return resolve(t, stride, drawn < COUNT_OF(gaps) ? dense_extent(x) + gaps[drawn] : 0);
}

int64_t plan_batch_array(test_case *t, int64_t extent, int64_t stride)
{
    const batch_size size = t->call.batch;
    if ((double)stride * (double)size.count > 0x1p50)
        fatal("a batch is too large");
    if (stride == 0 || size.on_host == size.count)
        return extent > 0 && size.on_host > 0 ? (size.on_host - 1) * stride + extent : 0;
    if (stride < extent)
        fatal("matrices that interleave need a --count");
    t->next_copies = size.count / size.on_host;
    return size.on_host * stride;
}

array *add_batch_integers(test_case *t, const char *name, array_role role, int64_t length, int64_t stride)
{
    return add_integers(t, name, role, plan_batch_array(t, length, stride), sizeof(int32_t));
}

void add_info(test_case *t)
{
    dense_call *const c = &t->call;
    c->info_on_host = -1;
    c->info_on_device = t->tester->waits ? NULL : add_batch_integers(t, "info", OUTPUT, 1, 1);
    c->info = c->info_on_device ? c->info_on_device->data : &c->info_on_host;
}

int32_t info_of(const test_case *t, int64_t index)
{
    return t->call.info_on_device ? ((const int32_t *)t->call.info_on_device->after)[index] : t->call.info_on_host;
}

void set_work(test_case *t, double flops, double bytes_each)
{
    if (is_batch(t))
        t->bytes = bytes_each * (double)t->call.batch.count;
    else
        t->flops = flops;
}

bool choose_damaged_matrix(test_case *t, pk_status status)
{
    if (t->given.of[OPT_DAMAGE].number == INTACT || t->call.batch.on_host == 0)
        return false;
    t->expected = status;
    t->unspecified = true;
    t->call.damaged = draw_below(t, OPT_DAMAGE, t->call.batch.on_host);
    return true;
}

matrix_kind kind_of_matrix(const test_case *t, int64_t index)
{
    static const matrix_kind kinds[] = {REGULAR, FAILING, REGULAR, TIED, WITH_NAN, REGULAR, ZERO_FIRST};
    const matrix_kind kind = t->timing ? REGULAR : kinds[(index + t->draws % 2 * 3) % COUNT_OF(kinds)];
    return (kind == TIED && !t->type->is_floating) || (kind == WITH_NAN && !t->type->has_nan) ? REGULAR : kind;
}

int64_t failing_column(const test_case *t, int64_t index, int64_t order)
{
    return kind_of_matrix(t, index) == ZERO_FIRST || order == 0 ? 0 : (int64_t)((t->draws / 2 + index) % order);
}
