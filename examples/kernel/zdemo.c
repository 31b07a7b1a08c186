/* Works out 1 + 2 * 2 in this type: on the GPU if the kernel was built for one and there is one, else on the CPU. */
#include "zsquares.h"

#include <stdio.h>

#pragma weak my_zadd_squares_gpu

int main(void)
{
    const pk_z_scalar_t two = pk_z_add(pk_z_one(), pk_z_one());
    pk_z_t host[2] = {pk_z_narrow(two), pk_z_narrow(pk_z_one())};
    pk_z_t *data = NULL;
    pk_context *ctx = NULL;
    pk_backend backend = my_zadd_squares_gpu ? PK_BACKEND_AUTO : PK_BACKEND_CPU;
    bool right = !pk_context_create(&ctx, backend, 0) && !pk_context_get_backend(ctx, &backend) &&
                 !pk_malloc(ctx, (void **)&data, sizeof host) && !pk_upload(ctx, data, host, sizeof host);
    if (right && backend == PK_BACKEND_CPU)
        my_zadd_squares_cpu(1, data, data + 1);
    else if (right)
        my_zadd_squares_gpu(NULL, 1, data, data + 1); // NOLINT(clang-analyzer-core.CallAndMessage)

    right = right && !pk_download(ctx, host, data, sizeof host) &&
            pk_z_equal(pk_z_widen(host[1]), pk_z_add(pk_z_add(two, two), pk_z_one()));
    printf("%s on the %s: %s%s\n", PK_Z_PREFIX, backend == PK_BACKEND_CPU ? "CPU" : "GPU", right ? "right" : "WRONG ",
           pk_context_error(ctx));
    pk_free(ctx, data);
    pk_context_destroy(ctx);
    return !right;
}
