/* How constants are spelled in the environment, in traces and on the testers' command lines.
 * Each list is in the order of its constants, and ends with NULL. */
#ifndef PK_SRC_RUNTIME_WORDS_H
#define PK_SRC_RUNTIME_WORDS_H

#include <polykern/base.h>

typedef struct {
    int first;
    const char *words[24];
} pk_words;

static const pk_words pk_backend_words = {PK_BACKEND_AUTO, {"auto", "cpu", "cuda", "hip"}};
static const pk_words pk_layout_words = {PK_ROW_MAJOR, {"row", "col"}};
static const pk_words pk_trans_words = {PK_NO_TRANS, {"n", "t", "c"}};
static const pk_words pk_uplo_words = {PK_UPPER, {"upper", "lower", "full"}};
static const pk_words pk_norm_words = {PK_MAX_NORM, {"max", "one", "inf", "frobenius"}};
static const pk_words pk_job_words = {PK_VECTORS, {"v", "n", "a"}};
static const pk_words pk_diag_words = {PK_NON_UNIT, {"non-unit", "unit"}};
static const pk_words pk_side_words = {PK_LEFT, {"left", "right"}};
static const pk_words pk_index_width_words = {PK_INDEX_32, {"32", "64/32", "64"}};
static const pk_words pk_emulation_words = {PK_EMULATE_NEVER, {"never", "0", "1", "always"}};
static const pk_words pk_method_words = {PK_DEFAULT_METHOD, {"default", "cg", "bicgstab", "gmres"}};
static const pk_words pk_preconditioner_words = {PK_DEFAULT_PRECONDITIONER,
                                                 {"default", "none", "jacobi", "block-jacobi", "ic0", "ilu0"}};
static const pk_words pk_ordering_words = {PK_NATURAL, {"natural", "multicolour"}};
static const pk_words pk_switch_words = {0, {"0", "1"}};

/** The word for a constant; NULL if it has none. */
static inline const char *pk_word(const pk_words *list, int64_t value)
{
    for (int i = 0; list->words[i]; i++)
        if (list->first + i == value)
            return list->words[i];
    return NULL;
}

#endif
