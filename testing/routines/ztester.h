/* What the typed tests share. */
#ifndef PK_Z_TESTER_H
#define PK_Z_TESTER_H

#include "config.h"

#include "core/zscalar.h"
#include "peers/fortran.h"
#include "peers/peers.h"
#include "reference/checks.h"

#include <polykern/zroutines.h>

//% if type.cblas
#if PK_HAVE_CBLAS
#define HAS_CBLAS_PEER
#include <cblas.h>
#if PK_Z_IS_COMPLEX
#define FOR_CBLAS(x) (&(x))
#else
#define FOR_CBLAS(x) (x)
#endif
#endif
//% endif

extern element_type pk_z_type;

static inline bool pk_z_is_this_type(const element_type *type) { return type == &pk_z_type; }

static inline bool pk_z_is_this_floating_type(const element_type *type)
{
    return pk_z_is_this_type(type) && type->is_floating;
}

/** Registers a runtime test of this type alone; the second, only if it is floating point. */
#define PK_Z_RUNTIME_TEST(title, function) RUNTIME_TEST_IF(pk_z_is_this_type, title, function)
#define PK_Z_FLOATING_TEST(title, function) RUNTIME_TEST_IF(pk_z_is_this_floating_type, title, function)

/* The arguments of a call, from the dense_call that `c` points to. */
#define MATRIX(x) c->x.storage->data, c->x.ld
#define STRIDED(x) MATRIX(x), c->x.stride
#define ALPHA pk_z_scalar_of(&c->alpha)
#define BETA pk_z_scalar_of(&c->beta)

/* Fields of a routine_tester that whole families of routines share. */
#define LEVEL3_DEFAULTS .workload = "--n 256,1024,2048", .gpu_workload = "--n 512,2048,8192"
#define MEMORY_BOUND_DEFAULTS .workload = "--n 4096", .gpu_workload = "--n 8192", .takes_no_matrix = true
#define BATCH_DEFAULTS .workload = "--n 4,8,16,32", .is_batched = true, .gpu_workspace_mib = 64, .takes_no_matrix = true
#define IN_FIELDS(has_operations) .domain = FIELDS, .is_unsupported = !(has_operations)
#define IN_FLOATING_POINT(has_operations) .domain = FLOATING_POINT, .is_unsupported = !(has_operations)

static inline pk_z_scalar_t pk_z_scalar_of(const any_scalar *x)
{
    pk_z_scalar_t value;
    memcpy(&value, x->bytes, sizeof value);
    return value;
}

static inline pk_wide pk_z_value(pk_z_scalar_t x)
{
    //% if "to_wide" in type.defined and "from_wide" in type.defined
    if (PK_Z_HAS_TO_WIDE)
        return pk_z_to_wide(x);
    //% endif
    const pk_z_t element = pk_z_narrow(x);
    return pk_z_type.get(&element, 0);
}

/* Single values in the back end's memory, for the tests of corner cases. */

static inline pk_z_scalar_t pk_z_number(double re)
{
    pk_z_t element;
    pk_z_type.set(&element, 0, pk_wide_make(re, 0));
    return pk_z_widen(element);
}

static inline void pk_z_put(test_case *t, pk_z_t *place, double re, double im)
{
    pk_z_t element;
    t->type->set(&element, 0, pk_wide_make(re, im));
    EXPECT_OK(pk_upload(t->ctx, place, &element, sizeof element));
}

static inline pk_wide pk_z_get(test_case *t, const pk_z_t *place)
{
    pk_z_t element = pk_z_narrow(pk_z_zero());
    EXPECT_OK(pk_download(t->ctx, &element, place, sizeof element));
    return t->type->get(&element, 0);
}

static inline bool pk_z_holds(test_case *t, const pk_z_t *place, double re, double im)
{
    const pk_wide found = pk_z_get(t, place);
    return pk_wide_to_double(found.re) == re && found.re.lo == 0 && pk_wide_to_double(found.im) == im;
}

