#include "harness/add_ons.h"

#include "harness/host.h"

#include <dlfcn.h>

void load_add_on(const char *prefix)
{
    static int loaded;
    char known[1024] = "";
    int count = 0;
    for (; registry[count]; count++) {
        if (strcmp(registry[count]->type->prefix, prefix) == 0)
            return;
        append(known, sizeof known, " %s", registry[count]->type->prefix);
    }
    if (++loaded > MOST_ADD_ONS || strchr(prefix, '/'))
        fatal("no type '%s'; name at most %d add-ons, each by its prefix", prefix, MOST_ADD_ONS);

    char name[PATH_BYTES];
    snprintf(name, sizeof name, "libpolykern_testers_%s.so", prefix);
    void *const library = dlopen(name, RTLD_NOW);
    snprintf(name, sizeof name, "pk_%s_entry", prefix);
    registry[count] = library ? dlsym(library, name) : NULL;
    if (!registry[count])
        fatal("no type '%s'; this build has:%s\nAn add-on's testers are looked for on LD_LIBRARY_PATH: %s", prefix,
              known, dlerror());
}
