/* What a solver needs to know of its matrix. */
//% set serves_narrow_types = false
#include "microkernels/zteam.h"

#include "sparse/precondition/zprecondition.h"

/* Matrices that were assembled or printed are Hermitian to about half of the digits. */
PK_TEAM_INLINE bool mirrors_agree(const pk_zinspection *p, int64_t row, int64_t col, pk_z_t value, pk_z_t mirror)
{
    const double difference = (double)pk_z_magnitude(pk_z_sub(value, pk_z_conj(mirror)));
    if (difference == 0)
        return true;
    const double size = sqrt((double)pk_z_magnitude(p->diagonal[row])) * sqrt((double)pk_z_magnitude(p->diagonal[col]));
    return difference <= sqrt(PK_Z_EPSILON) * fmax(size, (double)pk_z_magnitude(value));
}

PK_TEAM_INLINE void note_if(bool condition, int64_t *note, int64_t number)
{
    if (condition)
        pk_z_raise(note, number);
}

PK_TEAM_INLINE void inspect_row(const pk_zinspection *p, int64_t row)
{
    const pk_sparse *const a = &p->a;
    pk_zmatrix_traits *const traits = p->traits;
    const int64_t note = a->lines - row;
    const pk_span entries = pk_trusted_span(a, row);
    pk_z_size greatest = 0;
    PK_EACH_IN_TEAM (entry, entries.begin, entries.end) {
        const pk_z_t value = pk_z_values(a)[entry];
        const pk_z_size size = pk_z_magnitude(value);
        greatest = size > greatest ? size : greatest;
        note_if(!pk_z_is_finite(value), &traits->not_finite, note);
        if (p->compares_mirrors) {
            const int64_t col = pk_position(a, entry);
            const int64_t mirror = pk_find_entry(a, pk_trusted_span(a, col), row);
            note_if(mirror < 0, &traits->not_mirrored, note);
            note_if(!mirrors_agree(p, row, col, value, mirror < 0 ? pk_z_zero() : pk_z_values(a)[mirror]),
                    &traits->not_hermitian, note);
        }
    }
    const pk_z_size diagonal = pk_z_magnitude(p->diagonal[row]);
    note_if(greatest / PK_Z_DWARFING > diagonal, &traits->dwarfed_diagonal, note);
    note_if(greatest > 0, &traits->greatest, PK_Z_EXPONENT_OF_INFINITY + pk_z_exponent_of(greatest));
    if (!pk_z_leads_team())
        return;
    const double sign = pk_z_leading(p->diagonal[row]);
    note_if(diagonal == 0, &traits->zero_diagonal, note);
    note_if(!(sign > 0), &traits->not_positive, note);
    note_if(!(sign < 0), &traits->not_negative, note);
    note_if(diagonal > 0, &traits->least, PK_Z_EXPONENT_OF_INFINITY - pk_z_exponent_of(diagonal));
}

PK_LOOP_KERNEL(pk_zinspect_matrix, pk_zinspection, inspect_row, p->a.lines, pk_mean_line(&p->a))

PK_TEAM_INLINE void take_logarithm(const pk_zlogarithms_problem *p, int64_t entry)
{
    p->logarithms[entry] = log2(fmin((double)pk_z_magnitude(p->values[entry]), 0x1p1023));
}

PK_LOOP_KERNEL(pk_zlogarithms, pk_zlogarithms_problem, take_logarithm, p->count, 1)
