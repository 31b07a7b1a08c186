/* Entries in any order, gathered on the host and assembled into canonical CSR, for any element type. */
#ifndef PK_SRC_IO_TRIPLETS_H
#define PK_SRC_IO_TRIPLETS_H

#include "context.h"

#include <polykern/wide.h>

/** What code outside the templates needs to know of a type. */
typedef struct {
    const char *prefix;
    size_t bytes;
    bool is_complex;
    double epsilon;
    bool (*convert)(void *element, pk_wide value); /* false if a finite value overflows */
    bool (*add)(void *sum, const void *element);   /* likewise */
} pk_element_type;

typedef struct {
    const pk_element_type *type;
    int64_t rows, cols;
    int64_t count, capacity;
    struct pk_coordinates {
        int64_t row, col; /* from zero */
    } * where;
    char *values;
} pk_triplets;

/** A CSR matrix of any type. */
typedef struct {
    int64_t rows, cols, nnz;
    pk_index_width index;
    int base;
    void *row_ptr, *col_ind, *values;
} pk_any_csr;

/** Adds an entry, and returns where its value goes; NULL if memory has run out. */
void *pk_triplets_append(pk_triplets *list, int64_t row, int64_t col);

void pk_triplets_free(pk_triplets *list);

/** Sorts, adds duplicates in their given order, and allocates the result in the back end's memory, with out's base and
 *  at least its index width. A failure leaves nothing allocated. */
pk_status pk_triplets_to_csr(pk_context *ctx, const pk_triplets *list, pk_any_csr *out);

pk_status pk_any_csr_free(pk_context *ctx, const pk_any_csr *a);

#endif
