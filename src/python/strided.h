/* A walk over arrays of one shape and any strides; for the host and the device. */
#ifndef PK_SRC_PYTHON_STRIDED_H
#define PK_SRC_PYTHON_STRIDED_H

#include "runtime/integers.h"

#include <polykern/base.h>

PK_BEGIN_C

enum { PK_LEAST_AXES = 3, PK_MOST_AXES = 34 }; /* users' arrays have 32 at most, and views of them add some */
enum { PK_OUTPUT, PK_FIRST_INPUT, PK_SECOND_INPUT, PK_STRIDED_ARRAYS };

/** Axis 0 changes fastest. No axis is empty. Strides count bytes. */
typedef struct {
    int axes;
    int64_t size;
    char *data[PK_STRIDED_ARRAYS];
    struct {
        int64_t length, stride[PK_STRIDED_ARRAYS];
    } axis[PK_MOST_AXES + 1];
} pk_strided;

/** An element of each array, and its indices along the first axes. */
typedef struct {
    char *data[PK_STRIDED_ARRAYS];
    int64_t index[PK_LEAST_AXES];
} pk_strided_place;

PK_INLINE pk_strided_place pk_strided_place_of(const pk_strided *p, int64_t position)
{
    pk_strided_place place = {{p->data[0], p->data[1], p->data[2]}, {0, 0, 0}};
    for (int a = 0; position != 0; a++) {
        const int64_t length = p->axis[a].length;
        const int64_t rest = position < length      ? 0
                             : pk_fit_int(position) ? (uint32_t)position / (uint32_t)length
                                                    : position / length;
        const int64_t index = position - rest * length;
        for (int i = 0; i < PK_STRIDED_ARRAYS; i++)
            place.data[i] += index * p->axis[a].stride[i];
        for (int i = 0; i < PK_LEAST_AXES; i++)
            place.index[i] = i == a ? index : place.index[i];
        position = rest;
    }
    return place;
}

/** From a place to the start of the next run along axis 0, which is at this position. */
PK_INLINE pk_strided_place pk_strided_next_run(const pk_strided *p, pk_strided_place place, int64_t position)
{
    const bool ends_matrix = place.index[1] + 1 == p->axis[1].length;
    if (ends_matrix && place.index[2] + 1 == p->axis[2].length)
        return pk_strided_place_of(p, position % p->size);
    for (int i = 0; i < PK_STRIDED_ARRAYS; i++) {
        place.data[i] -= place.index[0] * p->axis[0].stride[i];
        place.data[i] +=
            ends_matrix ? p->axis[2].stride[i] - place.index[1] * p->axis[1].stride[i] : p->axis[1].stride[i];
    }
    place.index[0] = 0;
    place.index[1] = ends_matrix ? 0 : place.index[1] + 1;
    place.index[2] += ends_matrix;
    return place;
}

/** Makes `call` for each run along axis 0 within a span of positions. A run has `length` elements from `place` on. */
#define PK_EACH_RUN(p, span, call)                                                                                     \
    do {                                                                                                               \
        pk_strided_place place = pk_strided_place_of(p, (span).begin % (p)->size);                                     \
        for (int64_t position = (span).begin; position < (span).end;) {                                                \
            const int64_t length = pk_min((p)->axis[0].length - place.index[0], (span).end - position);                \
            (call);                                                                                                    \
            position += length;                                                                                        \
            place = pk_strided_next_run(p, place, position);                                                           \
        }                                                                                                              \
    } while (0)

/** These copy the first input to the output, in aligned words of 1, 2, 4, 8 or 16 bytes. */
pk_status pk_copy_words_cpu(pk_context *ctx, const pk_strided *p, int word);
pk_status pk_copy_words_cuda(pk_context *ctx, const pk_strided *p, int word);
pk_status pk_copy_words_hip(pk_context *ctx, const pk_strided *p, int word);

PK_END_C

#endif
