/* Numbers as text in types that a plain conversion would get wrong. Each is right or refused, in a string and in a file
 * alike. scripts/installed_types.sh builds this with the add-ons. */
#include <polykern.h>

#include <stdio.h>

static pk_context *ctx;
static int failures;
static const char PATH[] = "text.mtx";

static void expect(bool condition, const char *what, const char *found)
{
    if (!condition)
        printf("FAILED: %s gave '%s'\n", what, found);
    failures += !condition;
}

static void write_file(const char *symmetry, const char *lines)
{
    FILE *const file = fopen(PATH, "w");
    expect(file && fprintf(file, "%%%%MatrixMarket matrix coordinate %s\n%s\n", symmetry, lines) > 0, PATH, "no file");
    if (file)
        fclose(file);
}

/* `expected` is the text of the value, or after a '!' a part of the error. */
static void expect_outcome(const char *given, pk_status status, const char *text, const char *expected)
{
    const char *const found = status ? pk_context_error(ctx) : text;
    expect(*expected == '!' ? status && strstr(found, expected + 1) : strcmp(found, expected) == 0, given, found);
}

/* Judges the last entry. */
#define EXPECT_FILE(type, symmetry, lines, expected)                                                                   \
    do {                                                                                                               \
        char text[100] = "";                                                                                           \
        pk_##type##csr a = {0};                                                                                        \
        write_file(symmetry, lines);                                                                                   \
        const pk_status status = pk_csr_read(ctx, PATH, &a);                                                           \
        expect_outcome(#type " reading " lines,                                                                        \
                       status ? status : pk_to_string(ctx, &a.values[a.nnz - 1], 0, text, sizeof text), text,          \
                       expected);                                                                                      \
        pk_csr_free(ctx, &a);                                                                                          \
    } while (0)

#define EXPECT_NUMBER(type, given, expected)                                                                           \
    do {                                                                                                               \
        char text[100] = "";                                                                                           \
        pk_##type##_t x;                                                                                               \
        const pk_status status = pk_from_string(ctx, given, &x);                                                       \
        expect_outcome(#type " of " given, status ? status : pk_to_string(ctx, &x, 0, text, sizeof text), text,        \
                       expected);                                                                                      \
        EXPECT_FILE(type, "real general", "1 1 1\n1 1 " given, expected);                                              \
    } while (0)

#define EXPECT_ROUND_TRIP(type, ...)                                                                                   \
    do {                                                                                                               \
        pk_##type##_t x = __VA_ARGS__;                                                                                 \
        const pk_##type##csr a = {                                                                                     \
            .rows = 1, .cols = 1, .nnz = 1, .row_ptr = (int32_t[]){0, 1}, .col_ind = (int32_t[]){0}, .values = &x};    \
        pk_##type##csr back = {0};                                                                                     \
        const bool is_read = !pk_csr_write(ctx, PATH, &a) && !pk_csr_read(ctx, PATH, &back);                           \
        expect(is_read &&pk_##type##_equal(x, back.values[0]), #__VA_ARGS__,                                           \
               is_read ? "another value" : pk_context_error(ctx));                                                     \
        pk_csr_free(ctx, &back);                                                                                       \
    } while (0)

static void test_hooks(void)
{
    EXPECT_NUMBER(modp, "9007199254740993", "4194305");
    EXPECT_NUMBER(modp, "-1", "2147483646");
    EXPECT_NUMBER(modp, "+1000000000000000000000000000000000000000000000000000000000001", "867274670");
    EXPECT_NUMBER(modp, "0.5", "!is not a number of type modp");
    EXPECT_NUMBER(modp, "inf", "!is not a number of type modp");
    EXPECT_FILE(modp, "integer skew-symmetric", "2 2 1\n1 2 5", "2147483642");
    EXPECT_FILE(modp, "integer general", "1 1 2\n1 1 2147483646\n1 1 3", "2");
    EXPECT_FILE(modp, "integer general", "1 1 1\n1 1", "!:3: the value is missing");
}

