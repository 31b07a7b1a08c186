/* Jacobi's preconditioner, by elements or by blocks. */
//% set serves_narrow_types = false
#include "microkernels/zteam.h"

#include "sparse/precondition/zprecondition.h"

PK_TEAM_INLINE pk_z_t *row_of_block(const pk_zdiagonal_blocks *p, int64_t first, int64_t row)
{
    return p->blocks + first * p->size + (row - first);
}

PK_TEAM_INLINE void take_row(const pk_zdiagonal_blocks *p, int64_t row)
{
    const int64_t first = row / p->size * p->size;
    pk_z_t *const out = row_of_block(p, first, row);
    pk_span entries = pk_trusted_span(&p->a, row);
    if (entries.begin < entries.end)
        entries.begin = pk_first_from(&p->a, entries, first);
    for (int64_t col = first; col < first + p->size; col++) {
        const bool is_stored = entries.begin < entries.end && pk_position(&p->a, entries.begin) == col;
        const pk_z_t value = is_stored ? pk_z_values(&p->a)[entries.begin++] : pk_z_zero();
        out[(col - first) * p->size] = row >= p->a.lines && col == row ? pk_z_one() : value;
    }
    if (p->size == 1)
        *out = pk_z_quotient(pk_z_one(), *out);
}

PK_LOOP_KERNEL(pk_ztake_blocks, pk_zdiagonal_blocks, take_row, pk_round_up(p->a.lines, p->size), 1)

PK_TEAM_INLINE void note_if_singular(const pk_zdiagonal_blocks *p, int64_t block)
{
    if (p->info[block] != 0)
        pk_z_raise(p->first_singular, p->a.lines - pk_min(block * p->size + p->info[block], p->a.lines) + 1);
}

PK_LOOP_KERNEL(pk_zfind_singular, pk_zdiagonal_blocks, note_if_singular, pk_divide_up(p->a.lines, p->size), 1)

PK_TEAM_INLINE void multiply_block(const pk_zdiagonal_blocks *p, int64_t block)
{
    const int64_t first = block * p->size;
    const int64_t count = pk_min(p->size, p->a.lines - first);
    PK_EACH_IN_TEAM (row, first, first + count) {
        const pk_z_t *const entries = row_of_block(p, first, row);
        pk_z_scalar_t sum = pk_z_zero();
        for (int64_t j = 0; j < count; j++)
            sum = pk_z_multiply_add(sum, entries[j * p->size], p->x[first + j]);
        p->y[row] = sum;
    }
}

PK_LOOP_KERNEL(pk_zmultiply_blocks, pk_zdiagonal_blocks, multiply_block, pk_divide_up(p->a.lines, p->size), p->size)
