#include "microkernels/zteam.h"

#include "sparse/reorder/zreorder.h"

PK_TEAM_INLINE pk_span selected(const pk_zselection *p, int64_t place)
{
    place = p->backward ? p->a.lines - 1 - place : place;
    const int64_t row = p->order.rows ? p->order.rows[place] - p->order.base : place;
    pk_span entries = pk_trusted_span(&p->a, row);
    if (p->part == PK_LOWER && entries.begin < entries.end)
        entries.end = pk_first_from(&p->a, entries, row);
    else if (p->part == PK_UPPER && entries.begin < entries.end)
        entries.begin = pk_first_from(&p->a, entries, row + 1);
    return entries;
}

PK_TEAM_INLINE void count_row(const pk_zselection *p, int64_t place)
{
    const pk_span entries = selected(p, place);
    p->counts[place] = entries.end - entries.begin;
}

PK_LOOP_KERNEL(pk_zcount_selection, pk_zselection, count_row, p->a.lines, 1)

PK_TEAM_INLINE pk_z_t conjugated(pk_z_t x, bool conjugate)
{
    return PK_Z_IS_COMPLEX && conjugate ? pk_z_narrow(pk_z_conj(pk_z_widen(x))) : x;
}

PK_TEAM_INLINE void copy_row(const pk_zselection *p, int64_t place)
{
    const pk_span from = selected(p, place);
    const int64_t first = pk_offset(&p->out, place);
    PK_EACH_IN_TEAM (entry, from.begin, from.end) {
        const int64_t to = first + (p->part == PK_UPPER ? from.end - 1 - entry : entry - from.begin);
        const int64_t col = pk_position(&p->a, entry);
        pk_set(p->out.indices, to, p->order.inverse ? p->order.inverse[col] - 1 : col);
        pk_z_values(&p->out)[to] = conjugated(pk_z_values(&p->a)[entry], p->conjugate);
    }
}

PK_LOOP_KERNEL(pk_zcopy_selection, pk_zselection, copy_row, p->a.lines, pk_mean_line(&p->out))

/* One entry alone keeps its bits. */
PK_TEAM_INLINE void take_diagonal(const pk_zdiagonal_of_sparse *p, int64_t place)
{
    const int64_t row = p->rows ? p->rows[place] : place;
    pk_span entries;
    pk_line_span(&p->a, row, &entries);
    if (p->a.canonical && entries.begin < entries.end) {
        entries.begin = pk_first_from(&p->a, entries, row);
        entries.end = pk_min(entries.begin + 1, entries.end);
    }
    pk_z_scalar_t sum = pk_z_zero();
    pk_z_t found = pk_z_narrow(sum);
    for (int64_t entry = entries.begin, count = 0; entry < entries.end; entry++) {
        if (pk_position(&p->a, entry) == row) {
            const pk_z_t value = pk_z_values(&p->a)[entry];
            sum = count == 0 ? pk_z_widen(value) : pk_z_add(sum, pk_z_widen(value));
            found = count++ == 0 ? value : pk_z_narrow(sum);
        }
    }
    p->d[place] = conjugated(found, p->conjugate);
    if (p->first_zero && pk_z_is_zero(sum))
        pk_z_raise(p->first_zero, p->a.lines - row);
}

PK_LOOP_KERNEL(pk_zcsr_diagonal, pk_zdiagonal_of_sparse, take_diagonal, pk_min(p->a.lines, p->a.length), 1)

PK_TEAM_INLINE void invert(const pk_zinversion *p, int64_t place)
{
    const int64_t index = (int64_t)p->order[place] - p->base;
    if (index >= 0 && index < p->n)
        p->inverse[index] = (int32_t)(place + 1);
}

PK_LOOP_KERNEL(pk_zinvert_order, pk_zinversion, invert, p->n, 1)

PK_TEAM_INLINE void note_if_missing(const pk_zinversion *p, int64_t index)
{
    if (p->inverse[index] == 0)
        pk_z_raise(p->first_missing, p->n - index);
}

PK_LOOP_KERNEL(pk_zfind_missing, pk_zinversion, note_if_missing, p->n, 1)

PK_TEAM_INLINE void scale_row(const pk_zsparse_scaling *p, int64_t row)
{
    const pk_span entries = pk_trusted_span(&p->a, row);
    PK_EACH_IN_TEAM (entry, entries.begin, entries.end) {
        pk_z_scalar_t value = pk_z_widen(pk_z_values(&p->a)[entry]);
        if (p->of_rows)
            value = pk_z_mul(pk_z_widen(p->of_rows[row]), value);
        if (p->of_cols)
            value = pk_z_mul(value, pk_z_widen(p->of_cols[pk_position(&p->a, entry)]));
        pk_z_values(&p->a)[entry] = pk_z_narrow(value);
    }
}

PK_LOOP_KERNEL(pk_zcsr_scale, pk_zsparse_scaling, scale_row, p->a.lines, pk_mean_line(&p->a))
