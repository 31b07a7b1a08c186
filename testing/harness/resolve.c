/* Resolves the options that a case leaves open. Every value is recorded, so that a failure can print the whole case. */
#include "harness/case.h"
#include "harness/random.h"
#include "reference/exact.h"

int64_t resolve(test_case *t, option which, int64_t otherwise)
{
    if (!t->resolved.of[which].is_set)
        t->resolved.of[which] = (setting){true, otherwise, NULL};
    return t->resolved.of[which].number;
}

int64_t draw_below(const test_case *t, option which, int64_t limit) { return random_below(t->draws, which, limit); }

int64_t resolve_choice(test_case *t, option which)
{
    return resolve(t, which,
                   t->timing ? usual_choice(which)
                             : choice_value(which, (int)draw_below(t, which, choice_count(which))));
}

dense_call *begin_call(test_case *t)
{
    pk_context_set_vendor(t->ctx, (int)resolve_choice(t, OPT_VENDOR));
    t->call.layout = resolve_choice(t, OPT_LAYOUT);
    return &t->call;
}

void allow_bits_to_vary_with_threads(test_case *t)
{
    if (t->resolved.of[OPT_VENDOR].number && t->backend == PK_BACKEND_CPU)
        t->bits_vary = BY_THREADS;
}

int64_t resolve_size(test_case *t, option which)
{
    const int64_t largest_drawn = needs_mpfr(t->type) ? 210 : 420; /* past a block of the CPU's own product */
    const setting *const given = t->given.of;
    const setting *const first = &t->resolved.of[which < OPT_ROWS ? OPT_M : OPT_ROWS];
    const int64_t fallback = first->is_set ? first->number : 64;
    const int64_t n = given[OPT_N].is_set ? given[OPT_N].number
                      : t->timing         ? fallback
                                          : draw_below(t, OPT_N, largest_drawn);
    const int64_t draw = draw_below(t, which, 2 * n + 4);
    return resolve(t, which, t->timing || which == OPT_N || draw > n + 2 ? n : draw);
}

int64_t resolve_ld(test_case *t, option which, int64_t least)
{
    static const int paddings[] = {0, 0, 1, 4, 7};
    const setting pad = t->given.of[OPT_PAD];
    const int64_t drawn = paddings[draw_below(t, which, COUNT_OF(paddings))];
    const int64_t ld = resolve(t, which, least + (t->timing || pad.is_set ? pk_min(pad.number, INT32_MAX) : drawn));
    if (ld < least)
        fatal("a leading dimension is %" PRId64 ", must be at least %" PRId64, ld, least);
    return ld;
}

any_scalar resolve_scalar(test_case *t, option which, const char *usual)
{
    static const char *const scalars[] = {"0", "1", "1", "-1", "0.75-1.25i", "0.75-1.25i", "-2.5+0.5i", "0+1i"};
    setting *const value = &t->resolved.of[which];
    if (!value->is_set)
        *value = (setting){true, 0, t->timing ? usual : scalars[draw_below(t, which, COUNT_OF(scalars))]};
    return t->type->scalar(parse_scalar(value->text), false);
}
