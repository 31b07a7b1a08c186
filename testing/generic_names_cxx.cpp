/* Some programs include every C library this way. */
extern "C" {
#include <polykern.h>
}

#include "routines/generic_names.h"

int main() { return test_generic_names(); }
