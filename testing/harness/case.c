#include "harness/case.h"

#include "harness/device.h"
#include "harness/random.h"
#include "reference/exact.h"
#include "reference/examine.h"

#include <stdarg.h>
#include <stdlib.h>

void case_fail(test_case *t, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    PARALLEL_PRAGMA(omp critical)
    if (!t->failure[0])
        vsnprintf(t->failure, sizeof t->failure, format, arguments);
    va_end(arguments);
}

static const char *message_of(const test_case *t, const pk_context *ctx)
{
    return t->message ? t->message : pk_context_error(ctx);
}

void expect_status(test_case *t, pk_status found, pk_status expected, const char *call)
{
    if (found != expected)
        case_fail(t, "%s gave '%s', not '%s' (%s)", call, pk_status_string(found), pk_status_string(expected),
                  message_of(t, t->ctx));
}

void expect_message(test_case *t, const pk_context *ctx, const char *part)
{
    if (!strstr(message_of(t, ctx), part))
        case_fail(t, "the message \"%s\" lacks \"%s\"", message_of(t, ctx), part);
}

pk_status create_with(const char *variable, const char *value, pk_backend backend, pk_context **ctx)
{
    const char *const before = getenv(variable);
    char *const saved = before ? strdup(before) : NULL;
    setenv(variable, value, 1);
    const pk_status status = pk_context_create(ctx, backend, 0);
    saved ? setenv(variable, saved, 1) : unsetenv(variable);
    free(saved);
    return status;
}

test_case case_begin(pk_context *ctx, const element_type *type, const routine_tester *tester, const settings *s,
                     bool timing)
{
    test_case t = {.ctx = ctx, .type = type, .tester = tester, .timing = timing, .given = *s, .resolved = *s};
    t.call = (dense_call){.layout = PK_COL_MAJOR, .transa = PK_NO_TRANS, .transb = PK_NO_TRANS, .batch = {1, 1}};
    pk_context_get_backend(ctx, &t.backend);
    t.draws = resolve(&t, OPT_SEED, 1);
    for (int i = 0; i < SHAPING_OPTION_COUNT; i++)
        t.draws = random_bits(t.draws, s->of[i].number);

    pk_context_get_emulation(ctx, &t.usual_emulation);
    pk_context_get_workspace_limit(ctx, &t.usual_limit);
    if (s->of[OPT_EMULATE].is_set)
        pk_context_set_emulation(ctx, (pk_emulation)s->of[OPT_EMULATE].number);
    if (s->of[OPT_WORKSPACE_LIMIT].is_set)
        pk_context_set_workspace_limit(ctx, (size_t)pk_min(s->of[OPT_WORKSPACE_LIMIT].number, INT32_MAX) << 20);
    if (tester) {
        t.state = memset(allocate(1, tester->state_bytes), 0, tester->state_bytes);
        const bool draws_threads = !timing && t.backend == PK_BACKEND_CPU;
        const int64_t threads =
            draws_threads ? resolve(&t, OPT_THREADS, 1 + draw_below(&t, OPT_THREADS, 3)) : s->of[OPT_THREADS].number;
        pk_context_set_threads(ctx, (int)threads);
        pk_context_set_deterministic(ctx, !s->of[OPT_DETERMINISTIC].is_set || s->of[OPT_DETERMINISTIC].number);
    }
    return t;
}

void case_end(test_case *t)
{
    for (const competitor *other = t->competitors; other < t->competitors + t->competitor_count; other++)
        if (other->job && !other->is_of_twin)
            other->end_job(other->job);
    if (t->twin)
        case_end(t->twin);
    free(t->twin);
    if (t->tester && t->tester->clean_up)
        t->tester->clean_up(t);
    for (array *x = t->arrays; x < t->arrays + t->array_count; x++) {
        pk_free(t->ctx, x->block);
        if (x->after != x->before)
            free(x->after - x->lead);
        free(x->before - x->lead);
    }
    free(t->state);
    pk_context_set_emulation(t->ctx, t->usual_emulation);
    pk_context_set_workspace_limit(t->ctx, t->usual_limit);
}

void add_competitor(test_case *t, competitor other) { t->competitors[t->competitor_count++] = other; }

