# What the tests start, load and preload.

function(layer_library name kind source)
  add_library(layer-${name} ${kind} ${source})
  add_dependencies(tests-layer layer-${name})
endfunction()

layer_library(visitor-library SHARED visitor.c)
target_link_libraries(layer-visitor-library PRIVATE layer-support)
layer_library(profiler SHARED profiler.c)
target_link_libraries(layer-profiler PRIVATE MPI::MPI_C)
layer_library(plugin MODULE plugin.c)
target_link_libraries(layer-plugin PRIVATE MPI::MPI_C)
layer_library(devices MODULE devices.c)
target_link_libraries(layer-devices PRIVATE ${CMAKE_DL_LIBS})
layer_library(gpu SHARED gpu.c)
set_target_properties(layer-gpu PROPERTIES OUTPUT_NAME cuda SOVERSION 1)

layer_c_program(visitor direct.c visitor.c)
layer_program(visitor-linked direct.c visitor.c)
target_link_libraries(layer-visitor-linked PRIVATE lwgrp::mpi layer-support)
layer_program(visitor-late late.c)
target_link_libraries(layer-visitor-late PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(layer-visitor-late PRIVATE VISITOR="$<TARGET_FILE:layer-visitor-library>")

layer_program(visitor-profiled direct.c visitor.c)
target_link_libraries(layer-visitor-profiled PRIVATE layer-profiler layer-support)
foreach(name bits collectives stranger)
  layer_c_program(${name} ${name}.c)
endforeach()

# A layer that was built with a sanitizer cannot be loaded into the system's own programs.
if(LWGRP_SANITIZE)
  return()
endif()

include(CheckCSourceCompiles)
set(CMAKE_REQUIRED_LINK_OPTIONS -fsanitize=address)
check_c_source_compiles("int main(void) { return 0; }" lwgrp_has_address_sanitizer)
if(lwgrp_has_address_sanitizer)
  layer_c_program(visitor-sanitized direct.c visitor.c)
  target_compile_options(layer-visitor-sanitized PRIVATE -fsanitize=address)
  target_link_options(layer-visitor-sanitized PRIVATE -fsanitize=address)
endif()

layer_test(launcher launcher.py 2 ARGUMENTS ${CMAKE_CURRENT_BINARY_DIR})
layer_test(choices choices.py 2 ARGUMENTS ${CMAKE_CURRENT_BINARY_DIR})
layer_test(other_tools other_tools.py 2 ARGUMENTS ${CMAKE_CURRENT_BINARY_DIR} LABELS slow)

# Open MPI's OpenSHMEM makes communicators through MPI's interface, and then looks inside them.
list(GET MPI_C_LIBRARIES 0 mpi_library)
get_filename_component(mpi_libraries ${mpi_library} DIRECTORY)
find_library(lwgrp_openshmem oshmem PATHS ${mpi_libraries} NO_DEFAULT_PATH)
lwgrp_mpi_family(family)
if(lwgrp_openshmem AND family STREQUAL "Open MPI")
  layer_c_program(shmem shmem.c)
  target_link_libraries(layer-shmem PRIVATE ${lwgrp_openshmem})
  # With its hooks on the allocator, release 4.1 crashes in shmem_finalize by itself.
  layer_job(shmem 2 COMMAND $<TARGET_FILE:layer-shmem> IN default
    ENVIRONMENT OMPI_MCA_memory=^patcher)
else()
  message(STATUS "The layer's test of OpenSHMEM is left out")
endif()
