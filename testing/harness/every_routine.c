#include "harness/every_routine.h"

#include "reference/exact.h"

/* Large enough for threads, and for the vendor's routines. */
static const char CASE[] = "--m 300 --n 290 --k 80 --rows 300 --cols 290 --nnz 3000 --threads 2 --alpha 1 --shift 0";

/* An eigensolver, or a type that is computed in software, can take a CPU a hundred times as long. */
static void shrink_for_slow_work(settings *s)
{
    s->of[OPT_M].number = 110;
    s->of[OPT_N].number = 100;
    s->of[OPT_K].number = 40;
}

/* The matrices are still large enough for the recursive algorithms. */
static void shrink_for_batch(settings *s, bool iterates)
{
    s->of[OPT_M].number = iterates ? 36 : 52;
    s->of[OPT_N].number = iterates ? 34 : 50;
    s->of[OPT_K].number = 9;
    s->of[OPT_COUNT] = (setting){true, 9, NULL};
}

void for_each_case(test_case *t, const char *variants, case_visitor *visit, void *user)
{
    const type_entry *const *entry = registry;
    while ((*entry)->type != t->type)
        entry++;
    char text[256] = "";
    char common[sizeof CASE] = "";
    append(text, sizeof text, "%s --from %s", variants, registry[0]->type->prefix);
    append(common, sizeof common, "%s", CASE);
    options given = with_defaults(&(options){0}, text);
    options o = with_defaults(&given, common);
    for (routine_case c = {.routine = (*entry)->routines}; c.routine->name; c.routine++) {
        for (int64_t number = 0; c.routine->tester && case_number(&o, number, &c.s); number++) {
            if (c.routine->tester->is_batched)
                shrink_for_batch(&c.s, c.routine->tester->iterates);
            else if (t->backend == PK_BACKEND_CPU && (c.routine->tester->iterates || needs_mpfr(t->type)))
                shrink_for_slow_work(&c.s);
            visit(t, &c, user);
        }
    }
    free_options(&o, &given);
    free_options(&given, NULL);
}

void end_inner_case(test_case *t, const routine_case *c, test_case *inner)
{
    if (inner->failure[0])
        case_fail(t, "%s: %s", c->routine->name, inner->failure);
    case_end(inner);
}
