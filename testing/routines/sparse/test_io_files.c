/* csr_read and csr_write on gzip, long files and the last bits of numbers, and how the writer replaces a file. */
#include "harness/random.h"
#include "reference/exact.h"
#include "reference/matrix_market.h"

#include <dirent.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

static const char BANNER[] = "%%MatrixMarket matrix coordinate real general\n";

static void keep_value(test_case *t, int64_t row, int64_t col, pk_wide value, void *data)
{
    EXPECT(row == 0);
    ((pk_wide *)data)[col] = value;
}

/* The values of a matrix of one row, by column. */
static pk_status read_row(test_case *t, const char *path, pk_wide *values)
{
    any_csr a = {0};
    const pk_status status = t->type->read(t->ctx, path, &a);
    if (status == PK_SUCCESS)
        visit_entries(t, &a, keep_value, values);
    t->type->free(t->ctx, &a);
    return status;
}

static void test_gzip(test_case *t)
{
    char path[PATH_BYTES]; /* its name does not say gzip */
    pk_wide values[2] = {0};
    fclose(temporary_file(path));
    for (int part = 0; part < 2; part++) { /* as cat joins them */
        gzFile file = gzopen(path, "ab");
        gzputs(file, part == 0 ? BANNER : "1 2 2\n1 2 -3\n1 1 0.5\n");
        gzclose(file);
    }
    EXPECT_OK(read_row(t, path, values));
    EXPECT(values[0].re.hi == 0.5 && values[1].re.hi == -3);

    FILE *const file = fopen(path, "r+");
    EXPECT(fseek(file, -6, SEEK_END) == 0 && fputs("xx", file) >= 0); /* the checksum */
    const long length = ftell(file);
    fclose(file);
    EXPECT_STATUS(read_row(t, path, values), PK_FILE_ERROR);
    expect_message(t, t->ctx, "damaged");
    EXPECT(truncate(path, length - 4) == 0); /* all of the text is still there */
    EXPECT_STATUS(read_row(t, path, values), PK_FILE_ERROR);
    expect_message(t, t->ctx, ":5: cannot read on: the gzip data is cut short");
    remove(path);
}

/* The file fills several of the reader's windows, and each is parsed by several threads. One line may be wrong. */
static void expect_long_file(test_case *t, const char *symmetry, int declared, const char *odd_line, const char *cause)
{
    enum { LINES = 90000, ODD = LINES - 700 };
    char path[PATH_BYTES];
    FILE *const file = temporary_file(path);
    fprintf(file, "%%%%MatrixMarket matrix coordinate real %s\n%d %d %d\n", symmetry, LINES, LINES, LINES + declared);
    for (int line = LINES; line > 0; line--)
        fprintf(file, line == LINES - ODD ? odd_line : "%d 1 %d %40s\r\n", line, line % 100, "");
    fclose(file);
    any_csr a = {0};
    pk_context_set_threads(t->ctx, 3);
    EXPECT_STATUS(t->type->read(t->ctx, path, &a), cause ? PK_FILE_ERROR : PK_SUCCESS);
    if (cause)
        expect_message(t, t->ctx, cause);
    else
        EXPECT(a.nnz == (*symmetry == 's' ? 2 * LINES - 1 : LINES));
    t->type->free(t->ctx, &a);
    remove(path);
}

static void test_long_files(test_case *t)
{
    expect_long_file(t, "general", 0, "\n%% a comment\n%d 1 %d\n", NULL);
    expect_long_file(t, "symmetric", 0, "%d 1 %d\n", NULL);
    expect_long_file(t, "general", 0, "%d 1 %d,5\n", ":89303: the value '0,5'");
    expect_long_file(t, "symmetric", 0, "1 %d %d\n", ":89303: entries lie on both sides");
    expect_long_file(t, "general", -1, "%d 1 %d\n", ":90002: the file holds more");
    expect_long_file(t, "general", 1, "%d 1 %d\n", ":90002: the file ends after 90000");
    expect_long_file(t, "general", 0, "%d 1 %5000000d\n", ":89303: the line is longer");
}

