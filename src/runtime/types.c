/* The element types that a process has. */
#include "runtime/convert.h"

pk_status pk_find_source(pk_context *ctx, const char *from, const pk_convertible *to, const pk_convertible **type)
{
    const pk_convertible *const *found = pk_convertibles;
    while (*found && strcmp((*found)->prefix, from) != 0)
        found++;
    PK_REQUIRE(*found, PK_INVALID_VALUE, "from = \"%.40s\", must be the prefix of a type in this build", from);
    *type = *found;
    PK_REQUIRE((*type)->has_gpu || ctx->backend == PK_BACKEND_CPU, PK_UNSUPPORTED, "type %s has no GPU form", from);
    if (*type == to || pk_computes_in(*type, to) || pk_computes_in(to, *type))
        return PK_SUCCESS;
    PK_REQUIRE((*type)->stage, PK_UNSUPPORTED, "type %s declares no conversion to others", from);
    PK_REQUIRE(to->unstage, PK_UNSUPPORTED, "type %s declares no conversion from others", to->prefix);
    PK_REQUIRE(to->is_complex || !(*type)->is_complex, PK_UNSUPPORTED, "type %s is complex, but %s is real", from,
               to->prefix);
    return PK_SUCCESS;
}
