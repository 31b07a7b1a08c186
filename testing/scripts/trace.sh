#!/bin/sh
# PK_TRACE=1 logs the arguments, and PK_TRACE=bench a command that makes the very same call.
set -e
fail() { echo "FAILED: $*"; exit 1; }
type=$(echo "$TYPES" | tr , '\n' | grep -x '..\?' | tail -n 1)
common="--type $type --backend cpu --threads 1"
PK_PYTHON=false
export PK_PYTHON

log=$(PK_TRACE=1 ./pk-test gemm $common --layout row --transa t --transb n --m 2 --n 3 --k 4 --lda 5 --alpha -1.5 2>&1)
echo "$log" | grep -q "^pk_${type}gemm(layout=row, transa=t, transb=n, m=2, n=3, k=4, alpha=-1.5, a=0x[0-9a-f]*, lda=5, " ||
    fail "gemm is not logged: $log"
echo "$log" | grep -q '^pk_malloc(ptr=0x[0-9a-f]*, bytes=[0-9]*)$' || fail "pk_malloc is not logged: $log"

file="$(mktemp -d)/it's a matrix.mtx"
trap 'rm -r "${file%/*}"' EXIT
cp "$srcdir/examples/example.mtx" "$file"

replay() {
    routine=$1
    shift
    command=$(PK_TRACE=bench ./pk-test "$routine" $common "$@" 2>&1 | grep "^pk-bench $routine " | tail -n 1)
    [ -n "$command" ] || fail "$routine logs no command"
    echo "$command"
    again=$(PK_TRACE=bench sh -c "./$command" 2>&1) || fail "the replay failed: $again"
    printf '%s\n' "$again" | grep -qxF -- "$command" || fail "the replay made other calls: $again"
}
replay gemm --n 9 --alpha 0.75-1.25i
replay gemm --n 9 --emulate never | grep -e "--emulate never" || fail "the setting of emulation is not replayed"
for routine in trmm trsm symm syrk syr2k gemv geam laset; do
    replay $routine --n 9 --alpha 2
done
for routine in potrf potrs posv lacpy lange getrf gesv gecon geqrf gels gesv_refined; do
    replay $routine --n 9
done
replay csr2ell --rows 9 --cols 7 --nnz 20
replay csr2ell_width --rows 9 --cols 7 --nnz 20
replay csr2dense --rows 9 --cols 7 --nnz 20
replay csc2dense --rows 9 --cols 7 --nnz 20
replay convert --n 9 --from "$type"
replay csr_read --matrix "$file"
for routine in csr2csc csc2csr csr2coo coo2csr csr_sum_duplicates csr_validate csr_write csrmv coomv plan_create plan_mv; do
    replay $routine --rows 9 --cols 7 --nnz 20
done
for routine in spgemm spgeam csr_diagonal sptrsv_create sptrsv_solve csr_ilu0 csr_solve solver_solve; do
    replay $routine --rows 9 --cols 9 --k 9 --nnz 9 --flags 1 | grep -q . || fail "$routine is not replayed"
done
replay dense2csr --rows 9 --cols 7
replay ellmv --rows 9 --cols 7 --nnz 20
replay csrmm --rows 9 --cols 7 --nnz 20 --n 3
replay axpy --n 9 --incx -2
replay dotc --n 9
for routine in gemm trmm trsm potrf potrs getrf getrs; do
    replay ${routine}_batch_strided --n 5 --count 3
done
replay gemm_batch --n 5 --count 3
