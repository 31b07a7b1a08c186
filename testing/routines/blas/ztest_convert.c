/* convert, from any type to this one. The values are hard to round, and an independent rounding judges them. The
 * types' own conversions judge what that cannot. */
#include "routines/ztester.h"

#include "harness/random.h"
#include "reference/algebra.h"
#include "reference/examine.h"

/* Resolves --from, and expects PK_UNSUPPORTED if there is no such conversion. */
static const element_type *resolve_source(test_case *t)
{
    setting *const from = &t->resolved.of[OPT_FROM];
    int count = 1; /* a build has a type */
    while (registry[count])
        count++;
    if (!from->is_set)
        *from = (setting){true, 0, registry[t->timing ? 0 : draw_below(t, OPT_FROM, count)]->type->prefix};
    const type_entry *const *entry = registry;
    while (*entry && strcmp((*entry)->type->prefix, from->text) != 0)
        entry++;
    if (!*entry)
        fatal("--from %s: this build has no such type", from->text);

    const element_type *const source = (*entry)->type;
    const bool converts = source->has_to_wide && t->type->has_from_wide &&
                          (t->type->is_complex || !source->is_complex) &&
                          (source->has_gpu || t->backend == PK_BACKEND_CPU);
    if (source != t->type && !converts) {
        t->expected = PK_UNSUPPORTED;
        t->unspecified = true;
    }
    return source;
}

typedef struct {
    int least, greatest, digits;
} range;

static range range_of(const element_type *type)
{
    return (range){ilogb(least_power(type)), ilogb(greatest_power(type)), 1 - ilogb(type->epsilon)};
}

/* The values span the ranges of both types. Half of them are ties in the target, or as near to one as the source
 * can get. */
static pk_wide_real hard_value(uint64_t seed, range source, range target)
{
    static const double specials[] = {0.0, -0.0, INFINITY, -INFINITY, NAN};
    const int64_t kind = random_below(seed, 0, 32);
    if (kind < COUNT_OF(specials))
        return (pk_wide_real){.hi = specials[kind]};
    const range span = kind % 4 ? target : source;
    const int ends[] = {span.least - 2 + (int)random_below(seed, 1, 30),
                        span.greatest + 1 - (int)random_below(seed, 1, 3), 0};
    const int exponent = (int)pk_clamp(ends[random_below(seed, 2, 3)], -1074, 1023);
    double value = 1 + random_fraction(seed, 3) * (1 - 0x1p-52);
    double low = (random_fraction(seed, 4) - 0.5) * 0x1p-53;
    const int digits = (int)pk_min(target.digits, exponent - target.least + 1);
    if (kind % 2 && digits > 0 && digits < 53) {
        const int side = (int)random_below(seed, 5, 3) - 1;
        value = ldexp(floor(ldexp(value, digits - 1)) + 0.5, 1 - digits) +
                (source.digits <= 53 ? ldexp(side, 1 - source.digits) : 0);
        low = side * 0x1p-90;
    }
    const pk_wide_real positive = {.hi = value, .lo = low, .exponent = exponent};
    return random_below(seed, 6, 2) ? positive : pk_wide_negated(positive);
}

static void prepare(test_case *t)
{
    const element_type *const source = resolve_source(t);
    dense_call *const c = &t->call;
    c->layout = resolve_choice(t, OPT_LAYOUT);
    resolve_from_matrix(t, OPT_M, OPT_N);
    c->m = resolve_size(t, OPT_M);
    c->n = resolve_size(t, OPT_N);

    t->type = source;
    c->a = add_dense(t, "A", INPUT, c->m, c->n, PK_NO_TRANS, OPT_LDA);
    if (t->timing)
        fill_random(t, &c->a, 1);
    t->type = &pk_z_type;
    const range from = range_of(source);
    const range to = range_of(t->type);
    for (int64_t at = 0; at < c->m * c->n && !t->timing; at++) {
        const uint64_t seed = random_bits(t->resolved.of[OPT_SEED].number, at);
        const pk_wide value = !source->is_floating ? random_element(t, c->a.storage, at, 1)
                              : !t->type->is_floating
                                  ? pk_wide_make((double)random_below(seed, 0, 10), 0)
                                  : (pk_wide){hard_value(seed, from, to), hard_value(~seed, from, to)};
        const bool may_overflow = !source->is_floating && !t->type->is_floating && source != t->type;
        source->set(c->a.storage->before, dense_offset(&c->a, at % c->m, at / c->m),
                    may_overflow ? converted_integer((double)random_below(seed, 0, 10)) : value);
    }
    c->b = add_dense(t, "B", OUTPUT, c->m, c->n, PK_NO_TRANS, OPT_LDB);
    t->bytes = stored_bytes(&c->a) + stored_bytes(&c->b);
}

