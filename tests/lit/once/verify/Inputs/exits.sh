#!/bin/sh
# Usage: exits.sh STATUS COMMAND...
expected=$1
shift
"$@" 2>&1
status=$?
[ "$status" = "$expected" ] || echo "exited with $status, not $expected" >&2
[ "$status" = "$expected" ]
