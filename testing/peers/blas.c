/* The Fortran routines of the linked BLAS and its LAPACK, and of MKL, as peers. */
#include "peers/peers.h"

#include <dlfcn.h>
#include <stdlib.h>

typedef struct {
    void *function;
    fortran_call *call;
    const dense_call *arguments;
    int threads; /* of the loop over a batch; 0 for a single call */
} job;

static bool run(void *begun)
{
    const job *const j = begun;
    if (j->threads <= 1) { /* inside a team of one, a BLAS on OpenMP would start its threads anew for each call */
        for (int64_t index = 0; index < j->arguments->batch.count; index++)
            j->call(j->function, j->arguments, index);
        return true;
    }
    PARALLEL_PRAGMA(omp parallel for num_threads(j->threads))
    for (int64_t index = 0; index < j->arguments->batch.count; index++)
        j->call(j->function, j->arguments, index);
    return true;
}

static void add_peer(test_case *t, bool is_mkl, const char *routine, fortran_call *call, int threads)
{
    if (t->backend != PK_BACKEND_CPU || !is_blas_type(t->type) || !suits_peers(t))
        return;
    char symbol[64];
    snprintf(symbol, sizeof symbol, "%c%s_", t->type->blas_letter, routine);
    void *const library = is_mkl ? open_mkl(threads == 0 ? threads_of(t) : 1) : RTLD_DEFAULT;
    void *const function = library || !is_mkl ? dlsym(library, symbol) : NULL;
    if (!function)
        return;
    job *const j = allocate(1, sizeof *j);
    *j = (job){.function = function, .call = call, .arguments = &t->call, .threads = threads};
    add_competitor(
        t,
        (competitor){
            .name = is_mkl ? "MKL" : "BLAS", .role = is_mkl ? ASIDE : PEER, .job = j, .run_job = run, .end_job = free});
}

void add_blas_peers(test_case *t, const char *routine, fortran_call *call)
{
    add_peer(t, false, routine, call, is_batch(t) ? threads_of(t) : 0);
    if (is_batch(t))
        add_peer(t, false, routine, call, 1);
}

void add_blas_and_mkl_peers(test_case *t, const char *routine, fortran_call *call)
{
    add_blas_peers(t, routine, call);
    add_peer(t, true, routine, call, is_batch(t) ? threads_of(t) : 0);
}

void *lapack_work(int64_t bytes)
{
    static _Thread_local void *memory;
    static _Thread_local int64_t capacity;
    if (bytes > capacity) {
        free(memory);
        memory = allocate(capacity = bytes, 1);
    }
    return memory;
}
