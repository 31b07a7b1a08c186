/* The element type, as the untyped parts of the testers see it. */
#include "routines/ztester.h"

#include "reference/algebra.h"
#include "reference/examine.h"

#include <stdio.h>

enum { PARTS = sizeof(pk_z_t) / sizeof(pk_z_part_t) };

/* -1 unless the parts are floats or doubles, which the testers can fill and read by themselves. */
#define PART_KIND _Generic((pk_z_part_t *)0, float * : 0, double * : 1, default : -1)

static element_type scalars;

static pk_wide get(const void *elements, int64_t i)
{
    const pk_z_t *const element = (const pk_z_t *)elements + i;
    if (!PK_Z_IS_BUILTIN && !pk_z_type.is_floating)
        return reference_to(&pk_z_type, element);
    //% if "to_wide" in type.defined and "from_wide" in type.defined
    if (PK_Z_HAS_TO_WIDE)
        return pk_z_to_wide(pk_z_widen(*element));
    //% endif
    double part[2] = {0, 0};
    for (int p = 0; p < (PART_KIND < 0 ? 0 : pk_min(PARTS, 2)); p++)
        part[p] = PART_KIND ? ((const double *)element)[p] : ((const float *)element)[p];
    return pk_wide_make(part[0], part[1]);
}

static pk_z_t of_parts(pk_wide value)
{
    pk_z_t element = pk_z_narrow(pk_z_zero());
    for (int p = 0; p < (PART_KIND < 0 ? 0 : pk_min(PARTS, 2)); p++) {
        const double as_double = pk_wide_to_double(p ? value.im : value.re);
        const float as_float = pk_wide_to_float(p ? value.im : value.re);
        memcpy((pk_z_part_t *)&element + p, PART_KIND ? (const void *)&as_double : &as_float,
               PART_KIND ? sizeof as_double : sizeof as_float);
    }
    return element;
}

static void from_wide(void *element, pk_wide value)
{
    *(pk_z_t *)element = of_parts(value);
    //% if "from_wide" in type.defined
    *(pk_z_t *)element = pk_z_from_wide(value);
    //% endif
}

static void set(void *elements, int64_t i, pk_wide value)
{
    pk_z_t *const element = (pk_z_t *)elements + i;
    if (!PK_Z_IS_BUILTIN && !pk_z_type.is_floating)
        store_value(&pk_z_type, element, value);
    else if (PK_Z_HAS_FROM_WIDE + PK_Z_HAS_TO_WIDE == 2)
        from_wide(element, value);
    else
        *element = of_parts(value);
    if (pk_z_type.has_padding)
        clear_padding(&pk_z_type, element, sizeof *element);
}

static pk_wide get_scalar(const void *values, int64_t i)
{
    const pk_z_scalar_t *const x = (const pk_z_scalar_t *)values + i;
    return pk_z_type.is_floating ? pk_z_value(*x) : reference_to(&scalars, x);
}

/* The scalar is the sum of two elements, so that it has more bits than an element holds. */
static void set_scalar(void *values, int64_t i, pk_wide value)
{
    pk_z_t parts[2];
    set(parts, 0, value);
    set(parts, 1, pk_wide_make(value.re.hi * PK_Z_EPSILON / 3, value.im.hi * PK_Z_EPSILON / 3));
    ((pk_z_scalar_t *)values)[i] = pk_z_add(pk_z_widen(parts[0]), pk_z_widen(parts[1]));
}

static any_scalar scalar(pk_wide value, bool is_real)
{
    const pk_wide seed = pk_wide_make(value.re.hi, PK_Z_IS_COMPLEX && !is_real ? value.im.hi : 0);
    pk_z_t element;
    set(&element, 0, pk_z_type.is_floating ? value : seed);
    const pk_z_scalar_t whole = pk_z_widen(element);
    pk_z_scalar_t kept = pk_z_zero();
    memcpy((void *)&kept, &whole, is_real ? sizeof(pk_z_real_t) : sizeof whole);
    any_scalar x = {.value = pk_z_type.is_floating ? pk_z_value(kept) : seed};
    memcpy(x.bytes, &kept, pk_min(sizeof kept, sizeof x.bytes));
    return x;
}

/* By whichever means the type has; the last is to add up ones. */
static void of_integers(void *result, double re, double im)
{
    pk_z_t element = pk_z_narrow(pk_z_zero());
    //% if type.has("from_text") and not type.has("from_wide")
#if PK_Z_HAS_FROM_TEXT
    char text[64];
    snprintf(text, sizeof text, PK_Z_IS_COMPLEX ? "%.0f %.0f" : "%.0f", re, im);
    element = pk_z_from_text(text, &element) ? element : pk_z_narrow(pk_z_one());
#endif
    //% endif
    if (PK_Z_HAS_FROM_WIDE || (PART_KIND >= 0 && !PK_Z_HAS_FROM_TEXT))
        from_wide(&element, pk_wide_make(re, im));
    pk_z_scalar_t x = pk_z_widen(element);
    for (int bit = 31; bit >= 0 && PART_KIND < 0 && !(PK_Z_HAS_FROM_WIDE + PK_Z_HAS_FROM_TEXT); bit--)
        x = pk_z_add(pk_z_add(x, x), (int64_t)fabs(re) >> bit & 1 ? pk_z_one() : pk_z_zero());
    *(pk_z_scalar_t *)result = x;
}

