# What scripts/measure-layer and scripts/demo run. None of these programs is installed.
if(NOT TARGET lwgrp_mpi)
  return()
endif()

add_library(layer-bench-support OBJECT calls.c timing.c work.c)
target_compile_definitions(layer-bench-support PUBLIC _GNU_SOURCE)
target_link_libraries(layer-bench-support PUBLIC MPI::MPI_C ${CMAKE_DL_LIBS})

add_executable(lwgrp-layer-bench collectives.c counting.c local.c main.c messages.c objects.c
  other_collectives.c)
target_link_libraries(lwgrp-layer-bench PRIVATE layer-bench-support)

add_executable(lwgrp-layer-growth growth.c)
target_link_libraries(lwgrp-layer-growth PRIVATE layer-bench-support)
# GCC takes MPICH's MPI_STATUSES_IGNORE for an array that is too short.
target_compile_options(lwgrp-layer-growth PRIVATE $<$<C_COMPILER_ID:GNU>:-Wno-stringop-overflow>)

add_executable(demo-unchanged demo.c)
target_link_libraries(demo-unchanged PRIVATE MPI::MPI_C)

add_executable(demo-leaky leaky.c)
target_compile_options(demo-leaky PRIVATE -g)
target_link_libraries(demo-leaky PRIVATE MPI::MPI_C)
