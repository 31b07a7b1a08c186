/* Ranking a plan's positions by their use, on the CPU. Positions whose counts have the same number of bits are one
 * class, and keep their order. */
#include "cpu/threads.h"
#include "sparse/structure_cpu.h"

enum { CLASSES = 33 }; /* the last has the positions without entries */

/* Measured on Zen 3. Reordering x for each product pays if x is far larger than the second-level cache, and a part that
 * fits there serves most entries. */
enum { CACHED_BYTES = 256 << 10, LEAST_ENTRIES_PER_POSITION = 8, LEAST_CACHED_PERCENT = 40 };

static int class_of(uint32_t uses) { return uses ? __builtin_clz(uses) : CLASSES - 1; }

/* Replaces each count by its rank, and returns how many entries the first `cached` ranks have. */
static int64_t rank_counts(uint32_t *uses, int64_t length, int64_t cached, int64_t *used)
{
    int64_t next[CLASSES + 1] = {0};
    for (int64_t position = 0; position < length; position++)
        next[class_of(uses[position]) + 1]++;
    for (int i = 0; i < CLASSES; i++)
        next[i + 1] += next[i];
    *used = next[CLASSES - 1];
    int64_t cached_uses = 0;
    for (int64_t position = 0; position < length; position++) {
        const int64_t rank = next[class_of(uses[position])]++;
        cached_uses += rank < cached ? uses[position] : 0;
        uses[position] = (uint32_t)rank;
    }
    return cached_uses;
}

pk_status pk_rank_positions_cpu(pk_context *ctx, const pk_sparse *a, pk_ranking *out)
{
    if (a->nnz > INT32_MAX || a->length > a->nnz || a->length * a->value_bytes < 8 * CACHED_BYTES)
        return PK_SUCCESS;
    uint32_t *ranks = NULL;
    PK_TAKE_WORKSPACE({&ranks, a->length, sizeof *ranks});
    memset(ranks, 0, a->length * sizeof *ranks);
    for (int64_t entry = 0; entry < a->nnz; entry++)
        ranks[pk_position(a, entry)]++;
    int64_t used = 0;
    const int64_t cached_uses = rank_counts(ranks, a->length, CACHED_BYTES / a->value_bytes, &used);
    if (cached_uses * 100 < a->nnz * LEAST_CACHED_PERCENT || a->nnz < used * LEAST_ENTRIES_PER_POSITION)
        return PK_SUCCESS;

    PK_TRY(ctx->ops->allocate(ctx, (void **)&out->positions, used * sizeof *out->positions));
    out->count = used;
    for (int64_t position = 0; position < a->length; position++)
        if (ranks[position] < used)
            out->positions[ranks[position]] = (int32_t)position;
    PK_FOR_EACH(entry, a->nnz, pk_threads_for_time(ctx, (double)a->nnz), schedule(static),
                pk_set(a->indices, entry, ranks[pk_position(a, entry)] + a->base));
    return PK_SUCCESS;
}
