/* MKL's sparse products and solves as a peer. The library is opened at run time, and its few declarations stand here,
 * so that the build needs none of it. The constants are those of its mkl_spblas.h. */
#include "peers/peers.h"

#include <dlfcn.h>
#include <stdlib.h>

enum {
    NON_TRANSPOSE = 10,
    GENERAL = 20,
    ONE_TRIANGLE = 23,
    LOWER = 40,
    UPPER = 41,
    NON_UNIT = 50,
    UNIT = 51,
    GNU_THREADS = 3,
    AGGRESSIVE_MEMORY = 81,
    MANY_CALLS = 1000000
};

typedef struct {
    int type, mode, diag;
} description;

static const description general = {GENERAL, 0, 0};

typedef struct {
    sparse_call call;
    void *matrix, *second;
    void *function;
} job;

static void *library;

static void *find(const char *format, char letter)
{
    char name[64];
    snprintf(name, sizeof name, format, letter);
    return dlsym(library, name);
}

/* Its threads must be those of our own OpenMP, or the two would fight for the cores. */
void *open_mkl(int threads)
{
    static const char *const names[] = {"libmkl_rt.so.3", "libmkl_rt.so.2", "libmkl_rt.so"};
    for (int i = 0; !library && i < COUNT_OF(names); i++)
        if ((library = dlopen(names[i], RTLD_NOW)))
            ((int (*)(int))dlsym(library, "MKL_Set_Threading_Layer"))(GNU_THREADS);
    if (library)
        ((void (*)(int))dlsym(library, "MKL_Set_Num_Threads"))(threads);
    return library;
}

static int operation(const sparse_call *c) { return NON_TRANSPOSE + (int)c->trans - PK_NO_TRANS; }

static description triangle(const sparse_call *c)
{
    return (description){ONE_TRIANGLE, c->uplo == PK_LOWER ? LOWER : UPPER, c->diag == PK_UNIT ? UNIT : NON_UNIT};
}

static int call_on(const char *name, void *matrix) { return ((int (*)(void *))dlsym(library, name))(matrix); }

/* Scalars go by value, so each type has a signature of its own. */
#define MULTIPLY(scalar)                                                                                               \
    (c->operation == SPMV                                                                                              \
         ? ((int (*)(int, scalar, void *, description, const void *, scalar, void *))j->function)(                     \
               operation(c), *(const scalar *)c->alpha, j->matrix, general, c->x, *(const scalar *)c->beta, c->y)      \
         : ((int (*)(int, scalar, void *, description, int, const void *, int, int, scalar, void *, int))j->function)( \
               operation(c), *(const scalar *)c->alpha, j->matrix, general, (int)c->layout, c->x, (int)c->n,           \
               (int)c->ldx, *(const scalar *)c->beta, c->y, (int)c->ldy))

#define SOLVE(scalar)                                                                                                  \
    (c->n == 1 ? ((int (*)(int, scalar, void *, description, const void *, void *))j->function)(                       \
                     operation(c), 1, j->matrix, triangle(c), c->x, c->y)                                              \
               : ((int (*)(int, scalar, void *, description, int, const void *, int, int, void *, int))j->function)(   \
                     operation(c), 1, j->matrix, triangle(c), (int)c->layout, c->x, (int)c->n, (int)c->ldx, c->y,      \
                     (int)c->ldy))
#define ADD(scalar)                                                                                                    \
    ((int (*)(int, void *, scalar, void *, void **))j->function)(NON_TRANSPOSE, j->matrix, *(const scalar *)c->alpha,  \
                                                                 j->second, &result)
#define IN_ITS_TYPE(CALL)                                                                                              \
    (c->letter == 's'   ? CALL(float)                                                                                  \
     : c->letter == 'd' ? CALL(double)                                                                                 \
     : c->letter == 'c' ? CALL(float _Complex)                                                                         \
                        : CALL(double _Complex))

/* MKL allocates the result. Algorithm 0 then sorts its rows. */
static bool combine(const job *j)
{
    const sparse_call *const c = &j->call;
    void *result = NULL;
    const int status =
        c->operation == SPGEAM
            ? IN_ITS_TYPE(ADD)
            : ((int (*)(int, void *, void *, void **))j->function)(NON_TRANSPOSE, j->matrix, j->second, &result);
    return status == 0 && (c->algorithm > 0 || call_on("mkl_sparse_order", result) == 0) &&
           call_on("mkl_sparse_destroy", result) == 0;
}

static bool run(void *begun)
{
    const job *const j = begun;
    const sparse_call *const c = &j->call;
    return j->second ? combine(j) : (c->operation == SPSV ? IN_ITS_TYPE(SOLVE) : IN_ITS_TYPE(MULTIPLY)) == 0;
}

static void end(void *begun)
{
    const job *const j = begun;
    if (j->matrix)
        call_on("mkl_sparse_destroy", j->matrix);
    if (j->second)
        call_on("mkl_sparse_destroy", j->second);
    free(begun);
}

static void optimize(const job *j)
{
    const sparse_call *const c = &j->call;
    const bool solves = c->operation == SPSV;
    const description kind = solves ? triangle(c) : general;
    if (c->operation == SPMV || (solves && c->n == 1))
        ((int (*)(void *, int, description, int))find("mkl_sparse_set_%cv_hint", solves ? 's' : 'm'))(
            j->matrix, operation(c), kind, MANY_CALLS);
    else
        ((int (*)(void *, int, description, int, int, int))find("mkl_sparse_set_%cm_hint", solves ? 's' : 'm'))(
            j->matrix, operation(c), kind, (int)c->layout, (int)c->n, MANY_CALLS);
    ((int (*)(void *, int))dlsym(library, "mkl_sparse_set_memory_hint"))(j->matrix, AGGRESSIVE_MEMORY);
    call_on("mkl_sparse_optimize", j->matrix);
}

static bool create(void **matrix, const any_csr *a, char letter)
{
    int (*const function)(void **, int, int, int, void *, void *, void *, void *) =
        find("mkl_sparse_%c_create_csr", letter);
    return function(matrix, a->base, (int)a->rows, (int)a->cols, a->row_ptr, (int32_t *)a->row_ptr + 1, a->col_ind,
                    a->values) == 0;
}

static const char *symbol_of(const sparse_call *c)
{
    switch (c->operation) {
    case SPMV:
        return "mkl_sparse_%c_mv";
    case SPMM:
        return "mkl_sparse_%c_mm";
    case SPGEMM:
        return "mkl_sparse_spmm";
    case SPGEAM:
        return "mkl_sparse_%c_add";
    case SPSV:
        return c->n == 1 ? "mkl_sparse_%c_trsv" : "mkl_sparse_%c_trsm";
    default:
        return NULL;
    }
}

static void *begin(const sparse_call *c, size_t *workspace)
{
    *workspace = 0;
    if (!symbol_of(c) || c->format != CSR || c->a.index != PK_INDEX_32 || !strchr("sdcz", c->letter) ||
        !open_mkl(c->threads))
        return NULL;
    job *const j = allocate(1, sizeof *j);
    *j = (job){.call = *c, .function = find(symbol_of(c), c->letter)};
    const bool has_second = c->operation == SPGEMM || c->operation == SPGEAM;
    if (!create(&j->matrix, &c->a, c->letter) || (has_second && !create(&j->second, &c->b, c->letter))) {
        end(j);
        return NULL;
    }
    if (c->preprocesses)
        optimize(j);
    return j;
}

const sparse_peer mkl_peer = {begin, run, end};
