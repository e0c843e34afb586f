# What launcher.py starts and preloads.

function(layer_library name kind source)
  add_library(layer-${name} ${kind} ${source})
  add_dependencies(tests-layer layer-${name})
endfunction()

layer_library(visitor-library SHARED visitor.c)
target_link_libraries(layer-visitor-library PRIVATE layer-support)
layer_library(profiler MODULE profiler.c)
target_link_libraries(layer-profiler PRIVATE MPI::MPI_C)
layer_library(gpu SHARED gpu.c)
set_target_properties(layer-gpu PROPERTIES OUTPUT_NAME cuda SOVERSION 1)

layer_c_program(visitor direct.c visitor.c)
layer_program(visitor-linked direct.c visitor.c)
target_link_libraries(layer-visitor-linked PRIVATE lwgrp::mpi layer-support)
layer_program(visitor-late late.c)
target_link_libraries(layer-visitor-late PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(layer-visitor-late PRIVATE VISITOR="$<TARGET_FILE:layer-visitor-library>")

# A layer that was built with a sanitizer cannot be loaded into the system's own programs.
if(NOT LWGRP_SANITIZE)
  layer_test(launcher launcher.py 2 ARGUMENTS ${CMAKE_CURRENT_BINARY_DIR})
endif()
