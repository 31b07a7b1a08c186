#include "runtime/types.h"

#include <stdatomic.h>

static const pk_type_list built_in = {pk_convertibles, NULL};
static const pk_type_list *_Atomic newest = &built_in;

void pk_register_types(pk_type_list *list)
{
    list->next = newest;
    while (!atomic_compare_exchange_weak(&newest, &list->next, list))
        continue;
}

static const pk_convertible *find_type(const char *prefix)
{
    for (const pk_type_list *list = newest; list; list = list->next)
        for (const pk_convertible *const *type = list->types; *type; type++)
            if (strcmp((*type)->prefix, prefix) == 0)
                return *type;
    return NULL;
}

pk_status pk_find_source(pk_context *ctx, const char *from, const pk_convertible *to, const pk_convertible **type)
{
    *type = strcmp(from, to->prefix) == 0 ? to : find_type(from); /* the relatives in an add-on are not registered */
    PK_REQUIRE(*type, PK_INVALID_VALUE,
               "from = \"%.40s\", must be the prefix of a type in this build, or of an add-on that is linked", from);
    PK_REQUIRE((*type)->has_gpu || ctx->backend == PK_BACKEND_CPU, PK_UNSUPPORTED, "type %s has no GPU form", from);
    if (*type == to || pk_computes_in(*type, to) || pk_computes_in(to, *type))
        return PK_SUCCESS;
    PK_REQUIRE((*type)->stage, PK_UNSUPPORTED, "type %s declares no conversion to others", from);
    PK_REQUIRE(to->unstage, PK_UNSUPPORTED, "type %s declares no conversion from others", to->prefix);
    PK_REQUIRE(to->is_complex || !(*type)->is_complex, PK_UNSUPPORTED, "type %s is complex, but %s is real", from,
               to->prefix);
    return PK_SUCCESS;
}
