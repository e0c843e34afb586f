function(add_example name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE lwgrp::lwgrp m)
endfunction()

foreach(name hello split matmul two-level node-writer)
  add_example(example-${name} ${name}.c)
endforeach()
add_example(example-sort
  sort/main.c sort/numbers.c sort/quicksort.c sort/team_lwgrp.c sort/team_mpi.c)
add_example(example-multigrid multigrid/main.c multigrid/grid.c)

# What scripts/demo runs.
add_example(demo-tour demo/tour.c)
add_example(demo-timing demo/timing.c)
add_library(demo-yield MODULE ${PROJECT_SOURCE_DIR}/tests/support/yield.c)
target_link_libraries(demo-yield PRIVATE ${CMAKE_DL_LIBS})
add_custom_target(demo)
add_dependencies(demo demo-tour demo-timing demo-yield)
