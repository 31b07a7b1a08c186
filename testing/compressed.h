/* A sparse input in the back end's memory, and the checks of what is made from it. */
#ifndef PK_TESTING_COMPRESSED_H
#define PK_TESTING_COMPRESSED_H

#include "dense.h"
#include "matrices.h"

typedef struct {
    const host_matrix *matrix; /* its rows are the lines */
    host_matrix own;
    array *offsets, *indices, *values;
    any_csr view;
    int64_t longest;
} compressed;

/** Settles the matrix, its index width, base and flags, and any --damage, which sets what the trial expects. */
void add_compressed(trial *t, compressed *a, bool by_columns);

static inline size_t index_bytes(pk_index_width width) { return width == PK_INDEX_64 ? 8 : 4; }
static inline size_t offset_bytes(pk_index_width width) { return width == PK_INDEX_32 ? 4 : 8; }

static inline int64_t get_integer(const void *integers, size_t bytes, int64_t i)
{
    return bytes == 8 ? ((const int64_t *)integers)[i] : ((const int32_t *)integers)[i];
}

double compressed_bytes(const compressed *a);

/** `x` has the lines as its rows. Its image on the host is used up. */
void check_expansion(trial *t, const compressed *a, const dense *x);

void check_ell(trial *t, const compressed *a, int64_t width, const array *indices, size_t bytes_each, int base,
               const array *values);

#endif