static array *add_array(test_case *t, array x, size_t size, size_t alignment, int64_t count)
{
    const size_t guard = pk_round_up(t->given.of[OPT_GUARD].is_set ? t->given.of[OPT_GUARD].number : 256, 64);
    const int64_t shift =
        t->timing ? t->given.of[OPT_SHIFT].number : resolve(t, OPT_SHIFT, draw_below(t, OPT_SHIFT, 4) == 0);
    if (count < 0 || __builtin_mul_overflow(count, size, &x.bytes) || x.bytes > PTRDIFF_MAX / 2)
        fatal("%s is too large", x.name);
    x.lead = guard + shift * alignment;
    x.total = x.lead + x.bytes + guard;
    x.before = (char *)allocate(1, x.total) + x.lead;
    x.after = x.role == OUTPUT ? x.before : (char *)allocate(1, x.total) + x.lead;
    if (x.role != OUTPUT)
        fill_bytes(x.before - x.lead, x.poison, x.total);

    x.copies = pk_max(t->next_copies, 1);
    t->next_copies = 0;
    const pk_status status = pk_malloc(t->ctx, (void **)&x.block, pk_max(1, x.total + (x.copies - 1) * x.bytes));
    if (status == PK_OUT_OF_MEMORY)
        t->skipped = "the arrays do not fit the back end's memory";
    else
        EXPECT_OK(status);
    x.data = x.block && count > 0 ? x.block + x.lead : NULL;
    if (t->array_count == COUNT_OF(t->arrays))
        fatal("a case has more than %d arrays", t->array_count);
    t->arrays[t->array_count] = x;
    return &t->arrays[t->array_count++];
}

array *add_array_of(test_case *t, const char *name, array_role role, int64_t count, size_t size, size_t alignment)
{
    const element_type *const type = size == t->type->bytes ? t->type : t->type->scalars;
    return add_array(t, (array){.name = name, .role = role, .type = type, .poison = 0xFF}, size, alignment, count);
}

array *add_elements(test_case *t, const char *name, array_role role, int64_t count)
{
    const element_type *const type = t->next_holds_scalars ? t->type->scalars : t->type;
    t->next_holds_scalars = false;
    array *const x = add_array_of(t, name, role, count, type->bytes, type->alignment);
    x->type = type;
    return x;
}

/* Their poison is not all ones, since -1 is the index of ELL's padding. */
array *add_integers(test_case *t, const char *name, array_role role, int64_t count, size_t bytes_each)
{
    return add_array(t, (array){.name = name, .role = role, .poison = 0xA5}, bytes_each, bytes_each, count);
}

static inline pk_wide_real random_part(uint64_t seed, int64_t counter, double scale, bool is_fine)
{
    pk_wide_real x = {.hi = scale * (2 * random_fraction(seed, counter) - 1)};
    if (is_fine && x.hi != 0) {
        x.lo = x.hi * 0x1p-54 * (random_fraction(~seed, counter) - 0.5);
        x.tail = x.lo * 0x1p-54 * (random_fraction(seed + 1, counter) - 0.5);
    }
    return x;
}

pk_wide random_element(const test_case *t, const array *x, int64_t index, double scale)
{
    const uint64_t seed = random_bits(t->resolved.of[OPT_SEED].number, x - t->arrays);
    return (pk_wide){random_part(seed, 2 * index, scale, needs_mpfr(t->type)),
                     random_part(seed, 2 * index + 1, scale, needs_mpfr(t->type))};
}

bool is_poison(const array *x, const char *bytes, size_t count)
{
    return count == 0 || ((unsigned char)bytes[0] == x->poison && memcmp(bytes, bytes + 1, count - 1) == 0);
}

void expect_on_device(test_case *t, const void *memory, const void *expected, size_t bytes)
{
    void *const found = allocate(1, bytes);
    if (case_is_alive(t))
        EXPECT(pk_download(t->ctx, found, memory, bytes) == PK_SUCCESS && memcmp(found, expected, bytes) == 0);
    free(found);
}

