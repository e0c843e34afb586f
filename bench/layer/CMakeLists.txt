# What scripts/measure-layer and scripts/demo run. Neither program is installed.
if(NOT TARGET lwgrp_mpi)
  return()
endif()

add_executable(lwgrp-layer-bench
  calls.c collectives.c local.c main.c messages.c objects.c other_collectives.c timing.c work.c)
target_compile_definitions(lwgrp-layer-bench PRIVATE _GNU_SOURCE)
target_link_libraries(lwgrp-layer-bench PRIVATE MPI::MPI_C ${CMAKE_DL_LIBS})

add_executable(demo-unchanged demo.c)
target_link_libraries(demo-unchanged PRIVATE MPI::MPI_C)
