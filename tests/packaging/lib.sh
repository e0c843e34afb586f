# What the tests of an installed lwgrp share. Source it; it moves to a scratch directory.
# shellcheck shell=bash

# shellcheck source=scripts/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/lib.sh"

CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
export CMAKE_BUILD_PARALLEL_LEVEL
export MPIEXEC_TIMEOUT=120 # seconds; both launchers read it
# Open MPI's ranks share the cores that this script has, and do not look for a network.
export OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
mkdir project
cp "$root"/tests/consumer/{CMakeLists.txt,plain.c} "$root/examples/hello.c" project

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# refuses TEXT COMMAND...: the command must fail and print the text, however it breaks the lines.
refuses() {
    local output
    ! output=$("${@:2}" 2>&1) || fail "this was accepted: ${*:2}"
    [[ $(tr -s ' \n' ' ' <<<"$output") == *"$1"* ]] || fail "expected '$1', but got: $output"
}

# says_hello BUILD COMMAND...: run examples/hello.c with the launcher that BUILD found. The output
# shows one job of three; the wrong MPI's launcher would start three jobs of one.
says_hello() {
    launch "$1" -n 3 "${@:2}" | sort | diff - <(printf 'rank %s ranks\n' \
        '0 is number 1 of the even' '1 is number 1 of the odd' '2 is number 2 of the even')
}

# is_light BUILD COMMAND...: the same for plain.c, whose one communicator the layer must make light.
is_light() {
    rm -f report
    says_hello "$1" env LWGRP_REAL=0 LWGRP_REPORT="$PWD/report" "${@:2}"
    grep -qx 'light: 1' report || fail "the layer did not serve: ${*:2}"
}

# configure_consumer NAME ROUTE LANGUAGES LIBRARY CMAKE_ARG...
configure_consumer() {
    cmake -S "$work/project" -B "$1" -DROUTE="$2" -DLANGUAGES="$3" -DLIBRARY="$4" "${@:5}" \
        -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
}

# consume, with the same arguments: also build the project and run it.
consume() {
    echo "$1: $2, $3, $4"
    quietly configure_consumer "$@"
    quietly cmake --build "$1"
    says_hello "$1" "$1/hello"
}

needs_shared_library() {
    grep -q 'NEEDED.*\[liblwgrp\.so\.[0-9]*\]' <<<"$(readelf -d "$1")"
}

# compile_by_pkg_config COMPILER LIBDIR: make ./hello.
compile_by_pkg_config() {
    local flags
    read -ra flags <<<"$(PKG_CONFIG_PATH=$2/pkgconfig pkg-config --cflags --libs liblwgrp)"
    "$1" "$work/project/hello.c" "${flags[@]}" -Wl,-rpath,"$2" -o hello
}

# Debian's mpi4py belongs to this interpreter, and runs on Open MPI.
python=/usr/bin/python3
export PYTHONDONTWRITEBYTECODE=1

need_mpi4py() {
    need_packages python3-dev python3-mpi4py python3-numpy python3-pytest
}

# run_python_tests BUILD DIRECTORY: on the package that BUILD has made.
run_python_tests() {
    local -x PYTHONPATH=$1/bindings/python
    local pytest=("$python" -X dev -m pytest -q --color=no -p no:cacheprovider "$2")
    launch "$1" -n 1 "${pytest[@]}"
    quietly launch "$1" -n 4 "${pytest[@]}"
    LWGRP_CHECK=1 launch "$1" -n 2 "$python" "$2/at_exit.py" 2>&1 | diff - <(echo 4194304)
}

# run_tests NAME...: run each function test_NAME in a directory of its own, and go on after a
# failure. Bash ignores `set -e` inside a command whose status is tested, so none is tested here.
run_tests() {
    local name start status verdict failed=0
    for name; do
        declare -F "test_$name" >/dev/null || fail "'$name' is not a test"
    done
    for name; do
        start=$SECONDS verdict=ok
        set +e
        (
            set -e
            mkdir "$name"
            cd "$name"
            "test_$name"
        )
        status=$?
        set -e
        ((status == 0)) || verdict=FAILED failed=1
        printf '%-28s %-6s %3d s\n' "$name" "$verdict" $((SECONDS - start))
    done
    return "$failed"
}
