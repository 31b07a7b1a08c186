/* A blocked factorisation for a team of threads. A task applies one panel to one block of columns, and factors that
 * block if it is then ready. Each block takes its panels in order, so the bits do not depend on the timing. A thread
 * waits only for tasks that are running, so the team may be OpenMP's or the BLAS's, of any size. */
#include "cpu/thread_pools.h"
#include "runtime/panels.h"

#include <sched.h>
#include <stdatomic.h>

/* Twice the panels that a block has received, plus 1 while a thread has it. */
typedef _Atomic int64_t progress;
_Static_assert(sizeof(progress) == PK_PROGRESS_BYTES, "pk_panels_need counts them");

typedef struct {
    const pk_context *ctx;
    const pk_panel_loop *loop;
    int64_t panels, blocks;
    int64_t outer_width; /* of a block beyond the panels: a multiple of theirs */
    char *workspace;
    progress *of_block;
    _Atomic int64_t factored, unfinished, revisited;
    _Atomic bool failed;
} team;

/* The panels, and then the columns beyond them. */
static pk_span columns_of(const team *t, int64_t block)
{
    const int64_t first = t->loop->steps + (block - t->panels) * t->outer_width;
    return block < t->panels ? pk_panel_at(t->loop, block * t->loop->width)
                             : (pk_span){first, pk_min(first + t->outer_width, t->loop->cols)};
}

/* The next panel comes first, since all wait for it; then the block that is furthest behind. Returns -1 for none. */
static int64_t claim_block(team *t)
{
    const int64_t factored = t->factored;
    int64_t best = -1;
    int64_t least = 2 * factored;
    for (int64_t block = factored; block < t->blocks && best != factored; block++) {
        const int64_t state = t->of_block[block];
        if (state % 2 == 0 && state < least) {
            best = block;
            least = state;
        }
    }
    return best >= 0 && atomic_compare_exchange_strong(&t->of_block[best], &least, least + 1) ? best : -1;
}

static void factor_block(team *t, pk_context *own, int64_t block)
{
    if (t->loop->factor(own, t->loop->job, columns_of(t, block)) != PK_SUCCESS)
        t->failed = true;
    t->factored++;
}

static void advance_block(team *t, pk_context *own, int64_t block)
{
    const int64_t panel = t->of_block[block] / 2;
    const pk_span cols = columns_of(t, block);
    for (int64_t first = cols.begin; first < cols.end; first += t->loop->width) {
        const pk_span some = {first, pk_min(first + t->loop->width, cols.end)};
        if (t->loop->update(own, t->loop->job, columns_of(t, panel), some) != PK_SUCCESS)
            t->failed = true;
    }
    if (panel + 1 == block && block < t->panels)
        factor_block(t, own, block);
    if (panel + 1 == pk_min(block, t->panels))
        t->unfinished--;
    else
        t->of_block[block]++;
}

static void work(const void *job, int part, int parts)
{
    team *const t = (team *)job;
    const pk_panel_loop *const loop = t->loop;
    pk_context own = pk_thread_context(t->ctx, t->workspace + part * loop->each.bytes, loop->each.bytes);
    own.vendor = own.vendor && pk_team_can_call_blas(parts);
    if (atomic_exchange(&t->of_block[0], 1) == 0)
        factor_block(t, &own, 0);
    while (t->unfinished > 0) {
        const int64_t block = claim_block(t);
        if (block >= 0)
            advance_block(t, &own, block);
        else
            sched_yield();
    }
    for (int64_t block = 0; loop->updates_left && (block = t->revisited++) < t->panels - 1;) {
        const pk_span cols = columns_of(t, block);
        if (loop->update(&own, loop->job, (pk_span){cols.end, loop->steps}, cols) != PK_SUCCESS)
            t->failed = true;
    }
}

pk_status pk_look_ahead_cpu(pk_context *ctx, const pk_panel_loop *loop)
{
    const int threads = pk_most_threads(ctx);
    team t = {.ctx = ctx, .loop = loop, .panels = pk_divide_up(loop->steps, loop->width)};
    /* Each claim looks at every block, so a wide matrix must not have more and more of them. */
    const int64_t outer_blocks = 8 * (int64_t)threads;
    t.outer_width = pk_round_up(pk_divide_up(pk_max(loop->cols - loop->steps, 1), outer_blocks), loop->width);
    t.blocks = t.panels + pk_divide_up(loop->cols - loop->steps, t.outer_width);
    t.unfinished = t.blocks - 1;
    PK_TAKE_WORKSPACE({&t.workspace, threads, loop->each.bytes}, {&t.of_block, t.blocks, sizeof *t.of_block});
    for (int64_t block = 0; block < t.blocks; block++)
        t.of_block[block] = 0;
    pk_run_team(ctx, loop->has_blas, PK_DEPENDENT_PARTS, threads, work, &t);
    PK_REQUIRE(!t.failed, PK_DEVICE_ERROR, PK_THREAD_NEED_MESSAGE);
    return PK_SUCCESS;
}
