#include "tile/context.h"

enum { LEAST_STEPS = 2 }; /* so that a panel is factored during the update before it */

static pk_tile_step *step_at(pk_tile_steps *steps, int64_t number) { return &steps->ring[number % PK_TILE_MOST_STEPS]; }

void pk_tile_release(void *step)
{
    pk_tile_step *const held = step;
    pk_tile_context *const ctx = held->ctx;
    pthread_mutex_lock(&ctx->lock);
    if (--held->pending == 0)
        pthread_cond_signal(&ctx->steps.progressed);
    pthread_mutex_unlock(&ctx->lock);
}

static bool has_room(pk_tile_steps *steps, bool needs_all)
{
    while (steps->oldest < steps->current && step_at(steps, steps->oldest)->pending == 0)
        steps->oldest++;
    pk_tile_step unfinished = {0};
    for (int64_t number = steps->oldest; number < steps->current; number++) {
        const pk_tile_step *const step = step_at(steps, number);
        if (step->pending > 0) {
            unfinished.pending++;
            unfinished.tasks += step->tasks;
            unfinished.bytes += step->bytes;
        }
    }
    if (needs_all || steps->current - steps->oldest >= PK_TILE_MOST_STEPS)
        return unfinished.pending == 0;
    return unfinished.pending < LEAST_STEPS ||
           (unfinished.tasks <= steps->most_tasks && unfinished.bytes <= steps->most_bytes);
}

/* A step waits for room as late as it can, so that the ranks agree on the next call while the workers are busy. */
static pk_tile_step *open_step(pk_tile_context *ctx)
{
    pk_tile_steps *const steps = &ctx->steps;
    pk_tile_step *const step = step_at(steps, steps->current);
    if (!steps->is_open) {
        while (!has_room(steps, false))
            pthread_cond_wait(&steps->progressed, &ctx->lock);
        *step = (pk_tile_step){.ctx = ctx};
        steps->is_open = true;
    }
    return step;
}

pk_tile_step *pk_tile_hold(pk_tile_context *ctx, int64_t tasks, int64_t bytes)
{
    pthread_mutex_lock(&ctx->lock);
    pk_tile_step *const step = open_step(ctx);
    step->pending++;
    step->tasks += tasks;
    step->bytes += bytes;
    pthread_mutex_unlock(&ctx->lock);
    return step;
}

void pk_tile_next_step(pk_tile_context *ctx)
{
    pthread_mutex_lock(&ctx->lock);
    open_step(ctx);
    ctx->steps.current++;
    ctx->steps.is_open = false;
    pthread_mutex_unlock(&ctx->lock);
}

void pk_tile_drain(pk_tile_context *ctx)
{
    pthread_mutex_lock(&ctx->lock);
    while (!has_room(&ctx->steps, true))
        pthread_cond_wait(&ctx->steps.progressed, &ctx->lock);
    pthread_mutex_unlock(&ctx->lock);
}
