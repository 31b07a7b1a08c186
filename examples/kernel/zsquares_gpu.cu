#include <polykern/gpu.h>

#include "zsquares.h"

static __global__ void add_squares(int64_t n, const pk_z_t *x, pk_z_t *y)
{
    for (int64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        my_z_add_square(x + i, y + i);
}

void my_zadd_squares_gpu(void *stream, int64_t n, const pk_z_t *x, pk_z_t *y)
{
    add_squares<<<1024, 256, 0, static_cast<PK_GPU(Stream_t)>(stream)>>>(n, x, y);
}
