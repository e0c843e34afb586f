# The examples check their own results, so these only vary the job.

foreach(ranks 1 7)
  foreach(example hello split matmul two-level node-writer sort multigrid)
    lwgrp_add_job(NAME example-${example}.${ranks} RANKS ${ranks} COMMAND example-${example})
  endforeach()
  lwgrp_add_job(NAME demo-tour.${ranks} RANKS ${ranks} COMMAND demo-tour)
endforeach()

# Its second group is a grid of 3 by 2, whose rows are connected.
lwgrp_add_job(NAME example-multigrid.15 RANKS 15 COMMAND example-multigrid LABELS slow)
lwgrp_add_job(NAME example-multigrid.6 RANKS 6 COMMAND example-multigrid ENVIRONMENT LWGRP_CHECK=1)

# Two pretend nodes, one of them in two pieces.
foreach(example two-level node-writer)
  set(more : ${MPIEXEC_NUMPROC_FLAG} 2 $<TARGET_FILE:example-${example}>)
  lwgrp_add_job(NAME example-${example}.nodes RANKS 1
    COMMAND example-${example} a ${more} b ${more} a)
endforeach()

foreach(count 12 13 14 200)
  lwgrp_add_job(NAME example-sort.of-${count} RANKS 13 COMMAND example-sort -n ${count})
endforeach()

function(sort_files suite ranks)
  add_test(NAME example-sort.${suite} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/sort-files ${suite}
    ${lwgrp_launcher} ${ranks} $<TARGET_FILE:example-sort>)
  set_tests_properties(example-sort.${suite} PROPERTIES
    ENVIRONMENT "${lwgrp_job_environment}" TIMEOUT 600)
endfunction()
sort_files(sorts 5)
sort_files(refuses 2)
set_tests_properties(example-sort.sorts example-sort.refuses PROPERTIES LABELS slow)
