#!/bin/sh
# A stand-in for lsinitramfs and update-initramfs -u -k VERSION. An image is a text: its modules, and the options.
set -eu
case $0 in
*lsinitramfs) cat "$1" ;;
*)
    [ ! -e /boot/full ] || { echo "No space left on device" >&2; exit 1; }
    sed -i '/^options/d' "/boot/initrd.img-$3"
    grep -hs '^options' /etc/modprobe.d/*.conf >> "/boot/initrd.img-$3" || true
    ;;
esac
