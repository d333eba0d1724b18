#!/bin/sh
# A stand-in for Miniforge's Windows installer, and under the name conda.exe for its conda.
set -eu
linux() { printf '/mnt/c/%s' "${1#C:\\}" | tr '\134' /; }
case "$0" in
    */conda.exe)
        [ "$1 $2 $3" = 'create --yes --prefix' ]
        cp -a /mnt/python "$(linux "$4")"
        ;;
    *)
        for last; do :; done
        # Like the real one, it takes no spaces and only ASCII.
        printf '%s' "$last" | LC_ALL=C grep -qx '/D=[!-~]*' || exit 2
        mkdir -p "$(linux "${last#/D=}")/Scripts"
        cp "$0" "$(linux "${last#/D=}")/Scripts/conda.exe"
        cp /mnt/python/python.exe "$(linux "${last#/D=}")"
        ;;
esac
