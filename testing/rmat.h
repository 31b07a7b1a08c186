/* R-MAT, a random graph with a power law (Chakrabarti, Zhan and Faloutsos). */
#ifndef PK_TESTING_RMAT_H
#define PK_TESTING_RMAT_H

#include "matrices.h"

/** 2^scale rows, 16 draws for each with the odds (0.57, 0.19, 0.19, 0.05), and duplicates merged. */
host_matrix rmat(int scale);

#endif
