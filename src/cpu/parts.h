/* What a value is made of, as far as C can tell. */
#ifndef PK_SRC_CPU_PARTS_H
#define PK_SRC_CPU_PARTS_H

#include <stdint.h>

#define PK_TYPE_IF(condition, yes, no) __typeof__(__builtin_choose_expr(condition, *(yes *)0, *(no *)0))

/* The compilers' classes of integers and of real floating-point numbers. */
#define PK_IS_NUMBER(type) (__builtin_classify_type(*(type *)0) == 1 || __builtin_classify_type(*(type *)0) == 8)

#define PK_WORD_OF(bytes)                                                                                              \
    PK_TYPE_IF((bytes) == 1, uint8_t, PK_TYPE_IF((bytes) == 2, uint16_t, PK_TYPE_IF((bytes) == 4, uint32_t, uint64_t)))

/** The parts of a type that can each take a lane of a vector. A number is its own part. A struct that has not declared
 *  its parts is aligned as its widest member is, so words of that size hold its members' bits. It stays whole if it is
 *  one such word, or if no lane is so wide. */
#define PK_PART_OF(type, declares, declared)                                                                           \
    PK_TYPE_IF(PK_IS_NUMBER(type), type, PK_TYPE_IF(declares, declared, PK_UNDECLARED_PART_OF(type)))
#define PK_UNDECLARED_PART_OF(type)                                                                                    \
    PK_TYPE_IF(_Alignof(type) == sizeof(type) || _Alignof(type) > 8, type, PK_WORD_OF(_Alignof(type)))

/** Whether a type is a bool, or a struct that wraps one. The optimiser finds the answer. */
#define PK_IS_BOOL(type) (*(const uint8_t *)&(PK_TYPE_IF(sizeof(type) == 1, type, uint8_t)){2} == 1)

/** Tells the compiler that a bool's byte is 0 or 1, without which GCC vectorises no loop that loads it. */
#define PK_NORMALISE_IF_BOOL(value)                                                                                    \
    if (PK_IS_BOOL(__typeof__(value)))                                                                                 \
    *(uint8_t *)&(value) = *(const uint8_t *)&(value) != 0

#endif
