#include "runtime/convert.h"

#include "cpu/threads.h"

_Static_assert(sizeof(pk_wide) <= PK_STAGED_WIDE * sizeof(double), "a staged form's value is its size");

/* A piece stays in the second-level cache between its two kernels. */
enum { CPU_PIECE_BYTES = 128 << 10, GPU_PIECE_BYTES = 16 << 20 };

pk_status pk_convert_staged(pk_context *ctx, int64_t m, int64_t n, const pk_convertible *from, const void *a,
                            int64_t lda, const pk_convertible *to, void *b, int64_t ldb)
{
    const bool on_cpu = ctx->backend == PK_BACKEND_CPU;
    const int64_t staged_bytes = from->form * (int64_t)sizeof(double);
    const int64_t capacity = (on_cpu ? CPU_PIECE_BYTES : GPU_PIECE_BYTES) / staged_bytes;
    const int64_t rows = pk_min(m, capacity);
    const int64_t cols = pk_min(n, capacity / rows);
    const int64_t row_blocks = pk_divide_up(m, rows);
    const int threads = on_cpu ? pk_threads_for_time(ctx, (double)m * (double)n) : 1;
    char *staged = NULL;
    PK_TAKE_WORKSPACE({&staged, threads * rows * cols, staged_bytes});

    int failure = PK_SUCCESS; /* only a GPU's kernels can fail, and one thread starts them all */
    PK_PARALLEL_FOR(threads, schedule(static) reduction(| : failure))
    for (int64_t index = 0; index < row_blocks * pk_divide_up(n, cols); index++) {
        const int64_t i = index % row_blocks * rows;
        const int64_t j = index / row_blocks * cols;
        pk_staging piece = {pk_min(rows, m - i),
                            pk_min(cols, n - j),
                            (char *)a + (i + j * lda) * from->bytes,
                            lda,
                            from->form,
                            staged + pk_thread_index() * rows * cols * staged_bytes};
        failure = failure ? failure : (int)from->stage(ctx, &piece);
        piece.elements = (char *)b + (i + j * ldb) * to->bytes;
        piece.ld = ldb;
        failure = failure ? failure : (int)to->unstage(ctx, &piece);
    }
    return (pk_status)failure;
}
