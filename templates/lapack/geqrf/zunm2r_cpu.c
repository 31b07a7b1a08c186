/* Multiplying by Q and forming it, one reflector at a time, where blocks would cost more to prepare than they save. */
//% set serves_narrow_types = false
#include "blas/level1/zlevel1_element.h"
#include "cpu/isa.h"
#include "cpu/thread_pools.h"
#include "lapack/geqrf/zgeqrf.h"

enum {
    AT_ONCE = 2048 / sizeof(pk_z_t) + 1, /* columns of C, which stay in the first-level cache */
    FEW = 8,                             /* columns, which do not fill a vector */
    LONG = 24,                           /* rows, which do */
};

PK_INLINE pk_z_scalar_t value_at(const pk_z_matrix *x, int64_t i, int64_t j)
{
    return pk_z_entry_of(*pk_z_element(x, i, j), x->conjugate);
}

/* (I - tau v v^H) times `count` columns of C, which are `apart`. v is column `step` of V, from its diagonal on. */
PK_INLINE void reflect(const pk_z_matrix *v, int64_t step, pk_z_scalar_t tau, pk_z_t *c, int64_t row_stride,
                       int64_t apart, int64_t count)
{
    pk_z_scalar_t w[AT_ONCE];
    pk_z_t *const top = c + step * row_stride;
    for (int64_t j = 0; j < count; j++)
        w[j] = pk_z_widen(top[j * apart]);
    for (int64_t i = step + 1; i < v->rows; i++) {
        const pk_z_scalar_t factor = pk_z_conj(value_at(v, i, step));
        for (int64_t j = 0; j < count; j++)
            w[j] = pk_z_multiply_add(w[j], factor, pk_z_widen(c[i * row_stride + j * apart]));
    }
    for (int64_t j = 0; j < count; j++) {
        w[j] = pk_z_neg(pk_z_mul(tau, w[j]));
        top[j * apart] = pk_z_narrow(pk_z_add(pk_z_widen(top[j * apart]), w[j]));
    }
    for (int64_t i = step + 1; i < v->rows; i++) {
        const pk_z_scalar_t factor = value_at(v, i, step);
        pk_z_t *const row = c + i * row_stride;
        for (int64_t j = 0; j < count; j++)
            pk_z_store(row + j * apart, pk_z_narrow(pk_z_multiply_add(pk_z_widen(row[j * apart]), factor, w[j])));
    }
}

/* The same for one long column, by a dot product and an axpy. */
PK_INLINE void reflect_column(const pk_context *ctx, pk_z_matrix v, int64_t step, pk_z_scalar_t tau, pk_z_t *c,
                              int64_t row_stride)
{
    const pk_zreduce_problem dot = {.n = v.rows,
                                    .conjugate = !v.conjugate,
                                    .x = pk_z_element(&v, 0, step),
                                    .incx = v.row_stride,
                                    .y = c,
                                    .incy = row_stride};
    pk_z_t *const top = c + step * row_stride;
    const pk_z_scalar_t sum = pk_z_reduce_alone(ctx, &dot, (pk_span){step + 1, v.rows}).sum;
    const pk_z_scalar_t w = pk_z_neg(pk_z_mul(tau, pk_z_add(pk_z_widen(*top), sum)));
    *top = pk_z_narrow(pk_z_add(pk_z_widen(*top), w));
    for (int64_t i = step + 1; i < v.rows; i++)
        pk_z_store(c + i * row_stride,
                   pk_z_narrow(pk_z_multiply_add(pk_z_widen(c[i * row_stride]), value_at(&v, i, step), w)));
}

/* Column j of the identity; or, if it holds a reflector, what that makes of it. */
PK_INLINE void form_column(pk_z_t *column, int64_t rows, int64_t row_stride, int64_t j, bool has_reflector,
                           pk_z_scalar_t tau)
{
    const pk_z_scalar_t factor = pk_z_neg(tau);
    for (int64_t i = 0; i < (has_reflector ? j : rows); i++)
        column[i * row_stride] = pk_z_narrow(pk_z_zero());
    column[j * row_stride] = pk_z_narrow(pk_z_add(pk_z_one(), factor));
    for (int64_t i = j + 1; has_reflector && i < rows; i++)
        pk_z_store(column + i * row_stride, pk_z_narrow(pk_z_mul(factor, pk_z_widen(column[i * row_stride]))));
}

typedef struct {
    const pk_context *ctx;
    const pk_zunm2r_problem *p;
} job;

