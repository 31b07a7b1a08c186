/* Matrix Market's formats, fields and symmetries, and files that are wrong. */
#include "reference/bounds.h"
#include "reference/matrix_market.h"

#include <fenv.h>
#include <locale.h>
#include <math.h>

enum { ORDER = 3, ABSENT = 99 };

typedef struct {
    const char *text; /* after "%%MatrixMarket matrix ", unless it starts with no letter */
    int rows, cols;
    double re[ORDER][ORDER], im[ORDER][ORDER]; /* ABSENT in re: no entry is stored */
} good_file;

#define X ABSENT
/* clang-format off */
static const good_file good_files[] = {
    {"coordinate real general\n% a comment\n2 3 4\n2 3 -1.5\n1 2 0\n1 1 2.5e-1\n2 3 4\n", 2, 3, {{0.25, 0, X}, {X, X, 2.5}}, {{0}}},
    {"coordinate integer symmetric\n3 3 3\n1 1 4\n3 1 -2\n3 2 +7\n", 3, 3, {{4, X, -2}, {X, X, 7}, {-2, 7, X}}, {{0}}},
    {"coordinate real symmetric\n2 2 2\n1 2 3\n2 2 1\n", 2, 2, {{X, 3}, {3, 1}}, {{0}}},
    {"coordinate real skew-symmetric\n2 2 1\n2 1 3\n", 2, 2, {{X, -3}, {3, X}}, {{0}}},
    {"coordinate real hermitian\n2 2 1\n2 1 3\n", 2, 2, {{X, 3}, {3, X}}, {{0}}},
    {"coordinate pattern general\n2 2 2\n1 2\n2 2\n", 2, 2, {{X, 1}, {X, 1}}, {{0}}},
    {"coordinate pattern symmetric\n2 2 2\n2 1\n1 1\n", 2, 2, {{1, 1}, {1, X}}, {{0}}},
    {"coordinate complex general\n1 2 1\n1 2 1.5 -2\n", 1, 2, {{X, 1.5}}, {{0, -2}}},
    {"coordinate complex symmetric\n2 2 1\n2 1 1 2\n", 2, 2, {{X, 1}, {1, X}}, {{0, 2}, {2, 0}}},
    {"coordinate complex skew-symmetric\n2 2 1\n2 1 1 2\n", 2, 2, {{X, -1}, {1, X}}, {{0, -2}, {2, 0}}},
    {"coordinate complex hermitian\n2 2 2\n2 1 1 2\n2 2 5 0\n", 2, 2, {{X, 1}, {1, 5}}, {{0, -2}, {2, 0}}},
    {"coordinate real general\n3 2 0\n", 3, 2, {{X, X}, {X, X}, {X, X}}, {{0}}},
    {"coordinate real general\n1 2 2\n1 1 0.15+002\n1 2 -25.0-001\n", 1, 2, {{15, -2.5}}, {{0}}},
    {"coordinate real general\n0 0 0\n", 0, 0, {{0}}, {{0}}},
    {"array real general\n2 3\n1\n2\n0\n4\n5\n6\n", 2, 3, {{1, X, 5}, {2, 4, 6}}, {{0}}},
    {"array integer symmetric\n3 3\n1\n2\n3\n4\n5\n6\n", 3, 3, {{1, 2, 3}, {2, 4, 5}, {3, 5, 6}}, {{0}}},
    {"array real skew-symmetric\n3 3\n1\n2\n3\n", 3, 3, {{X, -1, -2}, {1, X, -3}, {2, 3, X}}, {{0}}},
    {"array complex general\n2 1\n0 2\n3 4\n", 2, 1, {{0}, {3}}, {{2}, {4}}},
    {"array complex symmetric\n2 2\n1 1\n2 3\n4 0\n", 2, 2, {{1, 2}, {2, 4}}, {{1, 3}, {3, 0}}},
    {"array complex skew-symmetric\n2 2\n2 3\n", 2, 2, {{X, -2}, {2, X}}, {{0, -3}, {3, 0}}},
    {"array complex hermitian\n2 2\n1 0\n2 3\n4 0\n", 2, 2, {{1, 2}, {2, 4}}, {{0, -3}, {3, 0}}},
    {"\xEF\xBB\xBF%%matrixmarket MATRIX Coordinate REAL General\r\n\r\n 1\t2  2 \r\n1 1 1.5D+1\r\n\r\n%\r\n1\t2\t-.5", 1, 2, {{15, -0.5}}, {{0}}},
    {"%MatrixMarket matrix coordinate pattern symmetric \n% a comment\n2 2 1\n2 1\n", 2, 2, {{X, 1}, {1, X}}, {{0}}},
    {"coordinate real general\r% a comment\r\r 1 2 2\r 1 1 3\r 1 2 4\r", 1, 2, {{3, 4}}, {{0}}},
    {"array real general\r1 2\r3\r4", 1, 2, {{3, 4}}, {{0}}},
    {"coordinate real general\r\r\n% a stray\rreturn\n1 1 1\r\r\n1\r\t1\r\t3\r\n", 1, 1, {{3}}, {{0}}},
};
/* clang-format on */
#undef X

