"""Builds the Python package. CMake compiles the library into its extension module, and
builds the layer for `python -m lwgrp.run` where it can.

MPICC names the compiler wrapper of the MPI that mpi4py uses. The default is mpicc.
CMAKE_ARGS may hold more arguments for CMake.
"""
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent


def version() -> str:
    header = (ROOT / "include/lwgrp/version.h").read_text(encoding="utf-8")
    return ".".join(re.findall(r"#define LWGRP_VERSION_\w+ (\d+)", header))


def find(program: str, remedy: str) -> str:
    return shutil.which(program) or sys.exit(f"Building lwgrp needs '{program}'. {remedy}")


def install_layer(cmake: str, build: str, prefix: Path) -> None:
    shutil.rmtree(prefix, ignore_errors=True)
    subprocess.run([cmake, "--install", build, "--component", "layer", "--prefix", str(prefix)],
                   check=True)
    # A wheel would hold a copy for each symbolic link, so only the name that lwgrp-run uses stays.
    library = prefix / "lib/liblwgrp_mpi.so"
    soname = library.with_name(os.readlink(library))
    library.resolve().replace(soname)
    library.unlink()


class BuildWithCMake(build_ext):
    def build_extension(self, ext: Extension) -> None:
        cmake = find("cmake", "Install CMake 3.20 or later.")
        mpicc = find(os.environ.get("MPICC", "mpicc"), "Set MPICC to the mpicc of mpi4py's MPI.")
        module = Path(self.get_ext_fullpath(ext.name))  # type: ignore[no-untyped-call]
        module.parent.mkdir(parents=True, exist_ok=True)
        # A new folder each time, since CMake would keep the MPI that it found before.
        with tempfile.TemporaryDirectory() as build:
            subprocess.run([cmake, "-S", str(ROOT), "-B", build, "-DBUILD_TESTING=OFF",
                            "-DLWGRP_FORTRAN=OFF", "-DLWGRP_PYTHON=ON",
                            "-DCMAKE_INSTALL_LIBDIR=lib",
                            f"-DMPI_C_COMPILER={mpicc}", f"-DPython3_EXECUTABLE={sys.executable}",
                            *shlex.split(os.environ.get("CMAKE_ARGS", ""))], check=True)
            jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(os.cpu_count() or 1)
            layer = ["lwgrp-run"] if Path(build, "layer/cmake_install.cmake").exists() else []
            subprocess.run([cmake, "--build", build, "--target", "lwgrp_python", *layer,
                            "-j", jobs], check=True)
            package = Path(build, "bindings/python/lwgrp")
            shutil.copy(package / module.name, module)
            shutil.copy(package / "_core.pyi", module.parent)
            if layer:
                install_layer(cmake, build, module.parent / "_layer")


setup(version=version(), ext_modules=[Extension("lwgrp._core", sources=[])],
      cmdclass={"build_ext": BuildWithCMake})