//% call each(avx2=instruction_sets_to_avx2)
PK_TARGET_AVX2 static void reflect_avx2(const pk_context *ctx, const pk_z_matrix *v, int64_t step,
                                        const pk_z_scalar_t *tau, const pk_z_matrix *c, pk_span cols)
{
    if (v->rows - step >= LONG && cols.end - cols.begin <= FEW) {
        pk_z_matrix contiguous = *v;
        contiguous.row_stride = 1;
        for (int64_t j = cols.begin; j < cols.end; j++)
            if (c->row_stride == 1 && v->row_stride == 1)
                reflect_column(ctx, contiguous, step, *tau, pk_z_element(c, 0, j), 1);
            else
                reflect_column(ctx, *v, step, *tau, pk_z_element(c, 0, j), c->row_stride);
        return;
    }
    for (int64_t first = cols.begin; first < cols.end; first += AT_ONCE) {
        const int64_t count = pk_min(AT_ONCE, cols.end - first);
        if (c->col_stride == 1 && count >= FEW)
            reflect(v, step, *tau, pk_z_element(c, 0, first), c->row_stride, 1, count);
        else
            reflect(v, step, *tau, pk_z_element(c, 0, first), c->row_stride, c->col_stride, count);
    }
}

PK_TARGET_AVX2 static void apply_avx2(const void *given, int part, int parts)
{
    const pk_zunm2r_problem *const p = ((const job *)given)->p;
    const int64_t k = p->tau.rows;
    const pk_span mine = parts == 1 ? (pk_span){0, p->c.count} : pk_part_of(p->c.count, part, parts);
    pk_z_matrix c = p->c;
    pk_z_matrix v = p->v;
    pk_z_matrix tau = p->tau;
    for (int64_t index = mine.begin; index < mine.end; index++) {
        c.data = pk_z_data_of(&p->c, index);
        v.data = pk_z_data_of(&p->v, index);
        tau.data = k > 0 ? pk_z_data_of(&p->tau, index) : NULL;
        for (int64_t j = k; p->forms_q && j < c.cols; j++)
            form_column(pk_z_element(&c, 0, j), c.rows, c.row_stride, j, false, pk_z_zero());
        for (int64_t done = 0; done < k; done++) {
            const int64_t step = p->adjoint ? done : k - 1 - done;
            const pk_z_scalar_t factor = p->adjoint ? pk_z_conj(value_at(&tau, step, 0)) : value_at(&tau, step, 0);
            reflect_avx2(((const job *)given)->ctx, &v, step, &factor, &c,
                         (pk_span){p->forms_q ? step + 1 : 0, c.cols});
            if (p->forms_q && c.row_stride == 1)
                form_column(pk_z_element(&c, 0, step), c.rows, 1, step, true, factor);
            else if (p->forms_q)
                form_column(pk_z_element(&c, 0, step), c.rows, c.row_stride, step, true, factor);
        }
    }
}

//% endcall
static pk_part_function *const apply_for[] = {
    //% call each(avx2=instruction_sets_to_avx2)
    [PK_ISA_AVX2] = apply_avx2,
    //% endcall
};

/* Measured on two Zen 5 cores. */
bool pk_zunm2r_is_faster_cpu(const pk_zunm2r_problem *p)
{
    enum {
        LONGEST = 256,
        LEAST_WORK = PK_Z_IS_COMPLEX ? 1024 : 2048,
        FEW_ROWS = 4,
        FEW_COLS = 8,
        FEW_PASSES = 18,
        CACHED = 1 << 18
    };
    const pk_z_matrix c = p->c;
    const int64_t reflectors = p->forms_q ? (p->tau.rows + 1) / 2 : p->tau.rows; /* each changes only its own corner */
    if (c.cols <= FEW_COLS && c.cols * reflectors <= FEW_PASSES && (c.rows * c.cols <= CACHED || c.cols == 1))
        return true;
    return c.rows * reflectors <= LONGEST &&
           (c.rows * (reflectors + 1) * c.cols <= LEAST_WORK || (c.rows <= FEW_ROWS && c.col_stride == 1));
}

pk_status pk_zunm2r_cpu(pk_context *ctx, const pk_zunm2r_problem *p)
{
    const double each = (double)p->c.rows * (double)p->c.cols * (double)(p->tau.rows + 1);
    const int threads = p->c.count > 1 ? pk_threads_for_time(ctx, (double)p->c.count * (each / 2 + 20)) : 1;
    pk_run_parts(ctx, false, threads, apply_for[pk_min(ctx->isa, PK_ISA_AVX2)], &(job){ctx, p});
    return PK_SUCCESS;
}