static void test_whole_numbers(void)
{
    EXPECT_NUMBER(residue, "9007199254740993", "!would lose digits without a from_text");
    EXPECT_NUMBER(residue, "9007199254740991", "4194303");
    EXPECT_NUMBER(residue, "-1", "2147483646");
    EXPECT_NUMBER(residue, "0.5", "!is not a whole number");
    EXPECT_NUMBER(residue, "1.00000000000000000001", "!is not a whole number");
    EXPECT_NUMBER(integer, "-2147483648", "-2147483648");
    EXPECT_NUMBER(integer, "2147483648", "!is too large for type integer");
    EXPECT_NUMBER(integer, "5000000000", "!is too large for type integer");
    EXPECT_NUMBER(wrapped, "-1", "!is too large for type wrapped");
    EXPECT_NUMBER(wrapped, "1.152921504606847e+18", "1152921504606846976");
    EXPECT_NUMBER(wrapped, "1152921504606846977", "!would lose digits");
    EXPECT_NUMBER(clamped, "127", "127");
    EXPECT_NUMBER(clamped, "1.2e1", "12");
    EXPECT_NUMBER(clamped, "128", "!is too large for type clamped");
    EXPECT_NUMBER(clamped, "1000", "!is too large for type clamped");
    EXPECT_NUMBER(clamped, "-inf", "!is not finite");
    EXPECT_FILE(clamped, "integer general", "1 1 2\n1 1 100\n1 1 100", "!add up to too much");
}

static void test_ranges(void)
{
    EXPECT_NUMBER(fp8, "464", "448");
    EXPECT_NUMBER(fp8, "465", "!is too large for type fp8");
    EXPECT_NUMBER(fp8, "inf", "!is not finite");
    EXPECT_NUMBER(fp8, "nan", "nan");
    EXPECT_NUMBER(minplus, "inf", "inf");
    EXPECT_NUMBER(minplus, "0.1", "0.100000001");
    EXPECT_FILE(minplus, "pattern skew-symmetric", "2 2 1\n2 1", "!needs neg");
}

static void test_digits(void)
{
    EXPECT_ROUND_TRIP(qdouble, pk_qdouble_div(pk_qdouble_one(), pk_qdouble_make(3)));
    EXPECT_ROUND_TRIP(qdouble, {{1, 0x1.8p-200, -0x1.23p-500, 0x1p-1000}});
    EXPECT_ROUND_TRIP(twofloat, {1, 0x1.234568p-100F});
    EXPECT_ROUND_TRIP(twofloat, {0x1.555556p-2F, -0x1.555556p-27F});
    EXPECT_ROUND_TRIP(dd, {1e300, 0});
    EXPECT_ROUND_TRIP(dd, {0x1.5555555555555p-700, 0x1.5p-755});
    EXPECT_ROUND_TRIP(padded, {1.0L / 3});

    pk_qdouble_t tenth = pk_qdouble_zero();
    pk_from_string(ctx, "1.00000000000000005551115123125782702e-01", &tenth);
    expect(pk_qdouble_equal(tenth, pk_qdouble_make(0.1)), "a double's 36 digits", "another qdouble");
    pk_from_string(ctx, "0.1", &tenth);
    const pk_qdouble_t error = pk_qdouble_sub(pk_qdouble_mul(tenth, pk_qdouble_make(10)), pk_qdouble_one());
    expect(pk_qdouble_magnitude(error) < PK_QDOUBLE_EPSILON, "qdouble of 0.1", "too few digits");
}

static void expect_interval(const char *given, double lo, double hi)
{
    char lines[100];
    pk_interval_t x = pk_interval_zero();
    pk_intervalcsr a = {0};
    snprintf(lines, sizeof lines, "1 1 1\n1 1 %s", given);
    write_file("real general", lines);
    expect(!pk_from_string(ctx, given, &x) && x.lo == lo && x.hi == hi, given, "another interval");
    expect(!pk_csr_read(ctx, PATH, &a) && pk_interval_equal(x, a.values[0]), given, "another interval from a file");
    pk_csr_free(ctx, &a);
}

int main(void)
{
    if (pk_context_create(&ctx, PK_BACKEND_CPU, 0))
        return 99;
    test_hooks();
    test_whole_numbers();
    test_ranges();
    test_digits();
    expect_interval("0.3", 0.3, nextafter(0.3, 1));
    expect_interval("-0.1", -0.1, nextafter(-0.1, 0));
    expect_interval("0.375", 0.375, 0.375);
    expect_interval("1e200", 1e200, nextafter(1e200, INFINITY));
    expect_interval("1.0000000000000000000000000000000000001", 1, nextafter(1, 2));
    expect_interval("1e-400", 0, nextafter(0, 1));
    remove(PATH);
    pk_context_destroy(ctx);
    return failures > 0;
}
