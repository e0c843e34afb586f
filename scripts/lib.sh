# What the scripts share. Source it; do not run it.
# shellcheck shell=bash disable=SC2034  # the variables are for the scripts that source this

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# need_packages PKG...: install the Debian packages that are missing. On other systems, name them
# and go on, since the same tools may be there under other names.
need_packages() {
    if [[ ! -e /etc/debian_version ]]; then
        echo "This needs what Debian calls: $*. If it fails, install your system's equivalents." >&2
        return
    fi
    local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    for package; do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    echo "Installing the Debian packages that are missing: ${missing[*]}" >&2
    # apt fails if another is running, so scripts that run side by side take turns.
    {
        flock 9
        "${apt[@]}" update >&2 9<&-
        "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null 9<&-
    } 9</etc/debian_version
}

mpi_names=(mpich openmpi mpich42 mpich5 mpich5-abi mvapich openmpi5)
build_tools=(gcc g++ libc6-dev make cmake)

# use_mpi NAME: get that MPI and the build tools. Sets the array mpi_cmake_args, and mpi_cc to the
# compiler wrapper. mpich and openmpi are the system's, and the others are conda-forge's builds.
# mpich5-abi is MPICH through MPI 5's standard ABI.
use_mpi() {
    case ${1-} in
    mpich) use_system_mpi mpich mpich libmpich-dev ;;
    openmpi) use_system_mpi openmpi openmpi-bin libopenmpi-dev ;;
    mpich42)
        use_conda_mpi mpich42 mpich=4.2
        # This build prefers libfabric. The tests can make a waiting rank yield only under UCX, and
        # without that a job with more ranks than cores is a hundred times slower.
        export MPIR_CVAR_CH4_NETMOD=${MPIR_CVAR_CH4_NETMOD:-ucx}
        ;;
    mpich5) use_conda_mpi mpich5 mpich=5 ;;
    mpich5-abi) use_conda_mpi mpich5 mpich=5 _abi ;;
    mvapich)
        use_conda_mpi mvapich mvapich=4.1
        # The algorithm that it would choose stops at an operation that is not commutative.
        export MPIR_CVAR_REDUCE_INTRA_ALGORITHM=binomial
        ;;
    openmpi5) use_conda_mpi openmpi5 openmpi=5 ;;
    *)
        echo "Unknown MPI '${1-}'. Choose from: ${mpi_names[*]}" >&2
        return 2
        ;;
    esac
}

# use_system_mpi NAME DEBIAN_PACKAGE...
use_system_mpi() {
    need_packages "${build_tools[@]}" "${@:2}"
    # The suffix picks a compiler and a launcher that match. Without one, the MPI on PATH serves.
    local suffix=.$1
    command -v "mpicc$suffix" >/dev/null || suffix=
    mpi_cc=mpicc$suffix
    mpi_cmake_args=("-DMPI_EXECUTABLE_SUFFIX=$suffix")
}

# use_conda_mpi NAME PACKAGE=VERSION [WRAPPER_SUFFIX]: fetch the package into build/NAME-prefix,
# unless a variable such as MPICH5_PREFIX, for the name mpich5, gives the path of an install.
use_conda_mpi() {
    local variable=${1^^}_PREFIX suffix=${3-}
    local prefix=${!variable:-$root/build/$1-prefix}
    need_packages "${build_tools[@]}"
    if [[ -z ${!variable-} && ! -x $prefix/bin/mpicc ]]; then
        echo "Fetching $2 from conda-forge into $prefix" >&2
        micromamba create -q -y -p "$prefix" --override-channels -c conda-forge "$2" >&2
    fi
    mpi_cc=$prefix/bin/mpicc$suffix
    if [[ ! -x $mpi_cc ]]; then
        echo "There is no $mpi_cc, so $prefix does not hold $2." >&2
        return 1
    fi
    # The wrappers would call conda's own compilers, which these packages do not bring.
    export MPICH_CC=gcc MPICH_CXX=g++ MPICH_FC=gfortran OMPI_CC=gcc OMPI_CXX=g++ OMPI_FC=gfortran
    mpi_cmake_args=("-DMPI_C_COMPILER=$mpi_cc" "-DMPI_CXX_COMPILER=$prefix/bin/mpicxx$suffix"
        "-DMPIEXEC_EXECUTABLE=$prefix/bin/mpiexec")
}

# quietly COMMAND...: show a command's output only if it fails.
quietly() {
    local output status=0
    output=$("$@" 2>&1) || status=$?
    ((status == 0)) || echo "$output" >&2
    return "$status"
}

# launch BUILD ARG...: run the mpiexec that the CMake build in BUILD found. Open MPI's has to be
# told to allow root, and more ranks than cores.
launch() {
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 \
        PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe \
        "$(sed -n 's/^MPIEXEC_EXECUTABLE:[A-Z]*=//p' "$1/CMakeCache.txt")" "${@:2}"
}