void expect_elements(test_case *t, const void *memory, const void *expected, int64_t count)
{
    const size_t size = t->type->bytes;
    char *const found = allocate(count, size);
    if (case_is_alive(t))
        EXPECT_OK(pk_download(t->ctx, found, memory, count * size));
    for (size_t at = 0; at < count * size && case_is_alive(t); at += size)
        if (t->type->is_builtin ? memcmp(found + at, (const char *)expected + at, size) != 0
                                : !are_same_elements(t->type, found + at, (const char *)expected + at))
            case_fail(t, "element %zu is not the expected one", at / size);
    free(found);
}

static void copy_within(test_case *t, char *to, const char *from, size_t bytes)
{
    if (t->backend == PK_BACKEND_CPU)
        memcpy(to, from, bytes);
    else
        EXPECT(tools_of(t->backend)->copy(to, from, bytes));
}

/* Doubles the copies until all are there, and moves the second band to their end. */
static void replicate(test_case *t, const array *x)
{
    char *const data = x->block + x->lead;
    for (int64_t done = 1; done < x->copies; done *= 2)
        copy_within(t, data + done * x->bytes, data, pk_min(done, x->copies - done) * x->bytes);
    EXPECT_OK(pk_upload(t->ctx, data + x->copies * x->bytes, x->before + x->bytes, x->total - x->lead - x->bytes));
}

/* Only the first copy is checked against the reference. The last one must have the same bits. */
static void download(test_case *t, const array *x)
{
    const char *const last = x->block + x->lead + (x->copies - 1) * x->bytes;
    EXPECT_OK(pk_download(t->ctx, x->after - x->lead, x->block, x->total));
    if (x->copies > 1) {
        if (!x->type || !x->type->has_padding)
            expect_on_device(t, last, x->after, x->bytes);
        EXPECT_OK(pk_download(t->ctx, x->after + x->bytes, last + x->bytes, x->total - x->lead - x->bytes));
    }
}

/* The library may leave anything in the padding of what it writes. */
static void clear_written_padding(const array *x)
{
    for (size_t at = 0; x->type && x->type->has_padding && x->role != INPUT && at < x->bytes; at += x->type->bytes) {
        const size_t bytes = pk_min((int64_t)x->type->bytes, (int64_t)(x->bytes - at));
        if (!is_poison(x, x->after + at, bytes))
            clear_padding(x->type, x->after + at, bytes);
    }
}

void upload_array(test_case *t, array *x)
{
    if (x->role == OUTPUT)
        fill_bytes(x->before - x->lead, x->poison, x->total);
    EXPECT_OK(pk_upload(t->ctx, x->block, x->before - x->lead, x->total));
    if (x->copies > 1)
        replicate(t, x);
}

void case_upload(test_case *t)
{
    for (int i = 0; i < t->array_count && case_is_alive(t); i++)
        upload_array(t, &t->arrays[i]);
}

void case_restore(test_case *t)
{
    for (int i = 0; i < t->array_count; i++)
        if (t->arrays[i].role == UPDATE || (t->arrays[i].role == OUTPUT && !t->timing))
            upload_array(t, &t->arrays[i]);
}

static uint64_t hash_bytes(uint64_t hash, const char *bytes, size_t count)
{
    const size_t whole = count - count % sizeof hash;
    for (size_t at = 0; at < whole; at += sizeof hash) {
        uint64_t word;
        memcpy(&word, bytes + at, sizeof word);
        hash += random_bits(word, at);
    }
    uint64_t rest = 0;
    if (whole < count)
        memcpy(&rest, bytes + whole, count - whole);
    return hash + random_bits(rest, whole);
}

uint64_t case_collect(test_case *t, pk_status returned)
{
    const pk_status deferred = pk_sync(t->ctx);
    expect_status(t, returned != PK_SUCCESS ? returned : deferred, t->expected, "the call");
    uint64_t hash = 0;
    for (array *x = t->arrays; x < t->arrays + t->array_count; x++) {
        if (t->timing && x->role == INPUT)
            continue;
        download(t, x);
        clear_written_padding(x);
        if (!is_poison(x, x->after - x->lead, x->lead) ||
            !is_poison(x, x->after + x->bytes, x->total - x->lead - x->bytes))
            case_fail(t, "the guard band of %s was written", x->name);
        if (x->role == INPUT && memcmp(x->before, x->after, x->bytes) != 0)
            case_fail(t, "the input %s was written", x->name);
        if (x->role != INPUT && !t->timing)
            hash = hash_bytes(hash, x->after, x->bytes);
    }
    return hash;
}

