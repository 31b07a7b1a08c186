/* When a product is emulated, and its loops over blocks. */
//% set needs_residues = true
#include "blas/emulation/zemulation.cuh"
#include "gpu/tracks.cuh"

using namespace pk_gpu;

namespace {

constexpr int64_t TILE = pk_z_tile_mask::ORDER;
constexpr int64_t ALL_PLANES = PLANES + 1;
constexpr int64_t SHALLOWEST = 32; /* below it, the bound leaves no room beside the last rounding */
constexpr int64_t LARGEST = 16384; /* a larger C is cut up first, which bounds the arrays of lines and tiles */

/* --- Blocks */

constexpr int64_t MULTIPLE = TILE > modular::GROUP ? TILE : modular::GROUP; /* of a block's rows and columns */

struct blocking {
    int64_t rows, cols, depth;

    int64_t bytes(const pk_context *ctx) const
    {
        const int64_t for_sum = PLANES + (1 + modular::scratch_for(ctx, PLANES)) * (int64_t)sizeof(int32_t);
        return ALL_PLANES * (rows + cols) * depth + rows * cols * for_sum;
    }
};

constexpr blocking LEAST = {MULTIPLE, MULTIPLE, modular::SLICE};

constexpr int64_t WIDE_ENOUGH = 2048, AREA_ENOUGH = 16 << 20, TRIANGLE_WIDTH = 512; /* measured on an H200 */

int64_t halved(int64_t size, int64_t multiple) { return pk_round_up(pk_divide_up(size, 2), multiple); }

/* A's block is in the outer loop, so B's residues are taken again for each, unless B is one block. */
blocking choose_blocking(const pk_context *ctx, const pk_zgemm_problem &p, int64_t bytes)
{
    /* Of a triangle, half of each block on the diagonal is wasted. */
    const int64_t widest = p.c.uplo == PK_FULL ? p.n : pk_max(p.n / 8, TRIANGLE_WIDTH);
    blocking b = {pk_round_up(p.m, MULTIPLE), pk_round_up(p.n, MULTIPLE), pk_round_up(p.k, modular::SLICE)};
    while (b.depth > modular::DEEPEST)
        b.depth = halved(b.depth, modular::SLICE);
    while (b.cols > widest + MULTIPLE || (b.rows * b.cols > AREA_ENOUGH && b.cols > WIDE_ENOUGH))
        b.cols = halved(b.cols, MULTIPLE);
    while (b.bytes(ctx) > pk_max(bytes, LEAST.bytes(ctx))) {
        if (b.depth > 16 * pk_max(b.rows, b.cols) || pk_max(b.rows, b.cols) == MULTIPLE)
            b.depth = halved(b.depth, modular::SLICE);
        else if (b.cols > WIDE_ENOUGH || (2 * b.cols > b.rows && b.cols > MULTIPLE))
            b.cols = halved(b.cols, MULTIPLE);
        else
            b.rows = halved(b.rows, MULTIPLE);
    }
    return b;
}

pk_span block_at(int64_t first, int64_t most, int64_t size) { return {first, pk_min(first + most, size)}; }

/* A, or the transpose of B, with the residues of one block. */
struct factor {
    pk_z_matrix x;
    pk_z_line *lines = nullptr;
    modular::factor residues = {};
    int64_t first_line = -1, first_step = -1; /* of that block */

    pk_status hold(pk_context *ctx, pk_span wanted, pk_span steps)
    {
        if (wanted.begin == first_line && steps.begin == first_step)
            return PK_SUCCESS;
        first_line = wanted.begin;
        first_step = steps.begin;
        const pk_z_matrix block = pk_z_span_of_cols(pk_z_rows(x, first_line, wanted.end - first_line), steps);
        return pk_z_take_residues(ctx, block, lines + first_line, residues);
    }

