#!/bin/sh
# A stand-in for AMD's script, with its traps: it prompts without -y, and installs DKMS without --no-dkms.
set -eu

usecases=graphics,opencl,hip
set -- "$@" --end
while [ "$1" != --end ]; do
    case $1 in
        -y) set -- "$@" --yes ;;
        --no-dkms) no_dkms=1 ;;
        --gfxversion=*) rocm=amdrocm-${1#*=} ;;
        --usecase=*) usecases=${1#*=} ;;
        *) echo "E: Command line option $1 is not understood" >&2; exit 100 ;;
    esac
    shift
done
shift

[ -n "${no_dkms-}" ] || set -- "$@" amdgpu-dkms
case ",$usecases," in *,wsl,*) set -- "$@" hsa-runtime-rocr4wsl-amdgpu ;; esac
apt-get update
# Before ROCm 6 there is no package rocm.
[ -n "${rocm-}" ] || if apt-cache pkgnames rocm | grep -qx rocm; then rocm=rocm; else rocm="rocm-hip-libraries"; fi
case ",$usecases," in *,rocm,*) set -- "$@" "$rocm" ;; esac
case ",$usecases," in *,hiplibsdk,*) set -- "$@" rocm-hip-sdk ;; esac
apt-get install "$@"
