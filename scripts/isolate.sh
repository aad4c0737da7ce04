#!/bin/sh
# Runs a command in a network namespace that has only loopback, where the system can make one.
PATH=$PATH:/usr/sbin:/sbin
for flags in -n -rn; do
  unshare "$flags" ip link set lo up 2>/dev/null && exec unshare "$flags" sh -c 'ip link set lo up && exec "$@"' sh "$@"
done
echo "No network namespace can be made here; the tests still use only dummy keys and loopback addresses." >&2
exec "$@"
