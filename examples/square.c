/* Reads a Matrix Market file, expands it, and squares it on the best back end there is.
 *
 *     cc square.c $(pkg-config --cflags --libs polykern) -o square && ./square example.mtx
 */
#include <polykern.h>

#include <stdio.h>
#include <stdlib.h>

static pk_context *ctx;

static void check(pk_status status)
{
    if (status != PK_SUCCESS) {
        fprintf(stderr, "%s\n", pk_context_error(ctx));
        exit(1);
    }
}

int main(int argc, char **argv)
{
    pk_dcsr sparse = {0};
    check(pk_context_create(&ctx, PK_BACKEND_AUTO, 0));
    check(pk_csr_read(ctx, argc > 1 ? argv[1] : "example.mtx", &sparse));
    const int64_t n = sparse.rows;
    if (n == 0 || sparse.cols != n) {
        fprintf(stderr, "the matrix must be square\n");
        return 1;
    }

    double *a = NULL;
    double *square = NULL;
    check(pk_malloc(ctx, (void **)&a, n * n * sizeof *a));
    check(pk_malloc(ctx, (void **)&square, n * n * sizeof *square));
    check(pk_csr2dense(ctx, &sparse, PK_COL_MAJOR, a, n));
    check(pk_gemm(ctx, PK_COL_MAJOR, PK_NO_TRANS, PK_NO_TRANS, n, n, n, 1.0, a, n, a, n, 0.0, square, n));

    double corner = 0;
    check(pk_download(ctx, &corner, square, sizeof corner));
    printf("the square's first element is %g\n", corner);

    pk_free(ctx, a);
    pk_free(ctx, square);
    pk_csr_free(ctx, &sparse);
    pk_context_destroy(ctx);
    return 0;
}