static const struct {
    const char *text;
    int line;
    const char *cause;
} bad_files[] = {
    {"", 1, "starts with '%%MatrixMarket'"},
    {"1 1 1\n", 1, "starts with '%%MatrixMarket'"},
    {"%%MatrixMarket vector coordinate real general\n", 1, "object is 'vector'"},
    {"%%MatrixMarket\u00A0matrix coordinate real general\n", 1, "non-breaking space"},
    {"coordinate real general\n2 2 1\n1 1\u00A01\n", 3, "non-breaking space"},
    {"coordinate real general\n2 2 1\n1 1 \u22121\n", 3, "typographic minus"},
    {"sparse real general\n", 1, "format is 'sparse'"},
    {"coordinate float general\n", 1, "field is 'float'"},
    {"coordinate real\n", 1, "symmetry is ''"},
    {"array pattern general\n", 1, "cannot be a pattern"},
    {"coordinate real general\n%\n", 2, "before the line with its sizes"},
    {"coordinate real general\n2 2\n", 2, "number of entries is missing"},
    {"coordinate real general\n-2 2 0\n", 2, "number of rows is -2"},
    {"coordinate real general\n999999999999999999 2 0\n", 2, "number of rows is 999999999999999999"},
    {"coordinate real general\n2000000000 2000000000 1\n1 1 1\n", 2, "too many for 1 entries"},
    {"coordinate real general\n2000000000 2 2000000000\n1 1 1\n", 3, "ends after 1 of"},
    {"array real general\n2000000000 0\n", 2, "too many for 0 entries"},
    {"coordinate real general\n2 2 99999999999999999999\n", 2, "does not fit 64 bits"},
    {"coordinate real symmetric\n2 3 0\n", 2, "must be square"},
    {"array real general\n9999999999 9999999999\n", 2, "no file can hold"},
    {"coordinate real general\n2 2 9999999999999\n1 1 1\n", 3, "ends after 1 of its 9999999999999 entries"},
    {"array real general\n2 1\n1\n", 3, "ends after 1 of its 2 entries"},
    {"coordinate real general\n2 2 1\n1 1 1\n\n2 2 1\n", 5, "more than its 1 entries"},
    {"coordinate real general\n2 2 1\n0 1 1\n", 3, "row is 0, must be from 1 to 2"},
    {"coordinate real general\n2 2 1\n1 3 1\n", 3, "column is 3"},
    {"coordinate real general\n2 2 1\n1.0 1 1\n", 3, "'1.0' is not an integer"},
    {"coordinate real general\n2 2 1\n1 1\n", 3, "value is missing"},
    {"coordinate real general\n2 2 1\n1 1 1,5\n", 3, "use a decimal point"},
    {"coordinate real general\n2 2 1\n1 1 1.5dx\n", 3, "'1.5dx' is not a number"},
    {"coordinate real general\n2 2 1\n1 1 1.5-2\n", 3, "'1.5-2' is not a number"},
    {"coordinate real general\n2 2 1\n1 1 1e99999\n", 3, "too large"},
    {"coordinate real general\n2 2 1\n1 1 1 2\n", 3, "unexpected '2'"},
    {"coordinate real general\r%\r2 2 1\r1 3 1\r", 4, "column is 3"},
    {"coordinate real general\n2 2 1\r 1 1 1\r", 2, "ends in CR alone"},
    {"coordinate integer general\n2 2 1\n1 1 1.5\n", 3, "not an integer"},
    {"coordinate unsigned-integer general\n2 2 1\n1 1 -4\n", 3, "negative"},
    {"coordinate real skew-symmetric\n2 2 1\n1 1 1\n", 3, "zeros on its diagonal"},
    {"coordinate real symmetric\n2 2 2\n2 1 1\n1 2 1\n", 4, "both sides of the diagonal"},
};