/* It is longer than a window, and so than the longest line. */
static void test_long_file_with_returns(test_case *t)
{
    enum { LINES = 90000 };
    char path[PATH_BYTES];
    FILE *const file = temporary_file(path);
    fprintf(file, "%%%%MatrixMarket matrix coordinate real general\r1 %d %d\r", LINES, LINES);
    for (int line = 0; line < LINES; line++)
        fprintf(file, "1 %d %60d\r", line + 1, line % 100);
    fclose(file);
    pk_wide *const values = allocate(LINES, sizeof *values);
    pk_context_set_threads(t->ctx, 3);
    EXPECT_OK(read_row(t, path, values));
    for (int line = 0; line < LINES && case_is_alive(t); line++)
        EXPECT(values[line].re.hi == rounded_to(t->type, pk_wide_make(line % 100, 0)).re.hi);
    free(values);
    remove(path);
}

/* Random digits, and every eighth number is very close to a tie between two doubles or two floats. */
static void draw_number(int i, int reach, char *text, size_t size)
{
    const double x = ldexp(random_fraction(2, i), (int)random_below(3, i, 2 * reach + 1) - reach);
    const long double tie =
        i % 16 ? ((long double)x + nextafter(x, 0)) / 2 : ((long double)(float)x + nextafterf((float)x, 0)) / 2;
    snprintf(text, size, i % 3 ? "%.*Le" : "%.*Lg", (int)random_below(4, i, 8) + (i % 8 ? i % 14 : 14),
             i % 8 || !isfinite(tie) ? x : tie);
}

static void test_numbers(test_case *t)
{
    enum { COUNT = 20000 };
    const int reach = ilogb(greatest_power(t->type)) - 1;
    char path[PATH_BYTES];
    char text[64];
    FILE *const file = temporary_file(path);
    fprintf(file, "%s1 %d %d\n", BANNER, COUNT, COUNT);
    for (int i = 0; i < COUNT; i++) {
        draw_number(i, reach, text, sizeof text);
        fprintf(file, "1 %d %s\n", i + 1, text);
    }
    fclose(file);
    pk_wide *const values = allocate(COUNT, sizeof *values);
    EXPECT_OK(read_row(t, path, values));
    for (int i = 0; i < COUNT && case_is_alive(t) && !needs_mpfr(t->type); i++) {
        draw_number(i, reach, text, sizeof text);
        const double nearest = strtod(text, NULL);
        const pk_wide exact = {.re = {nearest, (double)(strtold(text, NULL) - nearest), 0, 0}};
        const double expected = t->type->epsilon == 0x1p-52   ? nearest
                                : t->type->epsilon == 0x1p-23 ? strtof(text, NULL)
                                                              : rounded_to(t->type, exact).re.hi;
        if (values[i].re.hi != expected)
            case_fail(t, "%s was read as %a, not %a", text, values[i].re.hi, expected);
    }
    free(values);
    remove(path);
}

/* A matrix of one full row, in the back end's memory. */
static any_csr add_row(test_case *t, const pk_wide *values, int count)
{
    array *const offsets = add_integers(t, "the offsets", INPUT, 2, sizeof(int32_t));
    array *const indices = add_integers(t, "the indices", INPUT, count, sizeof(int32_t));
    array *const elements = add_elements(t, "the values", INPUT, count);
    memcpy(offsets->before, (int32_t[]){0, count}, offsets->bytes);
    for (int i = 0; i < count; i++) {
        ((int32_t *)indices->before)[i] = i;
        t->type->set(elements->before, i, values[i]);
    }
    case_upload(t);
    return (any_csr){.rows = 1,
                     .cols = count,
                     .nnz = count,
                     .flags = PK_CANONICAL,
                     .row_ptr = offsets->data,
                     .col_ind = indices->data,
                     .values = elements->data};
}

