#include "zsquares.h"

void my_zadd_squares_cpu(int64_t n, const pk_z_t *x, pk_z_t *y)
{
    for (int64_t i = 0; i < n; i++)
        my_z_add_square(x + i, y + i);
}
