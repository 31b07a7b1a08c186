/* The implicit QL iteration with Wilkinson's shifts, by one team. Its leader makes several sweeps on the tridiagonal
 * matrix, and notes their rotations. The team then takes Q through all of them in one pass, by tiles that slant so that
 * each sweep stays a step behind the one before. */
//% set serves_narrow_types = false
#include "microkernels/zteam.h"

#include "lapack/heev/zheev.h"
#include "lapack/heev/zreals.h"

enum {
    FUSED = !PK_Z_IS_BUILTIN                         ? 2
            : PK_Z_WORKS_ALONE || sizeof(pk_z_t) > 8 ? 4
                                                     : PK_Z_MOST_FUSED_SWEEPS,
    SWEEPS_PER_VALUE = 30,
};

typedef struct {
    pk_z_real_t c, s;
} givens;

typedef struct {
    int n;
    pk_z_real_t *d, *e; /* e[i] joins d[i] and d[i + 1] */
    givens *rotations;  /* for each place, from -2 FUSED on, those of all sweeps */
    int first;          /* the values before it are final */
    int sweeps_left;
} iteration;

PK_INLINE givens *rotation_at(const iteration *it, int i, int sweep)
{
    return it->rotations + (i + 2 * FUSED) * FUSED + sweep;
}

PK_INLINE pk_z_size size_of(pk_z_real_t x) { return pk_z_magnitude(pk_z_of_real(x)); }

/* Far below the rounding errors of the scaled matrix, but its square is safe. */
PK_INLINE pk_z_size negligible(void) { return (pk_z_size)(PK_Z_EPSILON * (1 << (PK_Z_SCALED_EXPONENT - 4))); }

PK_INLINE bool is_split(const iteration *it, int i)
{
    return size_of(it->e[i]) <=
           (pk_z_size)(PK_Z_EPSILON / 4) * (size_of(it->d[i]) + size_of(it->d[i + 1])) + negligible();
}

PK_INLINE pk_z_t inverse_root(pk_z_t x)
{
    //% if type.builtin
#ifdef PK_GPU_SOURCE
    if (PK_Z_IS_BUILTIN && sizeof(pk_z_real_t) == sizeof(double)) /* each rotation waits for it */
        return pk_z_of_real((pk_z_real_t)rsqrt((double)pk_z_re(x)));
#endif
    //% endif
    return pk_z_inverse_of_real(pk_z_root(x));
}

/* The eigenvalue of the leading 2 x 2 block that is nearer to its corner. */
PK_INLINE pk_z_t shift_of(const iteration *it)
{
    const pk_z_t corner = pk_z_of_real(it->d[it->first]);
    const pk_z_t e = pk_z_of_real(it->e[it->first]);
    const pk_z_t twice = pk_z_add(e, e);
    const pk_z_t gap = pk_z_sub(pk_z_of_real(it->d[it->first + 1]), corner);
    const pk_z_t radius = pk_z_root(pk_z_add(pk_z_real_mul(gap, gap), pk_z_real_mul(twice, twice)));
    const pk_z_t inverse = pk_z_inverse_of_real(pk_z_add(gap, pk_z_with_sign_of(gap, radius)));
    return pk_z_sub(corner, pk_z_real_mul(pk_z_real_mul(twice, inverse), e));
}

/* Chases the bulge from `last` up to the first value that is not final. */
PK_TEAM_INLINE void sweep(const iteration *it, int last, int index, bool notes_rotations)
{
    pk_z_t below = pk_z_of_real(it->d[last]);
    pk_z_t g = pk_z_sub(below, shift_of(it));
    pk_z_t c = pk_z_one();
    pk_z_t s = pk_z_one();
    pk_z_t e = pk_z_of_real(it->e[last - 1]);
    for (int i = last - 1; i >= it->first; i--) {
        const pk_z_t d = pk_z_of_real(it->d[i]);
        const pk_z_t bulge = pk_z_real_mul(s, e);
        const pk_z_t b = pk_z_real_mul(c, e);
        e = pk_z_of_real(it->e[i > 0 ? i - 1 : 0]);
        const pk_z_t squares = pk_z_add(pk_z_real_mul(bulge, bulge), pk_z_real_mul(g, g));
        const bool is_lost = pk_z_magnitude(squares) < negligible() * negligible() / 256;
        const pk_z_t inverse = inverse_root(squares);
        it->e[i + 1] = pk_z_re(is_lost ? g : pk_z_real_mul(squares, inverse));
        s = is_lost ? pk_z_zero() : pk_z_real_mul(bulge, inverse);
        c = is_lost ? pk_z_one() : pk_z_real_mul(g, inverse);
        const pk_z_t r = pk_z_add(pk_z_real_mul(pk_z_sub(d, below), s), pk_z_real_mul(pk_z_add(b, b), c));
        const pk_z_t moved = pk_z_real_mul(s, r);
        it->d[i + 1] = pk_z_re(pk_z_add(below, moved));
        below = pk_z_sub(d, moved);
        g = pk_z_sub(pk_z_real_mul(c, r), b);
        const givens rotation = {pk_z_re(c), pk_z_re(s)};
        if (notes_rotations)
            *rotation_at(it, i, index) = rotation;
    }
    it->d[it->first] = pk_z_re(below);
    it->e[it->first] = pk_z_re(g);
    it->e[last] = pk_z_re(pk_z_zero());
}

