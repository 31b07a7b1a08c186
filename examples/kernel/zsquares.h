/* A kernel of your own: y = y + x * x, element by element. This file holds the mathematics, once. */
#include <polykern/ztype.h>

#include <polykern/context.h>

PK_INLINE void my_z_add_square(const pk_z_t *x, pk_z_t *y)
{
    *y = pk_z_narrow(pk_z_add(pk_z_widen(*y), pk_z_mul(pk_z_widen(*x), pk_z_widen(*x))));
}

PK_BEGIN_C
void my_zadd_squares_cpu(int64_t n, const pk_z_t *x, pk_z_t *y);
void my_zadd_squares_gpu(void *stream, int64_t n, const pk_z_t *x, pk_z_t *y);
PK_END_C
