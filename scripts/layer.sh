# What the scripts that run programs under the layer share. Source it; do not run it.
# shellcheck shell=bash disable=SC2034  # the variables are for the scripts that source this

# shellcheck source=scripts/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1

# build_layer MPI FOLDER [TARGET]...: build the layer and those targets in build/FOLDER. Sets the
# paths build, lwgrp_run and mpiexec.
build_layer() {
    use_mpi "$1"
    need_packages python3 libdw-dev
    build=$root/build/$2
    echo "Building in $build" >&2
    quietly cmake -S "$root" -B "$build" -DBUILD_TESTING=OFF -DLWGRP_FORTRAN=OFF -DLWGRP_LAYER=ON \
        "${mpi_cmake_args[@]}"
    quietly cmake --build "$build" --parallel "$(env -u OMP_NUM_THREADS nproc)" \
        --target lwgrp-run "${@:3}"
    lwgrp_run=$(find "$build/layer" -type f -name lwgrp-run)
    mpiexec=$(sed -n 's/^MPIEXEC_EXECUTABLE:[A-Z]*=//p' "$build/CMakeCache.txt")
}

print_cpu() {
    LC_ALL=C lscpu | sed -nE 's/^ *(Model name|CPU family|Model): +/\1: /p'
}