static pk_status run(test_case *t)
{
    const dense_call *const c = &t->call;
    return pk_zconvert(t->ctx, c->layout, c->m, c->n, c->a.storage->type->prefix, MATRIX(a), MATRIX(b));
}

/* Rounds to nearest even, by counting in units of the last place. */
static double nearest(pk_wide_real x, range to)
{
    if (x.hi == 0 || !isfinite(x.hi))
        return x.hi;
    const int unit = (int)pk_max(ilogb(x.hi) + x.exponent - to.digits + 1, to.least);
    const double units = ldexp(fabs(x.hi), x.exponent - unit);
    const double below = floor(units);
    const double outward = x.hi > 0 ? x.lo : -x.lo;
    const bool up = units - below != 0.5 ? units - below > 0.5 : outward != 0 ? outward > 0 : fmod(below, 2) == 1;
    const double size = ldexp(below + up, unit);
    return copysign(size != 0 && ilogb(size) > to.greatest ? INFINITY : size, x.hi);
}

static bool same_double(double a, double b) { return isnan(a) ? isnan(b) : a == b && signbit(a) == signbit(b); }

static bool is_rounded(const element_type *type, range to, int source_digits, pk_wide_real x, pk_wide_real found)
{
    if (!needs_mpfr(type))
        return same_double(nearest(x, to), found.hi);
    const range of_double = {-1074, 1023, 53};
    if (!same_double(nearest(x, of_double), pk_wide_to_double(found)))
        return false;
    if (x.hi == 0 || !isfinite(pk_wide_to_double(x)))
        return true;
    const pk_wide wide = {.re = x};
    const double error =
        exact_error(type, &(expression){.count = 1, .x = &wide, .alpha = pk_wide_make(1, 0)}, (pk_wide){.re = found});
    return source_digits <= 53 ? error == 0 : error <= fmax(type->epsilon / 2 * fabs(pk_wide_to_double(x)), 0x1p-1074);
}

static pk_wide number_in(const element_type *type, const void *element)
{
    scalar_bytes x;
    type->operations->widen(&x, element, NULL);
    return type->is_floating ? type->get(element, 0) : type->operations->to_wide(&x);
}

/* Only a plain binary format has one right answer for every number. */
static bool is_plain_target(const element_type *type, pk_wide x)
{
    const bool is_in_range = wide_magnitude(x) <= greatest_power(type);
    return type->is_floating && (type->has_infinity || is_in_range) && (!type->is_expansion || needs_mpfr(type));
}

static bool is_own_conversion(const element_type *source, const void *from, const element_type *target, const void *to)
{
    scalar_bytes expected;
    if (source != target)
        target->operations->from_wide(&expected, number_in(source, from));
    return are_same_elements(target, source == target ? from : &expected, to);
}

static void check(test_case *t)
{
    const dense *const a = &t->call.a;
    const dense *const b = &t->call.b;
    const element_type *const source = a->storage->type;
    if (t->unspecified) {
        check_unchanged(t, b->storage);
        return;
    }
    check_padding(t, b);
    const range to = range_of(t->type);
    const int digits = source->is_expansion || !source->is_floating ? INT32_MAX : range_of(source).digits;
    const int64_t step = 1 + a->rows * a->cols / (needs_mpfr(t->type) ? 20011 : 2000003);
    for (int64_t at = a->rows * a->cols - 1; at >= 0; at -= step) {
        const int64_t i = at % a->rows;
        const int64_t j = at / a->rows;
        const char *const from = a->storage->before + dense_offset(a, i, j) * source->bytes;
        const char *const found = b->storage->after + dense_offset(b, i, j) * t->type->bytes;
        const pk_wide x = number_in(source, from);
        const pk_wide y = number_in(t->type, found);
        if (is_plain_target(t->type, x)
                ? !is_rounded(t->type, to, digits, x.re, y.re) || !is_rounded(t->type, to, digits, x.im, y.im)
                : !is_own_conversion(source, from, t->type, found))
            case_fail(t, "B(%" PRId64 ", %" PRId64 ") is %a, from %a %+a times 2^%d", i, j, y.re.hi, x.re.hi, x.re.lo,
                      x.re.exponent);
    }
}

static const sweep sweeps[] = {
    {"--n 0,1,40 --layout all --from all", 1, false},
    {"--m 700 --n 390 --layout all", 1, false}, /* it takes several passes through the workspace */
    {"--m 1 --n 9000 --layout col", 2, false},  /* a vector with a stride */
    {0},
};

const routine_tester pk_zconvert_tester = {.sweeps = sweeps,
                                           .workload = "--n 4096",
                                           .gpu_workload = "--n 8192",
                                           .prepare = prepare,
                                           .run = run,
                                           .check = check};