    modular::factor from(int64_t line) const
    {
        modular::factor rest = residues;
        rest.data += (line - first_line) * residues.line_stride;
        return rest;
    }
};

/* `rows` are those of A's block. C's block may have fewer, if C is a triangle. */
pk_status multiply_block(pk_context *ctx, factor &a, factor &b, pk_span rows, int64_t depth, pk_z_emulated_block block)
{
    modular::problem integers = {};
    integers.m = block.i.end - block.i.begin;
    integers.n = block.j.end - block.j.begin;
    block.sums.ld = pk_round_up(integers.m, modular::GROUP);
    block.sums.plane_stride = block.sums.ld * pk_round_up(integers.n, modular::GROUP);
    integers.c = block.sums;
    for (const residue_system::plane &plane : RESIDUE_SYSTEM.planes)
        integers.moduli[integers.planes++] = plane.modulus;

    for (int64_t first = 0; first < block.whole.k && block.sums.whole; first += depth) {
        const pk_span steps = block_at(first, depth, block.whole.k);
        PK_TRY(a.hold(ctx, rows, steps));
        PK_TRY(b.hold(ctx, block.j, steps));
        integers.k = steps.end - first;
        integers.a = a.from(block.i.begin);
        integers.b = b.from(block.j.begin);
        integers.adds = first > 0;
        if (const pk_status status = modular::multiply(ctx, integers); status == blas::DECLINED)
            block.sums.whole = nullptr;
        else
            PK_TRY(status);
    }
    PK_TRY(pk_z_guard(ctx, block));
    return pk_z_reconstruct(ctx, block);
}

pk_status multiply_blocks(pk_context *ctx, factor a, factor b, pk_z_emulated_block block)
{
    const pk_zgemm_problem &p = block.whole;
    const blocking size = choose_blocking(ctx, p, spare_workspace(ctx, choose_blocking(ctx, p, INT64_MAX).bytes(ctx)));
    const int64_t area = size.rows * size.cols;
    a.residues = modular::layout_of(ctx, size.rows, size.depth);
    b.residues = modular::layout_of(ctx, size.cols, size.depth);
    PK_TAKE_WORKSPACE({&a.residues.data, ALL_PLANES * a.residues.plane_stride, sizeof(int8_t)},
                      {&b.residues.data, ALL_PLANES * b.residues.plane_stride, sizeof(int8_t)},
                      {&block.sums.residues, PLANES * area, sizeof(int8_t)}, {&block.sums.whole, area, sizeof(int32_t)},
                      {&block.sums.scratch, modular::scratch_for(ctx, PLANES) * area, sizeof(int32_t)});
    for (int64_t row = 0; row < p.m; row += size.rows) {
        const pk_span rows = block_at(row, size.rows, p.m);
        for (int64_t col = 0; col < p.n; col += size.cols) {
            block.j = block_at(col, size.cols, p.n);
            block.i = {pk_max(rows.begin, pk_z_rows_in_column(&p.c, block.j.begin).begin),
                       pk_min(rows.end, pk_z_rows_in_column(&p.c, block.j.end - 1).end)};
            if (block.i.begin < block.i.end)
                PK_TRY(multiply_block(ctx, a, b, rows, size.depth, block));
        }
    }
    return PK_SUCCESS;
}

/* --- The whole product */

pk_status multiply(pk_context *ctx, const pk_zgemm_problem &p)
{
    factor a = {p.a};
    factor b = {pk_z_transposed(p.b)};
    pk_z_line_sums *scratch = nullptr;
    pk_z_tile_mask falls_back = {nullptr, pk_divide_up(p.m, TILE)};
    PK_TAKE_WORKSPACE({&a.lines, p.m, sizeof *a.lines}, {&b.lines, p.n, sizeof *b.lines},
                      {&scratch, pk_z_line_sums_count(pk_max(p.m, p.n)), sizeof *scratch},
                      {&falls_back.flags, falls_back.row_tiles * pk_divide_up(p.n, TILE), sizeof *falls_back.flags});
    PK_TRY(pk_z_scale_rows(ctx, a.x, scratch, a.lines));
    PK_TRY(pk_z_scale_rows(ctx, b.x, scratch, b.lines));
    PK_TRY(multiply_blocks(ctx, a, b, {p, a.lines, b.lines, falls_back, {}, {}, {}}));
    return pk_z_gemm_in_tiles(ctx, p, falls_back);
}

pk_status multiply_in_pieces(pk_context *ctx, const pk_zgemm_problem &p)
{
    for (int64_t col = 0; col < p.n; col += LARGEST) {
        for (int64_t row = 0; row < p.m; row += LARGEST) {
            const pk_z_matrix a = pk_z_rows(p.a, row, LARGEST);
            const pk_z_matrix b = pk_z_cols(p.b, col, LARGEST);
            const pk_z_matrix c = pk_z_part(pk_z_block(p.c, row, col, a.rows, b.cols), row == col ? p.c.uplo : PK_FULL);
            if (!pk_z_is_implied(&p.c, row, col))
                PK_TRY(multiply(ctx, {c.rows, c.cols, p.k, 1, p.alpha, p.beta, a, b, c}));
        }
    }
    return PK_SUCCESS;
}

bool is_allowed(const pk_context *ctx, int64_t k)
{
    return k >= SHALLOWEST && ctx->emulation >= (PK_Z_IS_BUILTIN ? PK_EMULATE_ALL_TYPES : PK_EMULATE_WIDE_TYPES) &&
           modular::is_available(ctx);
}

/* Measured on an H100 and an H200. */
constexpr double LAUNCHES = 45e-6, BYTES_A_SECOND = 2.3e12, INTEGER_RATE = 1.55e15;
constexpr double INTEGER_TILE = 256, INTEGER_WAVE = 66; /* a cluster's order, and the clusters at once */

/* It compares estimates of both times. */
bool is_faster(const pk_context *ctx, double m, double n, double k, double count)
{
    const double tiles = fmax(ceil(m / INTEGER_TILE) * ceil(n / INTEGER_TILE) * ALL_PLANES, INTEGER_WAVE);
    const double bytes = (m + n) * k * (2 * sizeof(pk_z_t) + 1.5 * ALL_PLANES) + m * n * 4 * ALL_PLANES;
    const double emulated =
        LAUNCHES + bytes / BYTES_A_SECOND + 2 * tiles * INTEGER_TILE * INTEGER_TILE * k / INTEGER_RATE;

    constexpr double NATIVE_RATE = PK_Z_IS_BUILTIN ? 57e12 : 9e12 / (TERMS * TERMS);
    constexpr double FULL_GPU = PK_Z_IS_BUILTIN ? 1 : 256 * 512; /* a smaller C takes the native kernel as long */
    constexpr double SKINNY_COST = PK_Z_IS_BUILTIN ? 1 : 1.5;    /* unless it is the skinny kernel, which splits k */
    const bool is_skinny = pk_z_is_skinny(ctx, (int64_t)m, (int64_t)n, (int64_t)k, (int64_t)count);
    const double elements = is_skinny ? SKINNY_COST * m * n : fmax(m * n, FULL_GPU / count);
    const double native = 2 * PARTS * PARTS * elements * k / NATIVE_RATE;

    constexpr double THROUGH_THE_VENDOR = 1.4;
    constexpr double LEAST_GAIN = PK_Z_IS_BUILTIN ? 1 : 1.3; /* for the risk of falling back */
    return emulated * LEAST_GAIN * (modular::has_hopper_kernel(ctx) ? 1 : THROUGH_THE_VENDOR) < native;
}

} // namespace

