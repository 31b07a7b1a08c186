#!/bin/sh
# usage: run.sh FOLDER [LIBFUZZER-OPTION...]
# Builds the reader in FOLDER with clang's sanitizers, and fuzzes it there. The corpus grows in FOLDER/corpus.
set -e
source=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p "$1/corpus"
cd "$1"
shift
types=h,s,d,zz

[ -f Makefile ] || "$source/configure" --quiet --disable-shared --without-cuda --without-hip --without-blas \
    --with-types=$types CC=clang >/dev/null
make -s src/generated/manifest.mk >/dev/null
"$(sed -n 's/^PYTHON = //p' Makefile)" -B "$source/generator/pk-generate" --types $types "$source/testing/fuzz/reader.c.j2" -o .

# The harness needs only the context, the files and the check of a matrix. Conversions and dense files would bring in every type's kernels.
clang -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -fopenmp -D_GNU_SOURCE \
    -I"$source/include" -I"$source/src" -Isrc -Isrc/generated reader.c $(ls "$source"/src/runtime/*.c | grep -Ev '/(convert|types).c') \
    "$source"/src/cpu/*.c "$source"/src/io/*.c "$source"/src/sparse/*.c $(ls src/generated/sparse/io/*.c | grep -v dense_files) \
    src/generated/sparse/convert/*canonical.c src/generated/sparse/convert/*sum_duplicates_cpu.c -lz -lm -o reader

banner='%%MatrixMarket matrix'
cp "$source/examples/example.mtx" corpus/example
gzip -c corpus/example >corpus/packed
printf '%s\n' "$banner coordinate complex hermitian" '2 2 3' '1 1 1.5D+1 0' '2 1 -.25 1e-310' '2 1 nan inf' >corpus/complex
printf '%s\r\n' "$banner array integer skew-symmetric" '% note' '3 3' 1 0 -7 >corpus/array
printf '%s\n' "$banner coordinate pattern general" '3 4000000000 2' '3 1' '1 4000000000' >corpus/pattern
printf '%s\n' "$banner coordinate real general" '1 1 1' "1 1 1.$(printf %070d 1)e5" >corpus/digits
printf '%s\n' "$banner coordinate real symmetric" '4 4 4' '2 1 1' '4 1 -2.5' '3 3 0' '4 2 1e5' >corpus/symmetric

# An allocation that the file's length does not justify is a finding too.
OMP_WAIT_POLICY=passive exec ./reader -malloc_limit_mb=600 -rss_limit_mb=4096 -max_len=4096 -timeout=30 "$@" corpus
