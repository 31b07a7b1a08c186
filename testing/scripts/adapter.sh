# Sourced by the checks that run Netlib's testers through testing/netlib. PK_BACKEND chooses the back end, and PK_NETLIB
# the testers' folder.
fail() { echo "FAILED: $*"; exit 1; }

# Sets $adapter, $testers and $types, and enters an empty folder. If one is missing, it skips the check.
find_testers() { # LIBRARY PROGRAM
    adapter=$PWD/testing/netlib/.libs/adapter.so
    for testers in "$PK_NETLIB" /usr/lib/*/"$1"; do
        [ -x "$testers/$2" ] && break
    done
    [ -x "$testers/$2" ] || { echo "$2 is missing: install lib$1-test"; exit 77; }
    [ -f "$adapter" ] || { echo "the adapter needs a shared library"; exit 77; }
    types=$(echo "$TYPES" | tr , '\n' | grep -x '[sdcz]')
    [ -n "$types" ] || exit 77
    folder=$(mktemp -d) && cd "$folder" || exit 99
    trap 'rm -r "$folder"' EXIT
}
