add_executable(lwgrp-bench
  catalog.c clock.c collectives.c constructors.c holes.c indexing.c lifetimes.c live.c main.c
  measure.c messages.c meter.c options.c patterns.c pending.c progress.c report.c sleepers.c sparse.c
  support.c team.c)
target_link_libraries(lwgrp-bench PRIVATE lwgrp::lwgrp)

# meter.c stands between the library and these functions. smpicc renames the last four by macro.
set(metered
  MPI_Isend MPI_Issend MPI_Send MPI_Sendrecv malloc calloc realloc free
  smpi_shared_malloc_intercept smpi_shared_calloc_intercept smpi_shared_realloc_intercept
  smpi_shared_free)
list(TRANSFORM metered PREPEND "LINKER:--wrap=")
target_link_options(lwgrp-bench PRIVATE ${metered})

install(TARGETS lwgrp-bench)

add_subdirectory(layer)
