#!/bin/sh
# usage: run.sh FOLDER [LIBFUZZER-OPTION...]
# Builds the library in FOLDER with clang's sanitizers, and fuzzes the reader there. The corpus grows in FOLDER/corpus.
set -e
source=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p "$1/corpus"
cd "$1"
shift
flags="-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all"

[ -f Makefile ] || "$source/configure" --quiet --disable-shared --without-cuda --without-hip --without-blas \
    --with-types=h,s,d,zz CC=clang CFLAGS="$flags -fsanitize=fuzzer-no-link" >/dev/null
make -s -j"$(nproc)" libpolykern.la pk-generate
"$(sed -n 's/^PYTHON = //p' Makefile)" -B "$source/generator/pk-generate" --types h,s,d,zz "$source/testing/fuzz/reader.c.j2" -o .
clang $flags -fsanitize=fuzzer -fopenmp -D_GNU_SOURCE -I"$source/include" -Isrc/generated reader.c .libs/libpolykern.a -lz -lm -o reader

banner='%%MatrixMarket matrix'
cp "$source/examples/example.mtx" corpus/example
gzip -c corpus/example >corpus/packed
printf '%s\n' "$banner coordinate complex hermitian" '2 2 3' '1 1 1.5D+1 0' '2 1 -.25 1e-310' '2 1 nan inf' >corpus/complex
printf '%s\r\n' "$banner array integer skew-symmetric" '% note' '3 3' 1 0 -7 >corpus/array
printf '%s\n' "$banner coordinate pattern general" '3 4000000000 2' '3 1' '1 4000000000' >corpus/pattern
printf '%s\n' "$banner coordinate real general" '1 1 1' "1 1 1.$(printf %070d 1)e5" >corpus/digits
{ printf '%s\n' "$banner coordinate real symmetric" '20000 20000 20000'; seq -f '%g 1 1' 20000; } >corpus/threads

# An allocation that the file's length does not justify is a finding too.
exec ./reader -malloc_limit_mb=1100 -rss_limit_mb=4096 -max_len=200000 -len_control=1000 -timeout=30 "$@" corpus
