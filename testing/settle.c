/* Settling what a case leaves open. Every value is recorded, so that a failure can print the whole case. */
#include "exact.h"
#include "random.h"
#include "trial.h"

int64_t settle(trial *t, option which, int64_t otherwise)
{
    if (!t->settled.of[which].is_set)
        t->settled.of[which] = (setting){true, otherwise, NULL};
    return t->settled.of[which].number;
}

int64_t draw_below(const trial *t, option which, int64_t limit) { return random_below(t->draws, which, limit); }

int64_t settle_choice(trial *t, option which)
{
    return settle(t, which,
                  t->timing ? usual_choice(which)
                            : choice_value(which, (int)draw_below(t, which, choice_count(which))));
}

void settle_vendor(trial *t) { pk_context_set_vendor(t->ctx, (int)settle_choice(t, OPT_VENDOR)); }

int64_t settle_size(trial *t, option which)
{
    const int64_t largest_drawn = needs_mpfr(t->type) ? 210 : 420; /* past a block of the CPU's own product */
    const setting *const given = t->given.of;
    const setting *const first = &t->settled.of[which < OPT_ROWS ? OPT_M : OPT_ROWS];
    const int64_t fallback = first->is_set ? first->number : 64;
    const int64_t n = given[OPT_N].is_set ? given[OPT_N].number
                      : t->timing         ? fallback
                                          : draw_below(t, OPT_N, largest_drawn);
    const int64_t draw = draw_below(t, which, 2 * n + 4);
    return settle(t, which, t->timing || which == OPT_N || draw > n + 2 ? n : draw);
}

int64_t settle_ld(trial *t, option which, int64_t least)
{
    static const int paddings[] = {0, 0, 1, 4, 7};
    const int64_t ld = settle(t, which, least + (t->timing ? 0 : paddings[draw_below(t, which, COUNT_OF(paddings))]));
    if (ld < least)
        give_up("a leading dimension is %" PRId64 ", must be at least %" PRId64, ld, least);
    return ld;
}

pk_wide settle_scalar(trial *t, option which, const char *plain)
{
    static const char *const scalars[] = {"0", "1", "1", "-1", "0.75-1.25i", "0.75-1.25i", "-2.5+0.5i", "0+1i"};
    setting *const value = &t->settled.of[which];
    if (!value->is_set)
        *value = (setting){true, 0, t->timing ? plain : scalars[draw_below(t, which, COUNT_OF(scalars))]};
    return parse_scalar(value->text);
}
