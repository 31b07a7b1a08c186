#include "cpu/thread_pools.h"
#include "python/strided.h"

typedef struct {
    const pk_strided *arrays;
    int word;
} copy_job;

PK_INLINE void copy_run(const pk_strided *p, pk_strided_place place, int64_t length, int word)
{
    const int64_t to = p->axis[0].stride[PK_OUTPUT];
    const int64_t from = p->axis[0].stride[PK_FIRST_INPUT];
    if (to == word && from == word)
        memcpy(place.data[PK_OUTPUT], place.data[PK_FIRST_INPUT], length * word);
    else
        for (int64_t i = 0; i < length; i++)
            memcpy(place.data[PK_OUTPUT] + i * to, place.data[PK_FIRST_INPUT] + i * from, word);
}

PK_INLINE void copy_span(const pk_strided *p, pk_span span, int word)
{
    PK_EACH_RUN(p, span, copy_run(p, place, length, word));
}

static void copy_part(const void *argument, int part, int parts)
{
    const copy_job *const job = argument;
    const pk_span span = pk_part_of(job->arrays->size, part, parts);
    if (job->word == 16)
        copy_span(job->arrays, span, 16);
    else if (job->word == 8)
        copy_span(job->arrays, span, 8);
    else if (job->word == 4)
        copy_span(job->arrays, span, 4);
    else if (job->word == 2)
        copy_span(job->arrays, span, 2);
    else
        copy_span(job->arrays, span, 1);
}

pk_status pk_copy_words_cpu(pk_context *ctx, const pk_strided *p, int word)
{
    pk_run_parts(ctx, PK_HAVE_CBLAS, pk_threads_for_bytes(ctx, (double)p->size * word), copy_part,
                 &(copy_job){p, word});
    return PK_SUCCESS;
}
