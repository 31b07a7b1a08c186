#include "matrices/factors.h"

#include "harness/random.h"
#include "reference/bounds.h"

/* A, or the transpose of B. So a line is a row, and has the terms of a sum. */
typedef struct {
    dense x;
    bool is_left;
    int range; /* the exponent of the type's greatest power of two */
    int reach; /* a few binades or many, by the seed, so that some cases are near the limit of emulation's guard */
    int least; /* the exponent of its least power */
} factor;

static int exponent_up_to(int reach, uint64_t seed, int64_t counter)
{
    return (int)random_below(seed, counter, 2 * reach + 1) - reach;
}

static pk_wide stored(const test_case *t, const factor *f, int64_t line, int64_t step)
{
    return t->type->get(f->x.storage->before, dense_offset(&f->x, line, step));
}

static pk_wide difficult_value(const test_case *t, const factor *f, int64_t line, int64_t step)
{
    const pk_wide value = stored(t, f, line, step);
    const pk_wide zero = pk_wide_make(0, 0);
    const int64_t half = f->x.cols / 2;
    const int64_t place = line + step * f->x.rows;
    switch (t->given.of[OPT_DATA].number) {
    case CANCELLING: { /* the second half of each sum cancels the first */
        if (half == 0 || step / half != 1)
            return value;
        const pk_wide twin = stored(t, f, line, step - half);
        return f->is_left ? (pk_wide){pk_wide_negated(twin.re), pk_wide_negated(twin.im)} : twin;
    }
    case SPREAD:
        return scaled(value, exponent_up_to(f->range / 5, f->is_left, place));
    case UNEVEN:
        return scaled(value, exponent_up_to(f->reach, f->is_left, place));
    case GRADED: /* D A B E */
        return scaled(value, exponent_up_to(f->range / 3, f->is_left, line));
    case INNER_GRADED: /* A D times D^-1 B */
        return scaled(value, (f->is_left ? 1 : -1) * exponent_up_to(f->reach, 0, step));
    case TRIANGULAR:
        return step * f->x.rows <= line * f->x.cols ? value : zero;
    case DEFICIENT:
        return line % 5 == 1 || step % 7 == 2 ? zero : value;
    case HUGE_AND_TINY: /* a huge column of A meets zeros */
        return step != half ? value : f->is_left ? scaled(value, f->range / 2) : zero;
    case HUGE_VALUES: /* the sums are near the top of the range */
        return f->is_left ? scaled(value, f->range - 2 - ilogb((double)f->x.cols)) : value;
    case TINY_VALUES: /* a subnormal row of A meets large columns */
        return !f->is_left ? scaled(value, f->range / 2) : line == f->x.rows / 2 ? scaled(value, f->least + 8) : value;
    case INTEGERS: /* that are alike enough for long sums of their residues to overflow */
        return pk_wide_make(f->x.cols > 1 << 16 ? 1 : round(9 * value.re.hi),
                            f->x.cols > 1 << 16 ? 0 : round(9 * value.im.hi));
    default:
        return value;
    }
}

void make_difficult(const test_case *t, const dense *a, const dense *b)
{
    const int range = ilogb(greatest_power(t->type));
    const int reach = (int)pk_min(range / 5, (int64_t)exp2(0.5 * (double)draw_below(t, OPT_DATA, 14)));
    for (int side = 0; side < 2 && t->given.of[OPT_DATA].number != UNIFORM; side++) {
        const factor f = {.x = side == 0 ? *a : transpose_of(*b),
                          .is_left = side == 0,
                          .range = range,
                          .reach = reach,
                          .least = ilogb(least_power(t->type))};
        PARALLEL_IF_LARGE(f.x.rows * f.x.cols)
        for (int64_t line = 0; line < f.x.rows; line++)
            for (int64_t step = 0; step < f.x.cols; step++)
                t->type->set(f.x.storage->before, dense_offset(&f.x, line, step), difficult_value(t, &f, line, step));
    }
}
