#!/bin/sh
# LAPACK's testers judge the solvers through testing/netlib, with the vendor and without.
. "$(dirname "$0")/adapter.sh"
find_testers lapack xlintstd

# The testers take no size above 132, which is several panels on the CPU and several leaves on a GPU.
input() { # LETTER
    printf '%s\n' 'Sizes, right-hand sides, one block size, one rank, the threshold, and what to test' \
        5 '0 1 5 37 131' 5 '0 1 5 37 132' 2 '1 15' 1 20 0 1 50 30.0 T T T \
        "${1}GE 11" "${1}PO 9" "${1}QR 8" "${1}LS 6"
}

for vendor in 1 0; do
    for type in $types; do
        input "$(echo "$type" | tr sdcz SDCZ)" | PK_VENDOR=$vendor LD_PRELOAD=$adapter "$testers/xlintst$type" >output || { cat output; exit 1; }

        # A tester succeeds whatever it finds, and takes from the system's LAPACK any routine that the adapter lacks.
        expect() { # COUNT PATTERN
            found=$(grep -c "$2" output)
            [ "$found" = "$1" ] || { cat output; fail "$found lines of $1 match '$2'"; }
        }
        expect 6 'passed the tests of the error exits'
        expect 6 'All tests for .* passed the threshold'
        expect 15 '^.\(ge\(trf\|trs\|sv\|tri\|con\|qrf\|ls\|lsy\)\|po\(trf\|trs\|sv\|tri\|con\)\|..[gm]qr\): [0-9]\{2,\} calls$'
        echo "xlintst$type, PK_VENDOR=$vendor: $(awk -F'(' '/passed the threshold/ { n += $2 } END { print n }' output) tests passed"
    done
done