block_counts count_blocks(test_case *t) { return blocks_since(t, (block_counts){0, 0}); }

block_counts blocks_since(test_case *t, block_counts before)
{
    block_counts now = {0, 0};
    EXPECT_OK(pk_count_emulated_blocks(t->ctx, &now.emulated, &now.fallen_back));
    return (block_counts){now.emulated - before.emulated, now.fallen_back - before.fallen_back};
}

static bool was_emulated(const test_case *t) { return t->blocks.emulated + t->blocks.fallen_back > 0; }

/* A routine reserves for emulation before it knows the shapes of its products. */
static bool may_emulate(test_case *t)
{
    pk_emulation emulation = PK_EMULATE_NEVER;
    EXPECT_OK(pk_context_get_emulation(t->ctx, &emulation));
    return t->backend != PK_BACKEND_CPU &&
           emulation >= (t->type->blas_letter ? PK_EMULATE_ALL_TYPES : PK_EMULATE_WIDE_TYPES);
}

double workspace_bound(const routine_tester *tester, pk_backend backend, int threads)
{
    const int on_gpu = tester->gpu_workspace_mib ? tester->gpu_workspace_mib : 16;
    return 0x1p20 * (backend == PK_BACKEND_CPU ? 4 * threads : on_gpu);
}

/* Workspace never shrinks, so a call can be blamed only if it made the workspace grow. pk-test starts each case on a
 * context that is within the bound, so that there every call which needs too much is caught. */
static void check_workspace(test_case *t, size_t before)
{
    size_t after = 0;
    EXPECT_OK(pk_context_get_workspace(t->ctx, &after));
    const double for_wide_type = t->backend == PK_BACKEND_CPU ? fmax(1, (double)t->type->bytes / 32) : 1;
    const double bound = for_wide_type * workspace_bound(t->tester, t->backend, threads_of(t)) + t->workspace_allowance;
    size_t limit = 0;
    EXPECT_OK(pk_context_get_workspace_limit(t->ctx, &limit));
    const double allowed =
        bound + (may_emulate(t) || was_emulated(t) ? 0x1p24 : 0) + (was_emulated(t) ? (double)limit : 0);
    if (after > before && (double)after > allowed)
        case_fail(t, "the workspace grew to %zu bytes, but the manual allows %.0f", after, allowed);
}

void case_prepare(test_case *t)
{
    if (t->backend != PK_BACKEND_CPU && !t->type->has_gpu)
        t->skipped = "the type has no GPU form";
    else if (t->type->untestable && !(t->timing && t->type->lacks_reference))
        t->skipped = t->type->untestable;
    else if (!t->tester->is_unsupported && !t->type->is_floating &&
             t->tester->domain > (t->type->is_field ? FIELDS : ANY_TYPE))
        t->skipped = t->tester->domain == FIELDS ? "the type is not a field" : "the type is not floating point";
    else if (is_possible(t, !t->tester->is_unsupported))
        t->tester->prepare(t);
    case_upload(t);
}

void case_run(test_case *t)
{
    size_t workspace = 0;
    pk_context_get_workspace(t->ctx, &workspace);
    case_prepare(t);
    if (!case_is_alive(t))
        return;
    const block_counts before = count_blocks(t);
    const uint64_t first = case_collect(t, t->tester->run(t));
    t->calls_made = 1;
    t->blocks = blocks_since(t, before);
    check_workspace(t, workspace);
    if (case_is_alive(t))
        t->tester->check(t);
    if (!case_is_alive(t) || t->timing || t->unspecified || t->bits_vary == BY_CHANCE)
        return;
    case_restore(t);
    size_t limit = 0; /* emulation now gets smaller blocks */
    pk_context_get_workspace_limit(t->ctx, &limit);
    pk_context_set_workspace_limit(t->ctx, t->array_count > 0 ? t->arrays[0].bytes : 0);
    if (case_collect(t, t->tester->run(t)) != first)
        case_fail(t, "the same call gave other bits the second time");
    pk_context_set_workspace_limit(t->ctx, limit);
}
