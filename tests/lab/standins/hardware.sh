#!/bin/sh
# Lay a folder's sysfs over the real one, and make its device files. They are /dev/zero, which can be mapped.
set -eu
if [ ! -d /run/lab ] && [ ! -d /opt/lab/machine ]; then
    echo "This runs only in the lab or in one of its hosts." >&2
    exit 1
fi
for folder in /sys/bus/pci/devices /sys/class /sys/devices/virtual /sys/module; do
    mount --bind "$1$folder" "$folder"
done
cd "$1"
find dev -type f | while read -r device; do
    mkdir -p "/$(dirname "$device")"
    [ -e "/$device" ] || mknod "/$device" c 1 5
done