bool pk_gpu::pk_z_emulates(const pk_context *ctx, int64_t m, int64_t n, int64_t k, int64_t count)
{
    return is_allowed(ctx, k) &&
           (ctx->emulation == PK_EMULATE_ALWAYS || is_faster(ctx, (double)m, (double)n, (double)k, (double)count));
}

pk_need pk_gpu::pk_z_emulation_need(const pk_context *ctx, int64_t size)
{
    if (!is_allowed(ctx, size))
        return PK_NO_NEED;
    const int64_t lines = pk_min(size, LARGEST);
    const int64_t tiles = pk_divide_up(lines, TILE);
    pk_need need = pk_need_above(LEAST.bytes(ctx), {0, !modular::has_hopper_kernel(ctx)});
    need = pk_need_above(lines * (int64_t)sizeof(pk_z_line), pk_need_above(lines * (int64_t)sizeof(pk_z_line), need));
    return pk_need_above(pk_z_line_sums_count(lines) * (int64_t)sizeof(pk_z_line_sums),
                         pk_need_above(tiles * tiles, need));
}

pk_status pk_gpu::pk_z_gemm_emulated(pk_context *ctx, const pk_zgemm_problem &p)
{
    PK_TRY(pk_reserve(ctx, pk_z_emulation_need(ctx, pk_max(p.k, pk_max(p.m, p.n)))));
    for (int64_t index = 0; index < p.count; index++)
        PK_TRY(multiply_in_pieces(ctx, pk_z_product_of_batch(&p, index)));
    return PK_SUCCESS;
}
