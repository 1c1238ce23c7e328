#!/bin/bash
# Usage, under `unshare`: enter.sh ROOT USER:GROUP FOLDER [NAME=VALUE...] -- PROGRAM [ARGUMENT...]
# Does a container engine's part, and becomes the program: on a read-only root, with loopback alone,
# and with no capabilities.
set -eu
PATH=$PATH:/usr/sbin:/sbin
root=$1 user=$2 folder=$3 variables=()
shift 3
while [ "$1" != -- ]; do variables+=("$1") && shift; done

ip link set lo up
# As in Docker.
echo 0 >/proc/sys/net/ipv4/ip_unprivileged_port_start
mount --bind -o ro "$root" "$root"
mount -t proc proc "$root/proc"
mount -t tmpfs dev "$root/dev"
touch "$root/dev/null"
mount --bind /dev/null "$root/dev/null"

exec setpriv --no-new-privs env -i "${variables[@]}" "$(command -v unshare)" \
  --map-user="${user%:*}" --map-group="${user#*:}" --root="$root" --wd="$folder" "$@"
