/* Threads take pieces of columns in turn, which shares out a triangle evenly. */
#include "blas/convert/zcast.h"
#include "cpu/isa.h"
#include "cpu/threads.h"

enum { PIECE = 16384 };

//% call each(avx2=instruction_sets_to_avx2)
PK_TARGET_AVX2 static void cast_avx2(const pk_zcast_problem *problem, int thread, int threads)
{
    const pk_zcast_problem p = *problem;
    const int64_t row_tiles = pk_divide_up(p.elements.rows, PIECE);
    for (int64_t piece = thread; piece < row_tiles * p.elements.cols * p.elements.count && PK_Z_IS_NARROW;
         piece += threads) {
        const int64_t item = piece / row_tiles / p.elements.cols;
        const int64_t j = piece / row_tiles % p.elements.cols;
        const int64_t begin = pk_max(piece % row_tiles * PIECE, pk_z_rows_in_column(&p.elements, j).begin);
        const int64_t end = pk_min((piece % row_tiles + 1) * PIECE, pk_z_rows_in_column(&p.elements, j).end);
        pk_z_t *const elements = pk_z_data_of(&p.elements, item) + j * p.elements.col_stride;
        pk_z_scalar_t *const scalars =
            (pk_z_scalar_t *)(void *)pk_z_data_of(&p.scalars, item) + j * p.scalars.col_stride;
        if (p.widens)
            for (int64_t i = begin; i < end; i++)
                scalars[i] = pk_z_widen(elements[i]);
        else
            for (int64_t i = begin; i < end; i++)
                elements[i] = pk_z_narrowed(&p, i == j, scalars[i], elements + i);
    }
}

//% endcall
static __typeof__(cast_avx2) *const cast_for[] = {
    //% call each(avx2=instruction_sets_to_avx2)
    [PK_ISA_AVX2] = cast_avx2,
    //% endcall
};

pk_status pk_zcast_cpu(pk_context *ctx, const pk_zcast_problem *p)
{
    const int threads = pk_threads_for_bytes(
        ctx, (double)p->elements.rows * (double)(p->elements.cols * p->elements.count) * sizeof(pk_z_scalar_t));
    /* NOLINTBEGIN(clang-analyzer-core.CallAndMessage): the generator fills the rest of the table */
    PK_EACH_PART(ctx, threads, cast_for[pk_min(ctx->isa, PK_ISA_AVX2)](p, part, threads));
    /* NOLINTEND(clang-analyzer-core.CallAndMessage) */
    return PK_SUCCESS;
}
