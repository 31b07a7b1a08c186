/* A tall panel of a few columns in the workspace, for the leaves of LU and QR. An entry holds neighbouring rows of one
 * column, one in each lane, so any type's arithmetic vectorises down the columns in either layout. */
#ifndef PK_Z_PACKED_PANEL_H
#define PK_Z_PACKED_PANEL_H

#include "core/zkernel.h"
#include "microkernels/zinterleaved.h"

/** Rows past the end are zero. */
typedef struct {
    pk_z_interleaved *entries; /* [column][chunk of rows] */
    int64_t chunks, cols;
} pk_z_panel;

/* An odd count spreads a row over the sets of the cache. */
PK_INLINE int64_t pk_z_panel_pitch(int64_t chunks) { return chunks | 1; }

PK_INLINE int64_t pk_z_panel_bytes(int64_t rows, int64_t cols)
{
    return pk_z_panel_pitch(pk_divide_up(rows, PK_Z_LANES)) * cols * (int64_t)sizeof(pk_z_interleaved);
}

PK_INLINE pk_z_interleaved *pk_z_panel_column(pk_z_panel x, int64_t j)
{
    return x.entries + j * pk_z_panel_pitch(x.chunks);
}

PK_INLINE pk_z_scalar_t pk_z_panel_get(pk_z_panel x, uint64_t i, int64_t j)
{
    return pk_z_get(pk_z_panel_column(x, j) + i / PK_Z_LANES, (int)(i % PK_Z_LANES));
}

PK_INLINE void pk_z_panel_put(pk_z_panel x, uint64_t i, int64_t j, pk_z_scalar_t value)
{
    pk_z_put(pk_z_panel_column(x, j) + i / PK_Z_LANES, (int)(i % PK_Z_LANES), value);
}

/* Of a loop that only copies, GCC would make a call of memmove for each vector. */
PK_INLINE void pk_z_move_entry(bool packs, pk_z_interleaved *restrict entry, pk_z_t *restrict first, int64_t row_stride)
{
    if (PK_Z_IS_BUILTIN && !PK_Z_IS_NARROW && PK_Z_PARTS == 1 && row_stride == 1) {
        pk_z_interleaved *const lanes = (pk_z_interleaved *)first;
        pk_z_assign(packs ? entry : lanes, packs ? lanes : entry);
        return;
    }
    PK_EACH_LANE(lane)
    {
        if (packs)
            pk_z_put(entry, lane, pk_z_widen(first[lane * row_stride]));
        else
            pk_z_store(first + lane * row_stride, pk_z_narrow(pk_z_get(entry, lane)));
    }
}

/** Goes through the matrix in the order of its memory. */
PK_INLINE void pk_z_move_panel(bool packs, pk_z_panel x, pk_z_matrix a)
{
    const int64_t whole = a.rows / PK_Z_LANES;
    for (int64_t j = 0; a.row_stride == 1 && j < a.cols; j++)
        for (int64_t chunk = 0; chunk < whole; chunk++)
            pk_z_move_entry(packs, pk_z_panel_column(x, j) + chunk, pk_z_element(&a, chunk * PK_Z_LANES, j), 1);
    for (int64_t chunk = 0; a.row_stride != 1 && chunk < whole; chunk++)
        for (int64_t j = 0; j < a.cols; j++)
            pk_z_move_entry(packs, pk_z_panel_column(x, j) + chunk, pk_z_element(&a, chunk * PK_Z_LANES, j),
                            a.row_stride);
    for (int64_t j = 0; packs && whole < x.chunks && j < a.cols; j++)
        PK_LANEWISE(pk_z_panel_column(x, j) + whole, pk_z_zero());
    for (int64_t i = whole * PK_Z_LANES; i < a.rows; i++) {
        for (int64_t j = 0; j < a.cols; j++) {
            if (packs)
                pk_z_panel_put(x, i, j, pk_z_widen(*pk_z_element(&a, i, j)));
            else
                *pk_z_element(&a, i, j) = pk_z_narrow(pk_z_panel_get(x, i, j));
        }
    }
}

PK_INLINE pk_z_panel pk_z_pack_panel(pk_z_matrix a, void *memory)
{
    const pk_z_panel x = {memory, pk_divide_up(a.rows, PK_Z_LANES), a.cols};
    pk_z_move_panel(true, x, a);
    return x;
}

/** entry += x factor. */
PK_INLINE void pk_z_add_multiple(pk_z_interleaved *entry, const pk_z_interleaved *x, pk_z_scalar_t factor)
{
    PK_LANEWISE(entry, pk_z_multiply_add(pk_z_get(entry, lane), pk_z_get(x, lane), factor));
}

#endif
