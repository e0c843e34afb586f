# The sparse exchange, connect, adopted requests, the progress thread and the report of a stall.

target_sources(test-support PRIVATE support/parcels.c)

# Routing takes one round up to 4 members, two up to 16, and three up to 64.
suite(sparse SIZES 1 2 4 6)
suite(sparse SIZES 9 22 LABELS slow)
variants(FILES sparse IN synchronous dealt tiny checked SIZES 6)
variants(FILES sparse IN probing delayed SIZES 7 LABELS slow)
variants(FILES sparse IN few_tags_dealt SIZES 6)
suite(failures AS failures.sparse SIZES 6 LABELS slow
  ENVIRONMENT ${leaks} ${mixed} CK_RUN_CASE=a_sparse_exchange_or_connect_fails_cleanly)
suite(sparse AS sparse.large SIZES 6 LABELS large
  ENVIRONMENT CK_RUN_CASE=a_long_parcel_is_not_forwarded_or_copied
    LWGRP_TEST_PARCEL_BYTES=1073741824)

suite(adopt SIZES 1 3)
variants(FILES adopt IN delayed checked SIZES 2)

suite(turns SIZES 2)
variants(FILES turns IN mpi SIZES 2)
# Open MPI buffers up to 64 KiB over TCP.
check_symbol_exists(OPEN_MPI mpi.h lwgrp_has_open_mpi)
if(lwgrp_has_open_mpi)
  suite(turns AS turns.tcp SIZES 2 ENVIRONMENT ${tcp} ${mpi} LWGRP_TEST_BUFFERED=56000
    CK_RUN_CASE=both_may_send_first_what_mpi_would_buffer)
  set_tests_properties(turns.tcp.2 PROPERTIES PASS_REGULAR_EXPRESSION " s  both_may_send_first")
endif()

suite(progress SIZES 2 LABELS threads)
variants(FILES progress IN mpi dealt SIZES 3 LABELS threads)

# Through MPI, these waits would block inside it if they were not being checked.
suite(stall AS stall.mpi SIZES 6 ENVIRONMENT LWGRP_CHECK=1 ${mpi})
suite(stall SIZES 6 ENVIRONMENT LWGRP_CHECK=1 LABELS slow)

add_executable(blocked programs/blocked.c)
target_link_libraries(blocked PRIVATE lwgrp::lwgrp)
lwgrp_add_job(NAME blocked.thread RANKS 2 COMMAND blocked multiple TIMEOUT 60 LABELS threads
  ENVIRONMENT LWGRP_PROGRESS=thread)
lwgrp_add_job(NAME blocked.single RANKS 1 COMMAND blocked single ENVIRONMENT LWGRP_PROGRESS=thread)
lwgrp_add_job(NAME blocked.misspelt RANKS 1 COMMAND blocked multiple ENVIRONMENT LWGRP_PROGRESS=yes)
set_tests_properties(blocked.single PROPERTIES FAIL_REGULAR_EXPRESSION "ran to its end"
  PASS_REGULAR_EXPRESSION "lwgrp_comm_create: .*LWGRP_PROGRESS.* needs MPI_THREAD_MULTIPLE")
set_tests_properties(blocked.misspelt PROPERTIES FAIL_REGULAR_EXPRESSION "ran to its end"
  PASS_REGULAR_EXPRESSION "LWGRP_PROGRESS is .yes., but must be .thread.")

if(lwgrp_has_sessions)
  target_compile_definitions(blocked PRIVATE HAS_SESSIONS)
  lwgrp_add_job(NAME blocked.session RANKS 2 COMMAND blocked session TIMEOUT 60)
endif()

lwgrp_add_job(NAME lwgrp-bench.messages RANKS 3 COMMAND lwgrp-bench --threads
  --calls messages,patterns,holes,pending,sparse,overlap,idle_receive --groups permuted --sizes 8,64K
  --repetitions 1 --quiet)