static void test_written_bits(test_case *t)
{
    const double least = least_power(t->type);
    const double greatest = greatest_power(t->type);
    const pk_wide values[] = {
        pk_wide_make(-0.0, 0),
        pk_wide_make(-1, -0.5),
        pk_wide_make(least, -least),
        pk_wide_make(greatest * (2 - fmax(t->type->epsilon, 0x1p-52)), 0.1),
        pk_wide_make(INFINITY, -INFINITY),
        pk_wide_make(NAN, -NAN),
        {{1, 0x1.23456789abcdfp-900, 0, 0}, {-greatest, least, 0, 0}}, /* pairs that lie far apart */
        {{0x1.8p-3, -0x1.fffffffffffffp-70, 0, 0}, {1, 0x1p-200, 0, 0}},
        {{1.0 / 3, 0x1.5555555555555p-56, 0x1.5555555555555p-110, 0}, {1e10, 0, 0, 0}},
    };
    const any_csr a = add_row(t, values, COUNT_OF(values));
    char path[PATH_BYTES];
    fclose(temporary_file(path));
    const locale_t german = newlocale(LC_ALL_MASK, "de_DE.UTF-8", (locale_t)0);
    const locale_t before = uselocale(german);
    any_csr back = {0};
    EXPECT_OK(t->type->write(t->ctx, path, &a));
    uselocale(before);
    EXPECT_OK(t->type->read(t->ctx, path, &back));
    expect_elements(t, back.values, t->arrays[2].before, COUNT_OF(values));
    t->type->free(t->ctx, &back);
    remove(path);
    if (german)
        freelocale(german);
}

static int count_files(const char *folder)
{
    DIR *const list = opendir(folder);
    int count = -2;
    while (list && readdir(list))
        count++;
    if (list)
        closedir(list);
    return count;
}

static pk_status write_to_full_disk(test_case *t, const char *path, const any_csr *a)
{
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    void (*const handler)(int) = signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){20, usual.rlim_max});
    const pk_status status = t->type->write(t->ctx, path, a);
    setrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, handler);
    return status;
}

static void test_replacing(test_case *t)
{
    const any_csr old = add_row(t, (pk_wide[]){pk_wide_make(1, 0)}, 1);
    const any_csr new = add_row(t, (pk_wide[]){pk_wide_make(2, 0)}, 1);
    char folder[PATH_BYTES];
    char path[PATH_BYTES] = "";
    char link[PATH_BYTES] = "";
    fclose(temporary_file(folder));
    EXPECT(remove(folder) == 0 && mkdir(folder, 0700) == 0);
    append(path, sizeof path, "%s/a.mtx.gz", folder);
    append(link, sizeof link, "%s/link.gz", folder);
    EXPECT(symlink("a.mtx.gz", link) == 0);
    EXPECT_OK(t->type->write(t->ctx, link, &old));
    EXPECT(chmod(path, 0640) == 0);

    pk_wide value = {0};
    EXPECT_STATUS(write_to_full_disk(t, link, &new), PK_FILE_ERROR);
    expect_message(t, t->ctx, "cannot write");
    EXPECT(read_row(t, path, &value) == PK_SUCCESS && value.re.hi == 1 && count_files(folder) == 2);

    struct stat status;
    EXPECT_OK(t->type->write(t->ctx, link, &new));
    EXPECT(read_row(t, path, &value) == PK_SUCCESS && value.re.hi == 2 && count_files(folder) == 2);
    EXPECT(stat(path, &status) == 0 && (status.st_mode & 0777) == 0640);
    EXPECT_STATUS(t->type->write(t->ctx, folder, &new), PK_FILE_ERROR);
    EXPECT(remove(link) == 0 && remove(path) == 0 && remove(folder) == 0);
    EXPECT_STATUS(t->type->write(t->ctx, path, &new), PK_FILE_ERROR);
    expect_message(t, t->ctx, "cannot create");
}

static bool can_read_and_write(const element_type *type)
{
    return type->is_floating && type->has_from_wide && type->has_to_wide;
}

RUNTIME_TEST_IF(can_read_and_write, "gzip", test_gzip)
RUNTIME_TEST_IF(can_read_and_write, "long files", test_long_files)
RUNTIME_TEST_IF(can_read_and_write, "a long file whose lines end in CR", test_long_file_with_returns)
RUNTIME_TEST_IF(can_read_and_write, "the last bits of numbers", test_numbers)
RUNTIME_TEST_IF(can_read_and_write, "written bits", test_written_bits)
RUNTIME_TEST_IF(can_read_and_write, "replacing a file", test_replacing)
