# A plain MPI program in each language but C.

enable_language(CXX)
layer_program(cpp main.cpp)
target_compile_definitions(layer-cpp PRIVATE MPICH_SKIP_MPICXX OMPI_SKIP_MPICXX)
target_compile_options(layer-cpp PRIVATE -O0)
target_link_libraries(layer-cpp PRIVATE MPI::MPI_C)
layer_job(cpp 2 COMMAND $<TARGET_FILE:layer-cpp> ${everywhere})

if(lwgrp_has_fortran)
  add_library(layer-from-c OBJECT from_c.c)
  target_link_libraries(layer-from-c PRIVATE MPI::MPI_C)
  set(names mpif_h use_mpi mpi_f08)
  set(numbers 77 90 8)
  foreach(name number IN ZIP_LISTS names numbers)
    layer_program(${name} callbacks.F90 checks.F90 constants.F90 main.F90 requests.F90
      vectors.F90 $<TARGET_OBJECTS:layer-from-c>)
    set_target_properties(layer-${name} PROPERTIES Fortran_MODULE_DIRECTORY ${name})
    target_compile_definitions(layer-${name} PRIVATE BINDING=${number} ${mpi_4_calls})
    # The older bindings are not standard Fortran, and MPI fixes the arguments of a callback.
    target_compile_options(layer-${name} PRIVATE -O0
      "$<$<Fortran_COMPILER_ID:GNU>:-std=legacy;-w;-Wno-pedantic>")
    target_link_libraries(layer-${name} PRIVATE MPI::MPI_Fortran)
    layer_job(${name} 3 COMMAND $<TARGET_FILE:layer-${name}> ${everywhere})
  endforeach()
endif()

# The Python beside the launcher serves, if its mpi4py is for the same MPI.
get_filename_component(mpi_programs ${MPIEXEC_EXECUTABLE} DIRECTORY)
set(LWGRP_TEST_PYTHON ${mpi_programs}/python3 CACHE FILEPATH "A Python whose mpi4py uses this MPI")
execute_process(OUTPUT_VARIABLE vendor OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET
  COMMAND ${LWGRP_TEST_PYTHON} -c
    "import mpi4py; mpi4py.rc.initialize = False; from mpi4py import MPI; print(MPI.get_vendor()[0])")
lwgrp_mpi_family(family)
if(vendor STREQUAL family AND NOT LWGRP_SANITIZE)
  layer_job(mpi4py 2 COMMAND ${LWGRP_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/with_mpi4py.py
    IN default SLOW_IN light few ${on_nodes})
else()
  message(STATUS "The layer's test of mpi4py is left out")
endif()
