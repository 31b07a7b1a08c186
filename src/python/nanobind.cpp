/* nanobind's own library. */
#include <nb_combined.cpp> // NOLINT(bugprone-suspicious-include)
