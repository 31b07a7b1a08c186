#include "tile/operands.h"

#include "tile/fence.h"
#include "tile/overlap.h"
#include "tile/ranks.h"
#include "tile/workers.h"

#include <starpu.h>
#include <stdlib.h>

/* Copies of tiles may take this part of a rank's share of the operands, or a fixed amount if that is more. */
enum { SHARE_DIVISOR = 8, LEAST_BUDGET = 16 << 20 };

/* StarPU-MPI's thread spins while any message is awaited, so among ranks it pays to ask for tiles late: on two cores,
 * gemm took a fifth longer with the larger limit. */
enum { MOST_TASKS = 20000, TASKS_PER_WORKER = 16 };

pk_status pk_tile_begin(pk_tile_context *ctx, const char *names, pk_tile_grid *const matrices[])
{
    const int last = (int)strlen(names) - 1;
    double share = 0;
    for (int at = 0; at <= last; at++) {
        const pk_tile_grid *const x = matrices[at];
        PK_TRY(pk_tile_check_matrix(ctx, (char[]){names[at], 0}, x));
        PK_REQUIRE(x->tile == matrices[0]->tile, PK_INVALID_SIZE,
                   "%c has tiles of %" PRId64 ", but %c has tiles of %" PRId64, names[at], x->tile, names[0],
                   matrices[0]->tile);
        PK_REQUIRE(at == last || x != matrices[last], PK_INVALID_VALUE, "%c is the same matrix as the output, %c",
                   names[at], names[last]);
        pk_tile_await_aliases(ctx, x);
        share += x->is_hollow ? 0 : (double)x->row_axis.held * (double)x->col_axis.held * (double)x->element_bytes;
    }
    for (int at = 0; at <= last; at++)
        matrices[at]->is_in_use = true;
    ctx->steps.most_tasks = ctx->ranks > 1 ? TASKS_PER_WORKER * starpu_worker_get_count() : MOST_TASKS;
    ctx->steps.most_bytes = pk_max(LEAST_BUDGET, (int64_t)(share / SHARE_DIVISOR));
    return PK_SUCCESS;
}

int pk_tile_priority(const pk_tile_context *ctx, pk_tile_slack slack)
{
    enum { SLACK_PER_STEP = 4 };
    const int64_t delay = SLACK_PER_STEP * (ctx->steps.current - ctx->steps.first) + slack;
    const int64_t highest = pk_min(starpu_sched_get_max_priority(), INT32_MAX / 2);
    const int lowest = starpu_sched_get_min_priority();
    const int priority = (int)pk_max(highest - delay, lowest);
    return priority != 0 ? priority : lowest < 0 ? -1 : 1; /* fence.h says why */
}

static void note_travel(pk_tile x, pk_tile_slot *slot)
{
    if (!slot->has_travelled) {
        slot->has_travelled = true;
        slot->next = x.of->travelled;
        x.of->travelled = slot;
    }
}

typedef struct {
    pk_tile tile;
    starpu_data_handle_t from, to;
} packing;

static void pack_now(void *job)
{
    packing *const p = job;
    pk_tile_copy(p->tile, pk_tile_place_of(p->tile),
                 (pk_tile_place){starpu_data_handle_to_pointer(p->to, STARPU_MAIN_RAM), pk_tile_rows(p->tile)});
    starpu_data_release(p->from);
    starpu_data_release(p->to);
    free(p);
}

/* MPI moves a strided tile in small pieces, each of which waits for both ranks to poll. So the thread that finishes
 * the tile packs it. NULL if there is no need, or no memory. */
static starpu_data_handle_t pack(pk_tile x)
{
    packing *const p = x.of->ld > pk_tile_rows(x) && pk_tile_cols(x) > 1 ? malloc(sizeof *p) : NULL;
    if (!p)
        return NULL;
    starpu_data_handle_t packed = pk_tile_register(x, (pk_tile_place){0});
    *p = (packing){x, pk_tile_slot_of(x)->handle, packed};
    starpu_data_acquire(packed, STARPU_W);
    pk_tile_fence(packed);
    starpu_data_acquire_cb(p->from, STARPU_R, pack_now, p);
    return packed;
}

