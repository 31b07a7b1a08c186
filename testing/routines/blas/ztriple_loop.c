/* gemm as one would write it without a library, at -O3 for the processor's best instruction set. pk-bench shows the
 * fastest of its forms. Clang has no such pragma, and vectorises these loops at -O2. */
#ifndef __clang__
#pragma GCC optimize("O3")
#endif

#include "routines/blas/ztriple_loop.h"

#include "cpu/isa.h"
#include "harness/host.h"

#include <stdlib.h>

enum {
    BLAS_IS_PEER = PK_Z_GPU_BLAS != 0 && PK_HAVE_CBLAS,
    TRIES_ADD_AND_MUL = /*{ ("accumulate" in type.defined and "acc_t" not in type.defined) | int ~ " +" }*/ 0,
    TIDY_STEPS = sizeof(pk_z_scalar_t) < 1280 ? 1280 / sizeof(pk_z_scalar_t) : 1,
    LONGEST_BY_DOTS = 512 * 512 * 512, /* terms; beyond them it waits for memory, for minutes */
};

/* A type's `accumulate` may be tuned for the library's kernel, so a loop also tries add and mul if they do the same. */
typedef enum { BY_AXPYS, BY_AXPYS_OF_ADD_AND_MUL, BY_DOTS } loop_form;

/* All three matrices are column-major. */
typedef struct loops {
    int64_t m, n, k, lda, ldb, ldc;
    const pk_z_t *a, *b;
    pk_z_t *c;
    loop_form form;
    int threads;
    void (*run)(const struct loops *p, pk_span cols, pk_z_acc_t *sums);
    char sums[]; /* a column for each thread, and room to align it */
} loops;

PK_INLINE pk_z_acc_t with_term(loop_form form, pk_z_acc_t sum, pk_z_t a, pk_z_t b)
{
    //% if "acc_t" not in type.defined
    if (form == BY_AXPYS_OF_ADD_AND_MUL)
        return pk_z_add(sum, pk_z_mul(pk_z_widen(a), pk_z_widen(b)));
    //% endif
    (void)form;
    return pk_z_accumulate(sum, pk_z_widen(a), pk_z_widen(b));
}

/* Down the columns of A, which vectorises. */
PK_INLINE void by_axpys(loop_form form, const loops *p, const pk_z_t *restrict a, const pk_z_t *restrict b,
                        pk_z_t *restrict c, pk_z_acc_t *restrict sums)
{
    const int64_t m = p->m;
    const int64_t lda = p->lda;
    for (int64_t i = 0; i < m; i++)
        sums[i] = pk_z_acc_zero();
    for (int64_t first = 0; first < p->k; first += TIDY_STEPS) {
        const int64_t end = pk_min(first + TIDY_STEPS, p->k);
        for (int64_t l = first; l < end; l++)
            for (int64_t i = 0; i < m; i++)
                sums[i] = with_term(form, sums[i], a[i + l * lda], b[l]);
        for (int64_t i = 0; i < m; i++)
            sums[i] = pk_z_tidy(sums[i]);
    }
    for (int64_t i = 0; i < m; i++)
        c[i] = pk_z_narrow(pk_z_finish(sums[i]));
}

/* Along the rows of A, which keeps the sum in a register. */
PK_INLINE void by_dots(const loops *p, const pk_z_t *restrict a, const pk_z_t *restrict b, pk_z_t *restrict c)
{
    for (int64_t i = 0; i < p->m; i++) {
        pk_z_acc_t sum = pk_z_acc_zero();
        for (int64_t first = 0; first < p->k; first += TIDY_STEPS) {
            const int64_t end = pk_min(first + TIDY_STEPS, p->k);
            for (int64_t l = first; l < end; l++)
                sum = with_term(BY_DOTS, sum, a[i + l * p->lda], b[l]);
            sum = pk_z_tidy(sum);
        }
        c[i] = pk_z_narrow(pk_z_finish(sum));
    }
}

//% call each(avx2=instruction_sets)
PK_TARGET_AVX2 static void multiply_avx2(const loops *p, pk_span cols, pk_z_acc_t *restrict sums)
{
    for (int64_t j = cols.begin; j < cols.end && !BLAS_IS_PEER; j++)
        if (p->form == BY_DOTS)
            by_dots(p, p->a, p->b + j * p->ldb, p->c + j * p->ldc);
        else if (TRIES_ADD_AND_MUL && p->form == BY_AXPYS_OF_ADD_AND_MUL)
            by_axpys(BY_AXPYS_OF_ADD_AND_MUL, p, p->a, p->b + j * p->ldb, p->c + j * p->ldc, sums);
        else
            by_axpys(BY_AXPYS, p, p->a, p->b + j * p->ldb, p->c + j * p->ldc, sums);
}

//% endcall
static __typeof__(multiply_avx2) *const multiply_for[] = {
    //% call each(avx2=instruction_sets)
    [PK_ISA_AVX2] = multiply_avx2,
    //% endcall
};

static int64_t column_bytes(int64_t m) { return pk_round_up(m * (int64_t)sizeof(pk_z_acc_t), PK_CACHE_LINE); }

static bool run_loops(void *job)
{
    loops *const p = job;
    char *const sums = p->sums + -(uintptr_t)p->sums % PK_CACHE_LINE;
    if (p->threads == 1) { /* even a team of one costs a system call */
        p->run(p, (pk_span){0, p->n}, (pk_z_acc_t *)sums);
        return true;
    }
    PARALLEL_PRAGMA(omp parallel for num_threads(p->threads))
    for (int part = 0; part < p->threads; part++)
        p->run(p, pk_part_of(p->n, part, p->threads), (pk_z_acc_t *)(sums + part * column_bytes(p->m)));
    return true;
}

/* A row-major C is the column-major B^T A^T. */
static void add_form(test_case *t, loop_form form)
{
    const dense_call *const c = &t->call;
    const bool swaps = c->layout == PK_ROW_MAJOR;
    const dense *const left = swaps ? &c->b : &c->a;
    const dense *const right = swaps ? &c->a : &c->b;
    const int64_t m = swaps ? c->n : c->m;
    loops *const p = allocate(1, sizeof *p + PK_CACHE_LINE + threads_of(t) * column_bytes(m));
    *p = (loops){.m = m,
                 .n = swaps ? c->m : c->n,
                 .k = c->k,
                 .lda = left->ld,
                 .ldb = right->ld,
                 .ldc = c->c.ld,
                 .a = left->storage->data,
                 .b = right->storage->data,
                 .c = c->c.storage->data,
                 .form = form,
                 .threads = threads_of(t),
                 .run = multiply_for[t->ctx->isa]};
    add_competitor(t, (competitor){.name = "loop", .job = p, .run_job = run_loops, .end_job = free});
}

void pk_z_add_triple_loop(test_case *t)
{
    const dense_call *const c = &t->call;
    const bool is_plain = c->transa == PK_NO_TRANS && c->transb == PK_NO_TRANS && !t->given.of[OPT_ALPHA].is_set &&
                          !t->given.of[OPT_BETA].is_set && c->c.storage->type == t->type;
    if (!is_plain || BLAS_IS_PEER || t->competitor_count > 1) /* the first is the BLAS, even if it cannot run */
        return;
    add_form(t, BY_AXPYS);
    if (TRIES_ADD_AND_MUL)
        add_form(t, BY_AXPYS_OF_ADD_AND_MUL);
    if ((double)c->m * (double)c->n * (double)c->k <= LONGEST_BY_DOTS)
        add_form(t, BY_DOTS);
}
