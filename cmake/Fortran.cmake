# Sets lwgrp_has_fortran, and enables the language, if the module lwgrp_f08 is to be built.
#
# LWGRP_FORTRAN is ON, OFF, or AUTO to build it where that is possible. A parent project that has
# enabled Fortran gets AUTO, and any other gets OFF.

set(lwgrp_has_fortran FALSE)
if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(LWGRP_FORTRAN AUTO CACHE STRING "Build the Fortran module: ON, OFF, or AUTO for if possible")
elseif(CMAKE_Fortran_COMPILER_LOADED AND NOT DEFINED LWGRP_FORTRAN)
  set(LWGRP_FORTRAN AUTO)
endif()
if(NOT LWGRP_FORTRAN)
  return()
endif()

macro(lwgrp_fortran_needs what)
  if(NOT (${ARGN}))
    if(NOT LWGRP_FORTRAN STREQUAL AUTO)
      message(FATAL_ERROR "LWGRP_FORTRAN is ${LWGRP_FORTRAN}, but the Fortran module needs ${what}.")
    endif()
    message(STATUS "The Fortran module is left out. It needs ${what}.")
    return()
  endif()
endmacro()

# Neither has an mpi_f08, and FindMPI would take that of another MPI.
lwgrp_fortran_needs("an MPI with mpi_f08"
  NOT "${CMAKE_C_COMPILER} ${MPI_C_COMPILER}" MATCHES "smpicc|mpicc_abi")

find_package(Python3 3.8 QUIET COMPONENTS Interpreter)
lwgrp_fortran_needs("Python 3.8 or later, which writes its interfaces" Python3_Interpreter_FOUND)

include(CheckLanguage)
check_language(Fortran)
lwgrp_fortran_needs("a Fortran compiler" CMAKE_Fortran_COMPILER)
enable_language(Fortran)

# The Fortran wrapper must come from the same MPI as the C one, so look beside that.
if(NOT MPI_Fortran_COMPILER AND MPI_C_COMPILER MATCHES "^(.*/)mpicc([^/]*)$")
  set(lwgrp_mpifort ${CMAKE_MATCH_1}mpifort${CMAKE_MATCH_2})
  if(EXISTS ${lwgrp_mpifort})
    set(MPI_Fortran_COMPILER ${lwgrp_mpifort} CACHE FILEPATH "MPI compiler for Fortran" FORCE)
  endif()
endif()
find_package(MPI QUIET COMPONENTS ${lwgrp_languages} Fortran)
lwgrp_fortran_needs("an mpi_f08 that ${CMAKE_Fortran_COMPILER} can use"
  MPI_Fortran_FOUND AND MPI_Fortran_HAVE_F08_MODULE)

lwgrp_mpi_family(lwgrp_c_family)
lwgrp_fortran_mpi_matches(lwgrp_same_mpi "${lwgrp_c_family}")
lwgrp_fortran_needs("the mpi_f08 of ${lwgrp_c_family}; set MPI_Fortran_COMPILER" lwgrp_same_mpi)

# Each Fortran compiler has its own layout for arrays, and so its own copy of this header. Debian's
# Clang, for one, does not look among GCC's headers.
get_filename_component(lwgrp_fortran_home ${CMAKE_Fortran_COMPILER} DIRECTORY)
find_file(lwgrp_fortran_header ISO_Fortran_binding.h
  HINTS ${CMAKE_Fortran_IMPLICIT_LINK_DIRECTORIES} ${CMAKE_Fortran_IMPLICIT_INCLUDE_DIRECTORIES}
    ${lwgrp_fortran_home}/..
  PATH_SUFFIXES include include/flang NO_DEFAULT_PATH)
lwgrp_fortran_needs("the header ISO_Fortran_binding.h of Fortran 2018" lwgrp_fortran_header)

# Earlier versions describe some arrays wrongly to C.
lwgrp_fortran_needs("gfortran 12 or later"
  NOT (CMAKE_Fortran_COMPILER_ID STREQUAL GNU AND CMAKE_Fortran_COMPILER_VERSION VERSION_LESS 12))

lwgrp_fortran_needs("compilers that share their sanitizers"
  NOT "${LWGRP_SANITIZE} ${CMAKE_C_FLAGS}" MATCHES "^[a-z]|-fsanitize"
  OR CMAKE_C_COMPILER_ID STREQUAL CMAKE_Fortran_COMPILER_ID)

# For a source that includes mpif.h, which is not standard Fortran and has many unused names.
function(lwgrp_allow_mpif_h source)
  if(CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "-std=legacy;-w")
  endif()
endfunction()

set(lwgrp_has_fortran TRUE)
