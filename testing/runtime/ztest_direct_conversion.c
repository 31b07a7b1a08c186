/* The conversions between s, d, h and b have kernels of their own, for each instruction set. They must round as the
 * types' from_wide does, which convert's tester judges: on every half and bfloat16, and at and beside all their ties.
 */
#include "routines/ztester.h"

#include "harness/random.h"
#include "runtime/formats.h"

#include <stdlib.h>

enum {
    PATTERNS = 1 << 16,
    VALUES = 7 * PATTERNS,
    STREAMED = (16 << 20) / sizeof(pk_z_t) + 77, /* so many elements are written past the CPU's caches */
};

/* The tie above a half or a bfloat16, the source's numbers on either side of it, or random bits. */
static void set_hard_value(const element_type *source, void *values, int64_t index)
{
    const uint16_t neighbours[] = {(uint16_t)index, (uint16_t)(index + 1)};
    const int64_t kind = index / PATTERNS;
    const pk_format format = kind % 2 ? PK_HALF : PK_BFLOAT16;
    const double tie = ((double)pk_float_at(format, neighbours, 0) + pk_float_at(format, neighbours, 1)) / 2;
    const int side = (int)(kind / 2) - 1;
    const uint64_t random = random_bits(1, index);
    if (source->bytes == sizeof *neighbours)
        memcpy((char *)values + index * source->bytes, neighbours, source->bytes);
    else if (side <= 1)
        source->set(values, index, pk_wide_make(tie * (1 + side * source->epsilon), 0));
    else
        memcpy((char *)values + index * source->bytes, &random, source->bytes);
}

static bool is_same(pk_z_t x, pk_z_t y)
{
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the sign of zero counts */
    return memcmp(&x, &y, sizeof x) == 0 ||
           (!pk_z_equal(pk_z_widen(x), pk_z_widen(x)) && !pk_z_equal(pk_z_widen(y), pk_z_widen(y)));
}

/* The values repeat to fill `count` elements, which start off every alignment. */
static void convert_vector(test_case *t, pk_context *ctx, const element_type *source, const char *values,
                           const pk_z_t *expected, int64_t count, bool in_place)
{
    char *a = NULL;
    pk_z_t *b = NULL;
    pk_z_t *const found = allocate(count, sizeof *found);
    EXPECT_OK(pk_malloc(ctx, (void **)&a, (1 + count) * source->bytes));
    EXPECT_OK(pk_malloc(ctx, (void **)&b, (1 + count) * sizeof *b));
    char *const from = in_place ? (char *)(b + 1) : a + source->bytes;
    for (int64_t at = 0; at < count && case_is_alive(t); at += VALUES)
        EXPECT_OK(pk_upload(ctx, from + at * source->bytes, values, pk_min(VALUES, count - at) * source->bytes));
    EXPECT_OK(pk_zconvert(ctx, PK_COL_MAJOR, count, 1, source->prefix, from, count, b + 1, count));
    EXPECT_OK(pk_download(ctx, found, b + 1, count * sizeof *b));
    for (int64_t i = 0; i < count && case_is_alive(t); i++)
        if (!is_same(found[i], expected[i % VALUES]))
            case_fail(t, "%a from %s became %a", source->get(values, i % VALUES).re.hi, source->prefix,
                      t->type->get(found, i).re.hi);
    pk_free(ctx, a);
    pk_free(ctx, b);
    free(found);
}

static void test_source(test_case *t, const element_type *source)
{
    static const char *const instruction_sets[] = {"portable", "avx2", "avx512"};
    char *const values = allocate(VALUES, source->bytes);
    pk_z_t *const expected = allocate(VALUES, sizeof *expected);
    for (int64_t i = 0; i < VALUES; i++) {
        set_hard_value(source, values, i);
        t->type->set(expected, i, source->get(values, i));
    }
    for (int set = 0; t->backend == PK_BACKEND_CPU && set < COUNT_OF(instruction_sets); set++) {
        pk_context *ctx = NULL;
        EXPECT_OK(create_with("PK_ISA", instruction_sets[set], PK_BACKEND_CPU, &ctx));
        convert_vector(t, ctx, source, values, expected, VALUES, source->bytes == sizeof *expected);
        pk_context_destroy(ctx);
    }
    convert_vector(t, t->ctx, source, values, expected, STREAMED, false);
    free(values);
    free(expected);
}

static void test_direct_conversion(test_case *t)
{
    t->skipped = "it needs two of the types s, d, h and b";
    for (const type_entry *const *entry = registry; *entry; entry++) {
        if ((*entry)->type != t->type && PK_FORMAT_OF((*entry)->type->blas_letter)) {
            t->skipped = NULL;
            test_source(t, (*entry)->type);
        }
    }
}

static bool has_format(const element_type *type) { return type == &pk_z_type && PK_FORMAT_OF(PK_Z_GPU_BLAS); }

RUNTIME_TEST_IF(has_format, "conversions between the processors' formats", test_direct_conversion)
