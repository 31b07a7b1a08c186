#include "cpu/batch.h"

#include "cpu/stream.h"

static void read_indices(const pk_sparse *a, pk_integers indices, int64_t first, int64_t count, int64_t *restrict out)
{
    for (int64_t i = 0; i < count; i++)
        out[i] = pk_unbase(a, pk_get(indices, first + i));
}

/* A line writes its number in whole vectors, and the next one overwrites the excess. */
static void expand_offsets(const pk_sparse *a, pk_batch *restrict batch)
{
    enum { LONG_GAP = 64 }; /* empty lines, which a search passes faster */
    int64_t line = batch->line;
    for (int64_t done = 0; done < batch->count; line++) {
        if (pk_offset(a, pk_min(line + LONG_GAP, a->lines)) <= batch->first + done)
            line = pk_line_of(a, batch->first + done);
        const int64_t end = pk_min(pk_offset(a, line + 1) - batch->first, batch->count);
        do {
            for (int i = 0; i < PK_BATCH_OVERRUN; i++)
                batch->lines[done + i] = line;
            done += PK_BATCH_OVERRUN;
        } while (done < end);
        done = end;
    }
    batch->line = line - 1;
}

static void count_lines(const pk_sparse *a, pk_batch *restrict batch)
{
    for (int64_t i = 0; i < batch->count; i++) {
        batch->lines[i] = batch->line;
        batch->line = batch->line + 1 == a->lines ? 0 : batch->line + 1;
    }
}

void pk_begin_batches(pk_batch *batch, const pk_sparse *a, pk_span entries)
{
    batch->first = entries.begin;
    batch->count = 0;
    batch->end = entries.end;
    batch->line = entries.begin < entries.end ? pk_line_of(a, entries.begin) : 0;
}

bool pk_next_positions(pk_batch *batch, const pk_sparse *a)
{
    batch->first += batch->count;
    batch->count = pk_min(PK_BATCH, batch->end - batch->first);
    if (batch->count == 0)
        return false;
    read_indices(a, a->indices, batch->first, batch->count, batch->positions);
    pk_prefetch(pk_integer_address(a->indices, batch->first + batch->count),
                pk_min(PK_BATCH, batch->end - batch->first - batch->count) * pk_integer_bytes(a->indices));
    return true;
}

bool pk_next_batch(pk_batch *batch, const pk_sparse *a)
{
    if (!pk_next_positions(batch, a))
        return false;
    if (a->format == PK_COMPRESSED)
        expand_offsets(a, batch);
    else if (a->format == PK_COORDINATES)
        read_indices(a, a->line_indices, batch->first, batch->count, batch->lines);
    else
        count_lines(a, batch);
    return true;
}

/* By signs, since not every processor's vectors compare 64-bit numbers. */
static bool are_below(const int64_t *numbers, int64_t count, int64_t limit)
{
    uint64_t signs = 0;
    for (int64_t i = 0; i < count; i++)
        signs |= (uint64_t)numbers[i] | ((uint64_t)limit - 1 - (uint64_t)numbers[i]);
    return signs >> 63 == 0;
}

bool pk_batch_is_valid(const pk_sparse *a, const pk_batch *batch)
{
    return are_below(batch->positions, batch->count, a->length) &&
           (a->format != PK_COORDINATES || are_below(batch->lines, batch->count, a->lines));
}

pk_fault pk_check_batch(const pk_sparse *a, const pk_batch *batch)
{
    pk_fault fault = PK_NO_FAULT;
    if (!pk_batch_is_valid(a, batch))
        for (int64_t entry = batch->first; entry < batch->first + batch->count; entry++)
            fault = pk_least_fault(fault, pk_check_entry(a, entry));
    return fault;
}
