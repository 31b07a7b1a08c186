/* OpenMP's threads outlive the callers whose tasks they have run, and must keep nothing of theirs. */
#include "routines/ztester.h"

#include <pthread.h>
#include <stdlib.h>

enum { ORDER = 400, CALLERS = 3, ROUNDS = 20 };

static void *factor(void *succeeded)
{
    pk_context *ctx = NULL;
    pk_z_t *const a = allocate((size_t)ORDER * ORDER, sizeof *a);
    int32_t info = -1;
    *(bool *)succeeded = !pk_context_create(&ctx, PK_BACKEND_CPU, 0) && !pk_context_set_threads(ctx, 3) &&
                         !pk_context_set_vendor(ctx, 0) &&
                         !pk_zlaset(ctx, PK_COL_MAJOR, PK_FULL, ORDER, ORDER, pk_z_zero(), pk_z_one(), a, ORDER) &&
                         !pk_zpotrf(ctx, PK_COL_MAJOR, PK_LOWER, ORDER, a, ORDER, &info) && info == 0;
    pk_context_destroy(ctx);
    free(a);
    return NULL;
}

static void test_ending_threads(test_case *t)
{
    if (t->backend != PK_BACKEND_CPU || !PK_Z_HAS_CHOLESKY || needs_mpfr(t->type)) {
        t->skipped = "it needs a quick Cholesky factorisation on the CPU";
        return;
    }
    for (int round = 0; round < ROUNDS; round++) {
        pthread_t callers[CALLERS];
        bool succeeded[CALLERS] = {false};
        for (int i = 0; i < CALLERS; i++)
            if (pthread_create(&callers[i], NULL, factor, &succeeded[i]) != 0)
                fatal("cannot start a thread");
        for (int i = 0; i < CALLERS; i++)
            EXPECT(pthread_join(callers[i], NULL) == 0 && succeeded[i]);
    }
}

PK_Z_FLOATING_TEST("callers that end after a threaded call", test_ending_threads)
