/* Numbers in files and traces have a decimal point, whatever the caller's locale. */
#ifndef PK_SRC_C_LOCALE_H
#define PK_SRC_C_LOCALE_H

#include <locale.h>

/** Gives this thread the C locale, and returns what to pass to pk_leave_c_locale. */
static inline locale_t pk_enter_c_locale(void)
{
    const locale_t c = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return c ? uselocale(c) : (locale_t)0;
}

static inline void pk_leave_c_locale(locale_t callers)
{
    if (callers)
        freelocale(uselocale(callers));
}

#endif
