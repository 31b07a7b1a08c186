/* The lines that pk-bench prints. */
#ifndef PK_TESTING_REPORT_H
#define PK_TESTING_REPORT_H

#include "bench/timing.h"

void print_header(bool csv);
void print_row(const test_case *t, const char *routine, const timings *times, bool csv);

#endif
