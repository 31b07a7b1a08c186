#!/bin/sh
# The example types, in a build that has them. The large cases would take minutes, and the default types have met them.
set -e
./pk-test --type dual,quad --n 1,7,34,130
./pk-test runtime --type dual,quad
./pk-test gemm trsm potrf --type dual --n 261