#define A (*(const pk_z_scalar_t *)a)
#define B (*(const pk_z_scalar_t *)b)
#define OPERATION(name, result_type, expression)                                                                       \
    static void name(void *result, const void *a, __attribute__((unused)) const void *b)                               \
    {                                                                                                                  \
        *(result_type *)result = expression;                                                                           \
    }

OPERATION(add, pk_z_scalar_t, pk_z_add(A, B))
OPERATION(multiply, pk_z_scalar_t, pk_z_mul(A, B))
OPERATION(divide, pk_z_scalar_t, pk_z_quotient(A, B))
OPERATION(negate, pk_z_scalar_t, pk_z_neg(A))
OPERATION(conjugate, pk_z_scalar_t, pk_z_conj(A))
OPERATION(real_part, pk_z_scalar_t, pk_z_real_part(A))
OPERATION(widen, pk_z_scalar_t, pk_z_widen(*(const pk_z_t *)a))
OPERATION(narrow, pk_z_t, pk_z_narrow(A))

static void zero(void *result) { *(pk_z_scalar_t *)result = pk_z_zero(); }
static void one(void *result) { *(pk_z_scalar_t *)result = pk_z_one(); }
static bool equal(const void *a, const void *b) { return pk_z_equal(A, B); }

static pk_wide to_wide(const void *a)
{
    //% if "to_wide" in type.defined
    if (PK_Z_HAS_TO_WIDE)
        return pk_z_to_wide(A);
    //% endif
    return pk_wide_make(!pk_z_is_zero(A), 0);
}

static const own_operations operations = {
    .zero = zero,
    .one = one,
    .add = add,
    .mul = multiply,
    .div = PK_Z_HAS_DIV ? divide : NULL,
    .neg = PK_Z_HAS_NEG ? negate : NULL,
    .conj = conjugate,
    .real_part = real_part,
    .widen = widen,
    .narrow = narrow,
    .equal = equal,
    .of_integers = of_integers,
    .from_wide = from_wide,
    .to_wide = to_wide,
};

static any_csr untyped(const pk_zcsr *a) { return (any_csr){CSR_FIELDS(a), SHARED_FIELDS(a)}; }

static pk_status read_matrix(pk_context *ctx, const char *path, any_csr *out)
{
    pk_zcsr a = pk_zcsr_of(out);
    const pk_status status = pk_zcsr_read(ctx, path, &a);
    *out = untyped(&a);
    return status;
}

static pk_status write_matrix(pk_context *ctx, const char *path, const any_csr *matrix)
{
    const pk_zcsr a = pk_zcsr_of(matrix);
    return pk_zcsr_write(ctx, path, &a);
}

static pk_status free_read_matrix(pk_context *ctx, any_csr *matrix)
{
    pk_zcsr a = pk_zcsr_of(matrix);
    const pk_status status = pk_zcsr_free(ctx, &a);
    *matrix = untyped(&a);
    return status;
}

element_type pk_z_type = {
    .prefix = PK_Z_PREFIX,
    .bytes = sizeof(pk_z_t),
    .alignment = _Alignof(pk_z_t),
    .is_complex = PK_Z_IS_COMPLEX,
    .is_builtin = PK_Z_IS_BUILTIN,
    .has_gpu = PK_Z_HAS_GPU,
    .has_from_wide = PK_Z_HAS_FROM_WIDE,
    .has_to_wide = PK_Z_HAS_TO_WIDE,
    .has_to_text = PK_Z_HAS_TO_TEXT,
    .can_read = PK_Z_HAS_FROM_WIDE + PK_Z_HAS_FROM_TEXT > 0,
    .can_write = PK_Z_HAS_TO_WIDE + PK_Z_HAS_TO_TEXT > 0,
    .has_infinity = PK_Z_HAS_INFINITY,
    .least = PK_Z_LEAST,
    .greatest = PK_Z_GREATEST,
    .own_epsilon = PK_Z_EPSILON,
    .scalar_epsilon =
        _Generic((pk_z_scalar_t *)0, float * : 0x1p-23, float _Complex * : 0x1p-23, double * : 0x1p-52, default
                 : PK_Z_EPSILON),
    .blas_letter = PK_Z_GPU_BLAS,
    .scalars = PK_Z_IS_NARROW ? &scalars : &pk_z_type,
    .holds_scalars = !PK_Z_IS_NARROW,
    .operations = &operations,
    .get = get,
    .set = set,
    .scalar = scalar,
    .read = read_matrix,
    .write = write_matrix,
    .free = free_read_matrix,
};

static element_type scalars = {
    .bytes = sizeof(pk_z_scalar_t), .alignment = _Alignof(pk_z_scalar_t), .get = get_scalar, .set = set_scalar};

__attribute__((constructor)) static void examine(void) { examine_type(&pk_z_type, &scalars, PART_KIND >= 0); }
