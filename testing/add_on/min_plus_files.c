/* Files in a type whose zero and one are not the numbers 0 and 1. Each is read, and written again. */
#include <polykern/context.h>
#include <polykern/minplustestroutines.h>

#include <stdio.h>

static const struct {
    const char *text;     /* after "%%MatrixMarket matrix " */
    const char *expected; /* what is written after the banner, or the end of the error */
} cases[] = {
    {"array real general\n2 2\n0\ninf\n3\n0\n", "2 2 3\n1 1 0\n1 2 3\n2 2 0\n"},
    {"array real symmetric\n2 2\ninf\n0\ninf\n", "2 2 2\n1 2 0\n2 1 0\n"},
    {"array real skew-symmetric\n3 3\n2\ninf\ninf\n", "3 3 5\n1 1 0\n1 2 -2\n2 1 2\n2 2 0\n3 3 0\n"},
    {"coordinate real general\n1 2 2\n1 1 inf\n1 2 0\n", "1 2 2\n1 1 inf\n1 2 0\n"},
    {"coordinate real general\n1 2 4\n1 1 5\n1 1 3\n1 2 inf\n1 2 4\n", "1 2 2\n1 1 3\n1 2 4\n"},
    {"coordinate pattern symmetric\n2 2 1\n2 1\n", "2 2 2\n1 2 0\n2 1 0\n"},
    {"coordinate real skew-symmetric\n2 2 3\n1 1 inf\n2 1 inf\n2 2 0\n", "2 2 4\n1 1 inf\n1 2 inf\n2 1 inf\n2 2 0\n"},
    {"coordinate real skew-symmetric\n1 1 1\n1 1 2\n", ":3: a skew-symmetric matrix has zeros on its diagonal"},
    {"array real general\n1 1\n1e300\n", ":3: the value is too large for type minplustest"},
};

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

static bool passes(pk_context *ctx, const char *path, const char *text, const char *expected)
{
    FILE *file = fopen(path, "w");
    if (!file)
        return false;
    fprintf(file, "%%%%MatrixMarket matrix %s", text);
    fclose(file);

    char written[512] = "";
    const char *found = written;
    pk_minplustestcsr a = {0};
    if (pk_minplustestcsr_read(ctx, path, &a) != PK_SUCCESS || pk_minplustestcsr_write(ctx, path, &a) != PK_SUCCESS) {
        found = pk_context_error(ctx);
    } else if ((file = fopen(path, "r"))) {
        written[fread(written, 1, sizeof written - 1, file)] = 0;
        fclose(file);
    }
    const bool passed = ends_with(found, expected);
    if (!passed)
        printf("FAILED: %sgave %s\nnot %s\n", text, found, expected);
    pk_minplustestcsr_free(ctx, &a);
    return passed;
}

int main(void)
{
    const char *const path = "min-plus.mtx";
    pk_context *ctx = NULL;
    if (pk_context_create(&ctx, PK_BACKEND_CPU, 0) != PK_SUCCESS)
        return 99;
    bool passed = true;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        passed &= passes(ctx, path, cases[i].text, cases[i].expected);
    remove(path);
    pk_context_destroy(ctx);
    return !passed;
}
