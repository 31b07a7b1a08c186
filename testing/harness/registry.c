#include "harness/registry.h"

#include "harness/host.h"

runtime_test *runtime_tests;

void register_runtime_test(runtime_test *test)
{
    runtime_test **end = &runtime_tests;
    while (*end)
        end = &(*end)->next;
    *end = test;
}

bool is_chosen(const value_list *names, const char *name)
{
    for (int i = 0; i < names->count; i++)
        if (strcmp(names->values[i].text, name) == 0)
            return true;
    return names->count == 0;
}

/* Whether the routine has this name, or this synonym. */
static bool routine_is_named(const routine_entry *routine, const char *name)
{
    for (const routine_synonym *synonym = synonyms; synonym->name; synonym++)
        if (strcmp(synonym->name, name) == 0)
            return strcmp(synonym->meaning, routine->name) == 0;
    return strcmp(name, routine->name) == 0;
}

const routine_entry *find_routine(const element_type *type, const char *name)
{
    for (const type_entry *const *entry = registry; *entry; entry++)
        for (const routine_entry *routine = (*entry)->routines; routine->name; routine++)
            if ((*entry)->type == type && routine_is_named(routine, name))
                return routine;
    fatal("no routine '%s'", name);
}

bool routine_is_chosen(const options *o, const routine_entry *routine)
{
    for (int i = 0; i < o->routines.count; i++)
        if (routine_is_named(routine, o->routines.values[i].text))
            return true;
    return o->routines.count == 0 && !routine->is_alias;
}

/* `known` has a space before and after each name. */
static void check_known(const value_list *names, const char *kind, const char *known)
{
    for (int i = 0; i < names->count; i++) {
        char word[256];
        snprintf(word, sizeof word, " %s ", names->values[i].text);
        if (!strstr(known, word))
            fatal("no %s '%s'; this build has:%s", kind, names->values[i].text, known);
    }
}

void check_names(const options *o, const char *also)
{
    const routine_entry *const all_routines = registry[0]->routines;
    char types[1024] = " ";
    for (const type_entry *const *entry = registry; *entry; entry++)
        append(types, sizeof types, "%s ", (*entry)->type->prefix);
    check_known(&o->types, "type", types);

    char routines[4096] = " ";
    for (const routine_entry *routine = all_routines; routine->name; routine++)
        if (routine->tester || also)
            append(routines, sizeof routines, "%s ", routine->name);
    for (const routine_synonym *synonym = synonyms; synonym->name; synonym++)
        append(routines, sizeof routines, "%s ", synonym->name);
    if (also)
        append(routines, sizeof routines, "%s ", also);
    check_known(&o->routines, "routine", routines);
}