static pk_status read_text(test_case *t, const char *text, any_csr *a, char *path)
{
    FILE *const file = temporary_file(path);
    fprintf(file, "%s%s", *text >= 'a' && *text <= 'z' ? "%%MatrixMarket matrix " : "", text);
    fclose(file);
    const pk_status status = t->type->read(t->ctx, path, a);
    remove(path);
    return status;
}

static void expect_error(test_case *t, const char *text, int line, const char *cause)
{
    any_csr a = {.rows = ABSENT};
    char place[PATH_BYTES];
    expect_status(t, read_text(t, text, &a, place), PK_FILE_ERROR, cause);
    append(place, sizeof place, ":%d: ", line);
    expect_message(t, t->ctx, place);
    expect_message(t, t->ctx, cause);
    EXPECT(a.rows == ABSENT && a.row_ptr == NULL);
}

static void remove_expected(test_case *t, int64_t row, int64_t col, pk_wide value, void *data)
{
    good_file *const left = data;
    if (value.re.hi != left->re[row][col] || value.im.hi != left->im[row][col])
        case_fail(t, "(%" PRId64 ", %" PRId64 ") is wrong in: %s", row, col, left->text);
    left->re[row][col] = ABSENT;
}

static void test_good_files(test_case *t)
{
    for (int i = 0; i < COUNT_OF(good_files) && case_is_alive(t); i++) {
        good_file left = good_files[i];
        if (strstr(left.text, "complex") && !t->type->is_complex) {
            expect_error(t, left.text, 1, "the data is complex");
            continue;
        }
        any_csr a = {.index = (pk_index_width)(i % 3), .base = i % 2};
        char path[PATH_BYTES];
        EXPECT_OK(read_text(t, left.text, &a, path));
        EXPECT(a.rows == left.rows && a.cols == left.cols && (int)a.index == i % 3 && a.base == i % 2);
        if (case_is_alive(t))
            visit_entries(t, &a, remove_expected, &left);
        for (int at = 0; at < left.rows * left.cols; at++)
            EXPECT(left.re[at / left.cols][at % left.cols] == ABSENT);
        EXPECT_OK(t->type->free(t->ctx, &a));
        EXPECT(a.nnz == 0 && a.row_ptr == NULL && a.values == NULL && a.base == i % 2);
    }
}

static void test_bad_files(test_case *t)
{
    for (int i = 0; i < COUNT_OF(bad_files); i++)
        expect_error(t, bad_files[i].text, bad_files[i].line, bad_files[i].cause);
    if (t->type->is_complex)
        expect_error(t, "coordinate complex hermitian\n1 1 1\n1 1 1 5\n", 3, "real diagonal");
    any_csr a = {0};
    EXPECT_STATUS(t->type->read(t->ctx, "no such file.mtx", &a), PK_FILE_ERROR);
    expect_message(t, t->ctx, "cannot open no such file.mtx");
    EXPECT_STATUS(t->type->read(t->ctx, ".", &a), PK_FILE_ERROR);
}

typedef struct {
    int64_t col;
    pk_wide value;
    pk_index_width index;
} lone_entry;

static void keep(test_case *t, int64_t row, int64_t col, pk_wide value, void *data)
{
    lone_entry *const entry = data;
    EXPECT(row == 0);
    entry->col = col;
    entry->value = value;
}

