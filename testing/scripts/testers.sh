#!/bin/sh
# The testers' own behaviour: the routines' names, the exit status when nothing ran, and CSV.
set -e
fail() { echo "FAILED: $*"; exit 1; }
type=$(echo "$TYPES" | tr , '\n' | grep -x '[sd]' | tail -n 1)
[ -n "$type" ] || exit 77
common="--type $type --backend cpu --threads 1"
export PK_PYTHON=false
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

# pk-test knows every generic name in the reference, apart from those of the tile layer.
names=$(sed -n 's/^Generic[^:]*://p' "$srcdir/docs/reference.md" | grep -o 'pk_[a-z0-9_]*' | sed '/^pk_tile_/d; s/^pk_//')
echo "$names" | grep -qx dot || fail "the reference's generic names were not found"
./pk-test $names $common --n 2 >"$folder/log" || fail "$(cat "$folder/log")"
for program in pk-test pk-bench; do
    PK_TRACE=1 ./$program dot $common --n 9 >"$folder/log" 2>&1 || fail "$(cat "$folder/log")"
    grep -q "^pk_${type}dot(" "$folder/log" || fail "$program dot does not call pk_${type}dot"
done

expect_refusal() { # MESSAGE COMMAND...
    message=$1
    shift
    "$@" >"$folder/log" 2>&1 && status=0 || status=$?
    [ $status = 2 ] && grep -q "$message" "$folder/log" || fail "$* gave the status $status: $(cat "$folder/log")"
}
printf '%s\n' '%%MatrixMarket matrix coordinate complex general' '1 1 1' '1 1 1 2' >"$folder/complex.mtx"
expect_refusal 'nothing was tested.*the file is complex' ./pk-test csr_read $common --matrix "$folder/complex.mtx"
expect_refusal 'nothing was timed' ./pk-bench csr_read $common --matrix "$folder/complex.mtx"
expect_refusal 'nothing was tested' env CUDA_VISIBLE_DEVICES= ./pk-test gemm --backend cuda
expect_refusal 'nothing was tested' ./pk-test csr_free $common --n 2
expect_refusal 'no benchmark' ./pk-bench csr_free $common

# This file's name has a comma and quotes. On an NVIDIA GPU, one of plan_mv's peers has a comma in its name too.
cp "$srcdir/examples/example.mtx" "$folder/a,\"b\".mtx"
./pk-bench plan_mv --type "$type" --matrix stencil:9 --csv >"$folder/plan.csv"
./pk-bench csrmv $common --matrix "$folder/a,\"b\".mtx" --csv >"$folder/file.csv"
"$PYTHON" - "$folder/plan.csv" "$folder/file.csv" <<'END'
import csv, shlex, sys
for path in sys.argv[1:]:
    header, *rows = csv.reader(open(path, newline=""), strict=True)
    assert rows and all(len(row) == len(header) for row in rows), rows
assert 'a,"b".mtx' in shlex.split(rows[0][-1]), rows
END

# The table of a routine gets this machine's row once, however often it is written, and keeps the rows of other machines.
echo '<!-- pk-bench csrmv -->' >"$folder/page.md"
for machine in here there here; do "$PYTHON" -B "$srcdir/testing/bench/tables.py" $machine "$folder/file.csv" "$folder/page.md"; done
[ "$(cut -d '|' -f 2 "$folder/page.md" | tail -n +2 | tr -d ' \n')" = Machine---herethere ] || fail "$(cat "$folder/page.md")"

# A survey: its seed decides its cases, they vary and fit the memory, and its summary follows from its rows.
survey() { ./pk-bench survey gemv trsv $common --cases 24 --memory 1 --csv "$@"; }
expect_refusal 'takes one --seed' survey --seed 1,2
expect_refusal 'nothing was timed' ./pk-bench survey gemv $common --m 100000 --n 100000 --memory 1
grep -q 'PK_HAVE_CBLAS 1' src/config.h || exit 0
for run in 5 6 5.again; do survey --seed ${run%.again} >"$folder/$run.csv" 2>"$folder/$run.txt"; done
"$PYTHON" - "$folder" <<'END'
import csv, math, re, statistics, subprocess, sys
rows = {run: list(csv.DictReader(open(f"{sys.argv[1]}/{run}.csv", newline=""))) for run in ("5", "6", "5.again")}
cases = {run: [(row["routine"], row["case"]) for row in rows[run]] for run in rows}
assert len(cases["5"]) == 24 and cases["5"] == cases["5.again"] != cases["6"], cases
for routine, case in cases["5"] + cases["6"]:
    sizes = [int(size) for size in re.findall(r"--[mn] (\d+)", case)]
    assert 4 * sizes[0] * sizes[-1] <= 2**20 and len(sizes) == (2 if routine == "gemv" else 1), case
for word in ("--layout row", "--layout col", "--pad", "--uplo upper", "--trans t"):
    assert any(word in case for _, case in cases["5"] + cases["6"]), word

summary = open(f"{sys.argv[1]}/5.txt").read()
ratios = sorted(float(row["over_peer"]) for row in rows["5"])
printed = [float(figure) for figure in re.search(r"mean (\S+)x, fifth percentile (\S+)x", summary).groups()]
for found, expected in zip(printed, (statistics.geometric_mean(ratios), ratios[1])):
    assert math.isclose(found, expected, rel_tol=0.01, abs_tol=0.01), summary
worst = re.search(r"x  (pk-bench .*)", summary)[1]
assert "BLAS" in subprocess.check_output(f"./{worst}", shell=True, text=True), worst
END
