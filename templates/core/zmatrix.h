/* The view of a dense matrix, or of a batch of them, that all routines work on; for the host and the device. A layout,
 * a transposition and a block are just other views of the same memory. */
#ifndef PK_Z_MATRIX_H
#define PK_Z_MATRIX_H

#include "core/zscalar.h"

/** Element (i, j) is at i * row_stride + j * col_stride, and one of these is 1. An input is never written through. */
typedef struct {
    pk_z_t *data;
    int64_t rows, cols, row_stride, col_stride;
    int64_t count, batch_stride;
    pk_z_t *const *pointers; /* if not NULL, to each matrix of the batch, in place of data and batch_stride */
    pk_uplo uplo;            /* the triangle that is used, or PK_FULL */
    bool unit;               /* the triangle's diagonal is not used */
    bool conjugate;
    bool holds_scalars; /* rather than the elements of a narrow type */
} pk_z_matrix;

/* --- Other views of the same elements */

PK_INLINE pk_uplo pk_z_other_triangle(pk_uplo uplo)
{
    return uplo == PK_FULL ? uplo : uplo == PK_UPPER ? PK_LOWER : PK_UPPER;
}

PK_INLINE pk_z_matrix pk_z_transposed(pk_z_matrix x)
{
    pk_z_matrix t = x;
    t.rows = x.cols;
    t.cols = x.rows;
    t.row_stride = x.col_stride;
    t.col_stride = x.row_stride;
    t.uplo = pk_z_other_triangle(x.uplo);
    return t;
}

PK_INLINE pk_z_matrix pk_z_conjugated(pk_z_matrix x)
{
    x.conjugate = PK_Z_IS_COMPLEX && !x.conjugate;
    return x;
}

PK_INLINE pk_z_matrix pk_z_adjoint(pk_z_matrix x) { return pk_z_transposed(pk_z_conjugated(x)); }

PK_INLINE pk_z_matrix pk_z_op(pk_trans trans, pk_z_matrix x)
{
    return trans == PK_NO_TRANS ? x : pk_z_transposed(trans == PK_CONJ_TRANS ? pk_z_conjugated(x) : x);
}

/** What the other triangle of a Hermitian or symmetric matrix holds. */
PK_INLINE pk_z_matrix pk_z_mirrored(bool hermitian, pk_z_matrix x)
{
    return hermitian ? pk_z_adjoint(x) : pk_z_transposed(x);
}

PK_INLINE pk_z_matrix pk_z_triangle(pk_z_matrix x, pk_uplo uplo, pk_diag diag)
{
    x.uplo = uplo;
    x.unit = diag == PK_UNIT;
    return x;
}

PK_INLINE pk_z_matrix pk_z_part(pk_z_matrix x, pk_uplo uplo) { return pk_z_triangle(x, uplo, PK_NON_UNIT); }
PK_INLINE pk_z_matrix pk_z_lower(pk_z_matrix x) { return pk_z_part(x, PK_LOWER); }
PK_INLINE pk_z_matrix pk_z_upper(pk_z_matrix x) { return pk_z_part(x, PK_UPPER); }
PK_INLINE pk_z_matrix pk_z_unit_lower(pk_z_matrix x) { return pk_z_triangle(x, PK_LOWER, PK_UNIT); }

/* --- Making a view */

PK_INLINE pk_z_matrix pk_z_view(pk_layout layout, int64_t rows, int64_t cols, const pk_z_t *data, int64_t ld)
{
    const bool by_columns = layout == PK_COL_MAJOR;
    const pk_z_matrix x = {(pk_z_t *)data, rows,  cols, by_columns ? 1 : ld, by_columns ? ld : 1, 1, 0, NULL, PK_FULL,
                           false,          false, false};
    return x;
}

/** op(X), where that is rows x cols. */
PK_INLINE pk_z_matrix pk_z_op_view(pk_layout layout, pk_trans trans, int64_t rows, int64_t cols, const pk_z_t *data,
                                   int64_t ld)
{
    pk_z_matrix x = pk_z_view((layout == PK_COL_MAJOR) == (trans == PK_NO_TRANS) ? PK_COL_MAJOR : PK_ROW_MAJOR, rows,
                              cols, data, ld);
    x.conjugate = PK_Z_IS_COMPLEX && trans == PK_CONJ_TRANS;
    return x;
}

PK_INLINE pk_z_matrix pk_z_scalar_view(pk_layout layout, int64_t rows, int64_t cols, pk_z_scalar_t *data, int64_t ld)
{
    pk_z_matrix x = pk_z_view(layout, rows, cols, (pk_z_t *)(void *)data, ld);
    x.holds_scalars = PK_Z_IS_NARROW;
    return x;
}

/** `count` matrices like x, `stride` apart. */
PK_INLINE pk_z_matrix pk_z_batch(pk_z_matrix x, int64_t stride, int64_t count)
{
    x.batch_stride = stride;
    x.count = count;
    return x;
}

/* --- Questions */

PK_INLINE bool pk_z_is_empty(pk_z_matrix x) { return x.rows == 0 || x.cols == 0 || x.count == 0; }
PK_INLINE bool pk_z_is_single(pk_z_matrix x) { return x.count == 1 && !x.pointers; }