static lone_entry read_lone_entry(test_case *t, const char *lines, int base)
{
    char text[512] = "coordinate real general\n";
    char path[PATH_BYTES];
    any_csr a = {.base = base};
    append(text, sizeof text, "%s", lines);
    EXPECT_OK(read_text(t, text, &a, path));
    lone_entry entry = {.index = a.index};
    if (case_is_alive(t))
        visit_entries(t, &a, keep, &entry);
    t->type->free(t->ctx, &a);
    return entry;
}

static void test_widening(test_case *t)
{
    const char *const lines = "1 2147483648 1\n1 2147483648 1\n";
    const lone_entry narrow = read_lone_entry(t, lines, 0);
    const lone_entry wide = read_lone_entry(t, lines, 1);
    EXPECT(narrow.index == PK_INDEX_32 && narrow.col == INT32_MAX);
    EXPECT(wide.index == PK_INDEX_64 && wide.col == INT32_MAX);
}

/* The number is just above the tie between 1 and the next value, which rounding through a double would lose. */
static void test_rounding(test_case *t)
{
    char lines[512] = "1 1 1\n1 1 1";
    char half[256];
    snprintf(half, sizeof half, "%.*f", 1 - ilogb(t->type->epsilon), t->type->epsilon / 2);
    append(lines, sizeof lines, "%s0000000000000000000001\n", half + 1);
    fesetround(FE_DOWNWARD); /* the caller's mode is neither used nor changed */
    const pk_wide_real tie = read_lone_entry(t, lines, 0).value.re;
    const pk_wide_real pi =
        read_lone_entry(t, "1 1 1\n1 1 3.14159265358979323846264338327950288419716939937510582\n", 0).value.re;
    EXPECT(fegetround() == FE_DOWNWARD);
    fesetround(FE_TONEAREST);
    if (t->type->epsilon >= 0x1p-52 && !t->type->is_expansion)
        EXPECT(tie.hi == 1 + t->type->epsilon);
    EXPECT(fabs((pi.hi - M_PI) + (pi.lo - 0x1.1a62633145c07p-53) + (pi.tail + 0x1.f1976b7ed8fbcp-109)) <=
           t->type->epsilon);
}

static void test_overflow(test_case *t)
{
    const double greatest = greatest_power(t->type);
    char text[512] = "coordinate real general\n1 1 2\n";
    char path[PATH_BYTES];
    any_csr a = {0};
    append(text, sizeof text, "1 1 %.17g\n1 1 %.17g\n", 1.5 * greatest, greatest);
    if (isfinite(rounded_to(t->type, (pk_wide){.re = {1, 0, 0, 1100}}).re.hi)) {
        EXPECT(read_lone_entry(t, "1 1 1\n1 1 1e400\n", 0).value.re.exponent > 0);
        return;
    }
    expect_error(t, "coordinate real general\n1 1 1\n1 1 1e400\n", 3, "too large");
    EXPECT_STATUS(read_text(t, text, &a, path), PK_FILE_ERROR);
    expect_message(t, t->ctx, "row 1, column 1 add up to too much");
    if (greatest < 1e300)
        expect_error(t, "coordinate real general\n1 1 1\n1 1 1e301\n", 3, "too large for type");
}

static void test_locale(test_case *t)
{
    const locale_t german = newlocale(LC_ALL_MASK, "de_DE.UTF-8", (locale_t)0);
    if (!german) {
        t->skipped = "the locale de_DE.UTF-8 is not installed";
        return;
    }
    const locale_t before = uselocale(german);
    EXPECT(read_lone_entry(t, "1 1 1\n1 1 2.5\n", 0).value.re.hi == 2.5);
    expect_error(t, "coordinate real general\n1 1 1\n1 1 2,5\n", 3, "decimal point");
    EXPECT(uselocale(before) == german);
    freelocale(german);
}

static bool can_read(const element_type *type) { return type->is_floating && type->has_from_wide; }

RUNTIME_TEST_IF(can_read, "good files", test_good_files)
RUNTIME_TEST_IF(can_read, "bad files", test_bad_files)
RUNTIME_TEST_IF(can_read, "wider indices", test_widening)
RUNTIME_TEST_IF(can_read, "one rounding", test_rounding)
RUNTIME_TEST_IF(can_read, "overflow", test_overflow)
RUNTIME_TEST_IF(can_read, "the caller's locale", test_locale)