static int64_t bytes_of(pk_tile x) { return pk_tile_rows(x) * pk_tile_cols(x) * (int64_t)x.of->element_bytes; }

static void send_once(pk_tile_context *ctx, pk_tile_slack slack, pk_tile x, int to)
{
    pk_tile_slot *const slot = pk_tile_slot_of(x);
    const uint64_t bit = UINT64_C(1) << to % 64;
    if (slot->sent_to[to / 64] & bit)
        return;
    slot->sent_to[to / 64] |= bit;
    const bool is_new = !slot->has_travelled && (slot->packed = pack(x));
    note_travel(x, slot);
    pk_tile_send(ctx, slot->packed ? slot->packed : slot->handle, to, pk_tile_priority(ctx, slack),
                 is_new ? bytes_of(x) : 0);
}

static void receive_once(pk_tile_context *ctx, pk_tile x, int from)
{
    pk_tile_slot *const slot = pk_tile_slot_of(x);
    if (slot->handle)
        return;
    slot->handle = pk_tile_register(x, (pk_tile_place){0});
    note_travel(x, slot);
    pk_tile_receive(ctx, slot->handle, from, bytes_of(x));
}

bool pk_tile_gather_operands(pk_tile_context *ctx, pk_tile_slack slack, const pk_tile tiles[], int count)
{
    ctx->tasks_seen++;
    ctx->has_submitted = true;
    pk_tile_wake(ctx);
    const int runner = pk_tile_owner(tiles[count - 1]);
    for (const pk_tile *x = tiles; x < tiles + count - 1; x++) {
        const int owner = pk_tile_owner(*x);
        if (owner != runner && owner == ctx->rank)
            send_once(ctx, slack, *x, runner);
        else if (owner != runner && runner == ctx->rank)
            receive_once(ctx, *x, owner);
    }
    return runner == ctx->rank;
}

void pk_tile_retire(pk_tile_context *ctx, pk_tile x)
{
    if (pk_tile_owner(x) == ctx->rank && pk_tile_has_copies() && !x.of->holds_scalars)
        starpu_data_wont_use(pk_tile_slot_of(x)->handle);
}

void pk_tile_allocate_copy(pk_tile_context *ctx, pk_tile x)
{
    if (pk_tile_owner(x) == ctx->rank)
        pk_tile_slot_of(x)->handle = pk_tile_register(x, (pk_tile_place){0});
}

bool pk_tile_drop_after_step(pk_tile x)
{
    pk_tile_slot *const slot = pk_tile_slot_of(x);
    const bool is_new = !slot->is_temporary;
    slot->is_temporary = true;
    note_travel(x, slot);
    return is_new;
}

static void drop(pk_tile_handle *handle)
{
    if (*handle)
        pk_tile_discard(*handle);
    *handle = NULL;
}

static void drop_temporaries(pk_tile_grid *a)
{
    for (pk_tile_slot *slot = a->travelled; slot; slot = slot->next) {
        drop(&slot->packed);
        if (slot->is_temporary || !slot->sent_to)
            drop(&slot->handle);
        if (slot->sent_to)
            memset(slot->sent_to, 0, a->words_per_tile * sizeof *slot->sent_to);
        slot->has_travelled = slot->is_temporary = false;
    }
    a->travelled = NULL;
}

void pk_tile_end_step(pk_tile_context *ctx)
{
    for (pk_tile_grid *a = ctx->matrices; a; a = a->next) {
        drop_temporaries(a);
        for (int which = 0; a->copies && which < PK_TILE_COPIES; which++)
            drop_temporaries(&a->copies[which]);
    }
    pk_tile_next_step(ctx);
}