/** If a view is not, its transpose is. */
PK_INLINE bool pk_z_is_col_major(pk_z_matrix x) { return x.row_stride == 1 && x.col_stride >= x.rows; }

/** x if the model is column-major, and else its transpose. */
PK_INLINE pk_z_matrix pk_z_oriented(pk_z_matrix x, pk_z_matrix model)
{
    return pk_z_is_col_major(model) ? x : pk_z_transposed(x);
}

PK_INLINE int64_t pk_z_element_bytes(bool holds_scalars)
{
    return PK_Z_IS_NARROW && holds_scalars ? sizeof(pk_z_scalar_t) : sizeof(pk_z_t);
}

/** Where matrix `index` of a batch starts. */
PK_INLINE pk_z_t *pk_z_data_of(const pk_z_matrix *x, int64_t index)
{
    return x->pointers ? x->pointers[index]
                       : (pk_z_t *)((char *)x->data + index * x->batch_stride * pk_z_element_bytes(x->holds_scalars));
}

/** In a single matrix, or the first of a strided batch. */
PK_INLINE pk_z_t *pk_z_element(const pk_z_matrix *x, int64_t i, int64_t j)
{
    return x->data + i * x->row_stride + j * x->col_stride;
}

/** The rows of column j that are used. */
PK_INLINE pk_span pk_z_rows_in_column(const pk_z_matrix *x, int64_t j)
{
    const pk_span rows = {x->uplo == PK_LOWER ? j + x->unit : 0,
                          x->uplo == PK_UPPER ? pk_min(j + !x->unit, x->rows) : x->rows};
    return rows;
}

/* --- Slices. They need a view without pointers, and all but the diagonal blocks are full. */

/** It may reach outside x, into the matrix that x is a block of. */
PK_INLINE pk_z_matrix pk_z_block(pk_z_matrix x, int64_t row, int64_t col, int64_t rows, int64_t cols)
{
    x.data =
        (pk_z_t *)((char *)x.data + (row * x.row_stride + col * x.col_stride) * pk_z_element_bytes(x.holds_scalars));
    x.rows = rows;
    x.cols = cols;
    return pk_z_part(x, PK_FULL);
}

/** At most so many, from `first` on. */
PK_INLINE pk_z_matrix pk_z_rows(pk_z_matrix x, int64_t first, int64_t most)
{
    return pk_z_block(x, first, 0, pk_min(most, x.rows - first), x.cols);
}

PK_INLINE pk_z_matrix pk_z_cols(pk_z_matrix x, int64_t first, int64_t most)
{
    return pk_z_block(x, 0, first, x.rows, pk_min(most, x.cols - first));
}

PK_INLINE pk_z_matrix pk_z_span_of_cols(pk_z_matrix x, pk_span cols)
{
    return pk_z_cols(x, cols.begin, cols.end - cols.begin);
}

PK_INLINE pk_z_matrix pk_z_diagonal_block(pk_z_matrix x, int64_t first, int64_t most)
{
    const int64_t order = pk_min(most, x.cols - first);
    return pk_z_triangle(pk_z_block(x, first, first, order, order), x.uplo, x.unit ? PK_UNIT : PK_NON_UNIT);
}

PK_INLINE pk_z_matrix pk_z_sub_batch(pk_z_matrix x, int64_t first, int64_t most)
{
    x.data = pk_z_data_of(&x, first);
    x.count = pk_min(most, x.count - first);
    return x;
}

/** One matrix of any batch. */
PK_INLINE pk_z_matrix pk_z_matrix_of_batch(pk_z_matrix x, int64_t index)
{
    x = pk_z_sub_batch(x, index, 1);
    x.pointers = NULL;
    return x;
}

/* --- Copies in the workspace */

/** A leading dimension that suits a GPU's matrix units. */
PK_INLINE int64_t pk_z_padded(int64_t rows) { return rows < 16 ? rows : pk_round_up(rows, 16); }

/** `count` column-major matrices, one after another. */
PK_INLINE pk_z_matrix pk_z_packed(pk_z_t *memory, int64_t rows, int64_t cols, int64_t count)
{
    return pk_z_batch(pk_z_view(PK_COL_MAJOR, rows, cols, memory, rows), rows * cols, count);
}

/** The place for a copy of a single matrix, with its shape, its triangle and its layout. */
PK_INLINE pk_z_matrix pk_z_copy_like(pk_z_matrix x, void *memory, bool holds_scalars)
{
    if (pk_z_is_col_major(x))
        x.col_stride = pk_z_padded(x.rows);
    else
        x.row_stride = pk_z_padded(x.cols);
    x.data = (pk_z_t *)memory;
    x.holds_scalars = PK_Z_IS_NARROW && holds_scalars;
    return x;
}

PK_INLINE int64_t pk_z_elements_of_copy(pk_z_matrix x)
{
    return pk_z_is_col_major(x) ? pk_z_padded(x.rows) * x.cols : pk_z_padded(x.cols) * x.rows;
}

#endif
