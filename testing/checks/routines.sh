#!/bin/sh
# All of pk-test, during which the library must print nothing.
errors=$(mktemp) || exit 99
trap 'rm -f "$errors"' EXIT
./pk-test 2>"$errors" || { cat "$errors"; exit 1; }
[ ! -s "$errors" ] || { echo "FAILED: something wrote to standard error:"; cat "$errors"; exit 1; }
