#!/bin/sh
# Netlib's testers of the level-3 BLAS judge the library through testing/netlib, with the vendor and without.
. "$(dirname "$0")/adapter.sh"
find_testers blas xblat3d

for vendor in 1 0; do
    for type in $types; do
        # Two more sizes reach whole tiles and their edges.
        sed 's/^6\( *NUMBER OF VALUES OF N\)/8\1/; s/^0 1 2 3 5 9 /&33 65 /' "$testers/${type}blat3.in" >input
        grep -q ' 65 ' input || fail "${type}blat3.in has other sizes than expected"
        PK_VENDOR=$vendor LD_PRELOAD=$adapter "$testers/xblat3$type" <input >calls || exit

        # A tester succeeds whatever it finds, and takes from the system's BLAS any routine that the adapter lacks.
        case $type in s | d) routines=6 ;; *) routines=9 ;; esac
        for sign in 'PASSED THE TESTS OF ERROR-EXITS' 'PASSED THE COMPUTATIONAL TESTS' '^[a-z2]*: [0-9]\{4,\} calls$'; do
            found=$(cat "${type}blat3.out" calls | grep -c "$sign")
            [ "$found" = $routines ] || { cat "${type}blat3.out" calls; fail "$found lines of $routines match '$sign'"; }
        done
        echo "xblat3$type, PK_VENDOR=$vendor: $routines routines passed"
    done
done
