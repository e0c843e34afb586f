# What scripts/measure-layer and scripts/demo run. None of these programs is installed.
if(NOT TARGET lwgrp_mpi)
  return()
endif()

add_executable(lwgrp-layer-bench calls.c collectives.c counting.c local.c main.c messages.c
  objects.c other_collectives.c timing.c work.c)
add_executable(lwgrp-layer-growth calls.c growth.c timing.c work.c)
foreach(program lwgrp-layer-bench lwgrp-layer-growth)
  target_compile_definitions(${program} PRIVATE _GNU_SOURCE)
  target_link_libraries(${program} PRIVATE MPI::MPI_C ${CMAKE_DL_LIBS})
endforeach()
# GCC takes MPICH's MPI_STATUSES_IGNORE for an array that is too short.
target_compile_options(lwgrp-layer-growth PRIVATE $<$<C_COMPILER_ID:GNU>:-Wno-stringop-overflow>)

add_executable(demo-unchanged demo.c)
target_link_libraries(demo-unchanged PRIVATE MPI::MPI_C)