/* Returns the places of their rotations, which are none at the end. */
PK_TEAM_INLINE pk_span make_sweeps(iteration *it, bool notes_rotations)
{
    pk_span places = {it->n, 0};
    for (int index = 0; index < FUSED && it->first + 1 < it->n && it->sweeps_left > 0;) {
        if (is_split(it, it->first)) {
            it->first++;
            continue;
        }
        int last = it->first + 1;
        while (last + 4 < it->n && !((int)is_split(it, last) | (int)is_split(it, last + 1) |
                                     (int)is_split(it, last + 2) | (int)is_split(it, last + 3)))
            last += 4;
        while (last + 1 < it->n && !is_split(it, last))
            last++;
        sweep(it, last, index++, notes_rotations);
        it->sweeps_left--;
        places.begin = pk_min(places.begin, it->first);
        places.end = pk_max(places.end, last);
    }
    return places;
}

/* Q's first column lies last. A tile that reaches past either end gets a spare column. */
PK_INLINE pk_z_t *column_of(pk_z_t *q, int n, int j, pk_z_t *spare)
{
    return j < 0 || j >= n ? spare : q + (int64_t)(j > 0 ? j - 1 : n - 1) * n;
}

PK_TEAM_INLINE void rotate_tile(const iteration *it, pk_z_t *q, pk_z_t *spare, int first)
{
    pk_z_t *columns[2 * FUSED];
    PK_UNROLL
    for (int j = 0; j < 2 * FUSED; j++)
        columns[j] = column_of(q, it->n, first + j, spare);
    const givens *const rotations = rotation_at(it, first, 0);
    PK_EACH_INDEPENDENT (i, 0, it->n) {
        pk_z_t row[2 * FUSED];
        PK_UNROLL
        for (int j = 0; j < 2 * FUSED; j++)
            row[j] = columns[j][i];
        PK_UNROLL
        for (int step = FUSED - 1; step >= 0; step--) {
            PK_UNROLL
            for (int index = 0; index < FUSED; index++) {
                const int j = step + index;
                const pk_z_t c = pk_z_of_real(rotations[j * FUSED + index].c);
                const pk_z_t s = pk_z_of_real(rotations[j * FUSED + index].s);
                const pk_z_t x = row[j];
                row[j] = pk_z_sub(pk_z_scaled_by(c, x), pk_z_scaled_by(s, row[j + 1]));
                row[j + 1] = pk_z_add(pk_z_scaled_by(s, x), pk_z_scaled_by(c, row[j + 1]));
            }
        }
        PK_UNROLL
        for (int j = 0; j < 2 * FUSED; j++)
            pk_z_store(columns[j] + i, row[j]);
    }
}

PK_TEAM_INLINE void clear_rotations(const iteration *it, pk_span places)
{
    const givens identity = {pk_z_re(pk_z_one()), pk_z_re(pk_z_zero())};
    givens *const first = rotation_at(it, (int)places.begin, 0);
    PK_EACH_IN_TEAM (i, 0, (places.end - places.begin) * FUSED)
        first[i] = identity;
}

PK_TEAM_INLINE void begin_vectors(const iteration *it, pk_z_t *q, pk_z_t *spare)
{
    const pk_span all = {-2 * FUSED, it->n + FUSED};
    clear_rotations(it, all);
    PK_EACH_IN_TEAM (i, 0, it->n) {
        column_of(q, it->n, 0, spare)[i] = i == 0 ? pk_z_one() : pk_z_zero();
        spare[i] = pk_z_zero();
        if (i > 0)
            *column_of(q, it->n, (int)i, spare) = pk_z_zero();
    }
}

PK_TEAM_INLINE void solve(const pk_ztridiagonal_problem *p, int64_t item)
{
    const int n = (int)p->given.h.rows;
    pk_z_t *const q = pk_z_data_of(&p->given.h, item);
    pk_z_t *const spare = p->scratch + item * pk_z_ql_scratch(n);
    pk_z_real_t *const values = p->given.found.values + item * n;
    pk_z_real_t *const off_diagonal = p->off_diagonal + item * n;
    iteration it = {n, values, off_diagonal, (givens *)(void *)(spare + n), 0, SWEEPS_PER_VALUE * n};
    PK_TEAM_SHARED pk_span places;
#ifdef PK_GPU_SOURCE
    __shared__ pk_z_real_t near[2][PK_Z_LARGEST_OF_BLOCK];
    it.d = near[0];
    it.e = near[1];
    PK_EACH_IN_TEAM (i, 0, n) {
        it.d[i] = values[i];
        it.e[i] = off_diagonal[i];
    }
#endif
    if (p->given.has_vectors)
        begin_vectors(&it, q, spare);
    for (bool goes_on = true; goes_on;) {
        pk_z_team_barrier();
        if (pk_z_leads_team())
            places = make_sweeps(&it, p->given.has_vectors);
        pk_z_team_barrier();
        const pk_span rotated = places;
        goes_on = rotated.begin < rotated.end;
        if (!goes_on || !p->given.has_vectors)
            continue;
        for (int last = (int)rotated.end - 1; last > rotated.begin - FUSED; last -= FUSED)
            rotate_tile(&it, q, spare, last - FUSED + 1);
        pk_z_team_barrier();
        clear_rotations(&it, rotated);
    }
    const pk_z_real_t of_first = it.d[0];
    PK_EACH_IN_TEAM (j, 0, n)
        values[j] = j + 1 < n ? it.d[j + 1] : of_first;
    if (pk_z_leads_team())
        p->given.found.outcomes[item].has_stalled = it.first + 1 < n;
    pk_z_team_barrier();
}

PK_TEAM_KERNEL(pk_zsteqr, pk_ztridiagonal_problem, solve, p->given.h.count,
               pk_z_ql_work(p->given.h.rows, PK_Z_WORKS_ALONE))
