# Sets lwgrp_has_layer if liblwgrp_mpi.so and lwgrp-run are to be built, and writes their wrappers.
#
# LWGRP_LAYER is ON, OFF, or AUTO to build them where that is possible.

set(LWGRP_LAYER AUTO CACHE STRING "Build the layer and lwgrp-run: ON, OFF, or AUTO for if possible")
set(lwgrp_has_layer FALSE)
if(NOT LWGRP_LAYER)
  return()
endif()

macro(lwgrp_layer_needs what)
  if(NOT (${ARGN}))
    if(NOT LWGRP_LAYER STREQUAL AUTO)
      message(FATAL_ERROR "LWGRP_LAYER is ${LWGRP_LAYER}, but the layer needs ${what}.")
    endif()
    message(STATUS "The layer is left out. It needs ${what}.")
    return()
  endif()
endmacro()

lwgrp_mpi_family(lwgrp_layer_family)
lwgrp_layer_needs("MPICH, Open MPI or the standard MPI ABI"
  lwgrp_layer_family MATCHES "MPICH|Open MPI|ABI")
lwgrp_layer_needs("dynamic linking, and an MPI that is a shared library"
  NOT "${CMAKE_C_FLAGS} ${CMAKE_EXE_LINKER_FLAGS}" MATCHES "(^| )-static(-pie)?( |$)"
  AND NOT "${MPI_C_LIBRARIES}" MATCHES "libmpi[a-z_]*[.]a")
find_package(Python3 3.8 QUIET COMPONENTS Interpreter)
lwgrp_layer_needs("Python 3.8 or later, which writes its wrappers" Python3_Interpreter_FOUND)

# Old programs still call the functions that MPI 3 has removed, and Open MPI hides those by default.
set(lwgrp_layer_definitions OMPI_OMIT_MPI1_COMPAT_DECLS=0)
set(lwgrp_layer_generated ${PROJECT_BINARY_DIR}/layer/generated)
file(MAKE_DIRECTORY ${lwgrp_layer_generated})
list(TRANSFORM MPI_C_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE lwgrp_flags)
foreach(lwgrp_definition ${MPI_C_COMPILE_DEFINITIONS} ${lwgrp_layer_definitions})
  list(APPEND lwgrp_flags -D${lwgrp_definition})
endforeach()
execute_process(COMMAND ${CMAKE_C_COMPILER} ${MPI_C_COMPILE_OPTIONS} ${lwgrp_flags} -E -P -x c
  ${PROJECT_SOURCE_DIR}/layer/base/mpi_headers.h -o ${lwgrp_layer_generated}/mpi.i
  COMMAND_ERROR_IS_FATAL ANY)

# The Fortran bindings of later releases read Open MPI's own structs in more places.
set(lwgrp_layer_is_tested TRUE)
if(lwgrp_layer_family STREQUAL "Open MPI")
  file(WRITE ${lwgrp_layer_generated}/release.c
    "#include <mpi.h>\nrelease OMPI_MAJOR_VERSION OMPI_MINOR_VERSION\n")
  execute_process(COMMAND ${CMAKE_C_COMPILER} ${lwgrp_flags} -E -P ${lwgrp_layer_generated}/release.c
    OUTPUT_VARIABLE lwgrp_output COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "\nrelease (4 1|5 0)\n" lwgrp_layer_is_tested "${lwgrp_output}")
endif()
lwgrp_layer_needs("release 4.1 or 5.0 of Open MPI" lwgrp_layer_is_tested)

file(GLOB lwgrp_generator ${PROJECT_SOURCE_DIR}/layer/generator/*.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${lwgrp_generator})
execute_process(
  COMMAND ${Python3_EXECUTABLE} -B -m generator ${lwgrp_layer_generated}/mpi.i
    ${lwgrp_layer_generated}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/layer
  COMMAND_ERROR_IS_FATAL ANY)

set(lwgrp_has_layer TRUE)