/** Sets the diagonal of a packed m x n matrix to one number, and the rest to another. */
static inline void pk_z_set_matrix(test_case *t, pk_z_t *x, int64_t m, int64_t n, double off_diagonal, double diagonal)
{
    EXPECT_OK(pk_zlaset(t->ctx, PK_COL_MAJOR, PK_FULL, m, n, pk_z_number(off_diagonal), pk_z_number(diagonal), x, m));
}

/** The value of a result of this many bytes. A real number is the first part of a scalar. */
static inline pk_wide pk_z_value_at(const void *result, size_t bytes)
{
    pk_z_scalar_t value = pk_z_zero();
    memcpy((void *)&value, result, bytes);
    return pk_z_value(value);
}

static inline pk_wide pk_z_real_at(const void *value) { return pk_z_value_at(value, sizeof(pk_z_real_t)); }

enum {
    PK_Z_HAS_SOLVES = PK_Z_HAS_NEG + PK_Z_HAS_DIV == 2,
    PK_Z_HAS_LU = PK_Z_HAS_SOLVES + PK_Z_HAS_MAGNITUDE == 2,
    PK_Z_HAS_CHOLESKY = PK_Z_HAS_LU + PK_Z_HAS_SQRT == 2,
    PK_Z_HAS_HIGHER = /*{ (type.residual_type != type.prefix) | int ~ " +" }*/ 0,
    PK_Z_HAS_QR = /*{ type.has("scalar_type") | int ~ " &&" }*/ PK_Z_HAS_LU + PK_Z_HAS_NORM == 2,
};

/** Makes a call on the host's matrices, in a context `cpu` of its own, to prepare an input or a reference. */
#define ON_HOST(call)                                                                                                  \
    do {                                                                                                               \
        pk_context *cpu = NULL;                                                                                        \
        EXPECT_OK(pk_context_create(&cpu, PK_BACKEND_CPU, 0));                                                         \
        EXPECT_OK(pk_context_set_threads(cpu, t->timing ? 0 : 1));                                                     \
        EXPECT_OK(call);                                                                                               \
        pk_context_destroy(cpu);                                                                                       \
    } while (0)
#define BEFORE(x) (pk_z_t *)(x).storage->before + (x).offset

/* The typed views of an any_csr. VIEW(pk_zcsr_of, a) is the address of such a view. */
#define VIEW(typed, a) ((__typeof__(typed(a))[]){typed(a)})
#define SHARED_FIELDS(a) .index = (a)->index, .base = (a)->base, .flags = (a)->flags, .values = (a)->values
#define CSR_FIELDS(a)                                                                                                  \
    .rows = (a)->rows, .cols = (a)->cols, .nnz = (a)->nnz, .row_ptr = (a)->row_ptr, .col_ind = (a)->col_ind

static inline pk_zcsr pk_zcsr_of(const any_csr *a) { return (pk_zcsr){CSR_FIELDS(a), SHARED_FIELDS(a)}; }

static inline pk_zcsc pk_zcsc_of(const any_csr *a)
{
    return (pk_zcsc){.rows = a->cols,
                     .cols = a->rows,
                     .nnz = a->nnz,
                     .col_ptr = a->row_ptr,
                     .row_ind = a->col_ind,
                     SHARED_FIELDS(a)};
}

static inline pk_zcoo pk_zcoo_of(const any_csr *a)
{
    return (pk_zcoo){.rows = a->rows,
                     .cols = a->cols,
                     .nnz = a->nnz,
                     .row_ind = a->row_ptr,
                     .col_ind = a->col_ind,
                     SHARED_FIELDS(a)};
}

static inline pk_zell pk_zell_of(const any_csr *a)
{
    return (pk_zell){.rows = a->rows, .cols = a->cols, .width = a->nnz, .col_ind = a->col_ind, SHARED_FIELDS(a)};
}

#endif
