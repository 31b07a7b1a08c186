#include "routines/generic_names.h"
