find_package(PkgConfig REQUIRED)
pkg_check_modules(check REQUIRED IMPORTED_TARGET check)
include(MpiJob.cmake)

# The library with its calls to the system renamed, so that the tests count those and no others.
set(counted ${CMAKE_CURRENT_BINARY_DIR}/liblwgrp-counted.a)
foreach(function malloc calloc realloc free pthread_mutex_lock socket posix_fallocate mmap
    process_vm_readv getpid access madvise)
  list(APPEND renames --redefine-sym ${function}=counted_${function})
endforeach()
add_custom_command(OUTPUT ${counted} DEPENDS lwgrp::lwgrp
  COMMAND ${CMAKE_OBJCOPY} ${renames} $<TARGET_FILE:lwgrp::lwgrp> ${counted})
add_custom_target(test-library DEPENDS ${counted})

add_library(test-support OBJECT
  support/affine.c support/counts.c support/entries.c support/harness.c support/layers.c
  support/layouts.c support/ledger.c support/members.c support/oracle.c support/overlap.c
  support/random.c support/shapes.c support/system.c support/trial.c)
add_dependencies(test-support test-library)
target_compile_definitions(test-support PUBLIC _GNU_SOURCE)
# The tests spend their time in the library and in MPI, so a lighter optimiser only saves build time.
target_compile_options(test-support PUBLIC -Wno-missing-field-initializers -O1)
target_include_directories(test-support PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(test-support PUBLIC ${counted} MPI::MPI_C Threads::Threads PkgConfig::check m
  ${CMAKE_DL_LIBS})

# suite(file [AS name] SIZES n... [lwgrp_add_job's options]): the tests name.n run file.c.
function(suite file)
  cmake_parse_arguments(PARSE_ARGV 1 suite "" "AS;TIMEOUT" "SIZES;ENVIRONMENT;LABELS")
  if(NOT TARGET test-${file})
    add_executable(test-${file} ${file}.c)
    target_link_libraries(test-${file} PRIVATE test-support)
  endif()
  if(NOT suite_AS)
    set(suite_AS ${file})
  endif()
  foreach(size ${suite_SIZES})
    lwgrp_add_job(NAME ${suite_AS}.${size} RANKS ${size} COMMAND test-${file} ${size}
      ENVIRONMENT ${suite_ENVIRONMENT} LABELS ${suite_LABELS} TIMEOUT ${suite_TIMEOUT})
  endforeach()
endfunction()

# scripts/test leaves out the tests that are labelled slow or large. CI runs them too.
foreach(file collectives descriptors splits)
  suite(${file} SIZES 1 2 3 4 5 6 8)
  suite(${file} SIZES 7 9 13 16 17 LABELS slow)
endforeach()
suite(splits SIZES 33 LABELS slow)
suite(levels SIZES 1 2 4 7)
suite(levels SIZES 13 LABELS slow)
suite(nodes SIZES 8)
suite(nodes SIZES 15 LABELS slow)
suite(node_costs SIZES 8)
suite(reproducible SIZES 8)
suite(reproducible SIZES 13 LABELS slow)
suite(groups SIZES 1 2 5 8)
suite(groups SIZES 13 LABELS slow)
suite(index SIZES 1 2 6 9)
suite(index SIZES 17 40 LABELS slow) # a grid is kept as runs up to 33 members
suite(tables SIZES 1)
target_sources(test-tables PRIVATE ../src/group/outline.c ../src/group/table.c)
target_include_directories(test-tables PRIVATE ../src)
suite(cases SIZES 1 2 3 5 6 7)
suite(blocks SIZES 1 5)
suite(kernels SIZES 2)
suite(isolation SIZES 2 5)
suite(stress SIZES 1 2 6 9)
suite(requests SIZES 2 5)
suite(exhaustion SIZES 3 LABELS slow)
suite(channels SIZES 3)
suite(bad_collectives SIZES 3)
suite(bad_groups SIZES 3)
suite(lengths SIZES 3)
suite(room SIZES 1 3)
suite(costs SIZES 10 LABELS slow)
suite(costs AS costs.steady SIZES 2
  ENVIRONMENT CK_RUN_CASE=a_short_nonblocking_call_allocates_nothing_in_the_steady_state)
suite(costs AS costs.splits SIZES 33 LABELS slow
  ENVIRONMENT CK_RUN_CASE=a_split_keeps_to_its_rounds_and_bytes)
suite(tuning SIZES 8 ENVIRONMENT LWGRP_TUNE=scan=linear,shared=0)
suite(growth SIZES 2 ENVIRONMENT LWGRP_CHECK=1 LABELS slow)
suite(shared_memory SIZES 3)
suite(shared_memory SIZES 2 8 LABELS slow)
suite(segments SIZES 4)
suite(ring_buffer SIZES 1 LABELS threads)
suite(cells SIZES 1 LABELS threads)
target_sources(test-cells PRIVATE ../src/transport/shared/cells.c ../src/transport/shared/multicast.c
  ../src/transport/shared/bypass.c ../src/transport/common/prefetching.c)
target_include_directories(test-cells PRIVATE ../src)
suite(counters SIZES 8)
suite(multicast SIZES 16 LABELS slow)
suite(bypass SIZES 1)
target_sources(test-bypass PRIVATE ../src/transport/shared/bypass.c ../src/transport/common/prefetching.c)
target_include_directories(test-bypass PRIVATE ../src)
suite(threads SIZES 2 3 LABELS threads)
suite(thread_stress SIZES 2 4 LABELS threads)
# Without huge pages, most of the time goes to page faults.
set(huge_pages GLIBC_TUNABLES=glibc.malloc.hugetlb=1)
suite(large SIZES 2 LABELS large TIMEOUT 1800 ENVIRONMENT ${huge_pages})
# The long data goes between ranks 0 and 1, so here MPI carries it.
suite(large AS large.mixed SIZES 3 LABELS large TIMEOUT 1800
  ENVIRONMENT ${huge_pages} LWGRP_TEST_NODES=abb)
set_tests_properties(large.2 large.mixed.3 PROPERTIES RUN_SERIAL ON)

# It may be asked to run for long. The harness still ends a hang.
suite(differential SIZES 2 3 6 TIMEOUT 86400)
suite(differential SIZES 10 TIMEOUT 86400 LABELS slow)
target_compile_definitions(test-differential PRIVATE BUILD_DIRECTORY="${PROJECT_BINARY_DIR}")

# Above, all ranks share one node. The same suites must pass by every other route, however MPI times
# its messages, and with no false alarm when they are checked.
set(mpi LWGRP_TUNE=shared=0)
set(uneven LWGRP_TEST_NODES=abbbbbcc)
set(dealt LWGRP_TEST_NODES=aba LWGRP_TEST_LAYER=delayed)
set(lanes LWGRP_TEST_NODES=aaabbb LWGRP_TUNE=levels=2 LWGRP_TEST_LAYER=synchronous)
set(searched LWGRP_TEST_NODES=abbacb LWGRP_TUNE=levels=2,split.small=0)
set(tiny LWGRP_TUNE=shared=6K,shared.eager=1K)
set(two_cells LWGRP_TUNE=shared=68K,multicast=1,bcast.short=64,segment=1K LWGRP_TEST_DOMAINS=aaab)
set(domains LWGRP_TEST_DOMAINS=abbbbbcc LWGRP_TUNE=levels=2,shared.pull=off)
set(dealt_domains LWGRP_TEST_DOMAINS=ab LWGRP_TUNE=levels=2,lanes.long=64,multicast=1,shared.pull=on)
set(tiers LWGRP_TEST_NODES=aaaabbbb LWGRP_TEST_DOMAINS=aabb LWGRP_TUNE=levels=2,lanes.long=64)
set(searched_tiers LWGRP_TEST_NODES=abaabaab LWGRP_TEST_DOMAINS=aabbb LWGRP_TUNE=levels=2,split.small=0)
set(no_pull LWGRP_TUNE=shared=6K,shared.eager=1K,shared.pull=off)
set(pull LWGRP_TUNE=shared.eager=1K,shared.pull=on)
set(device LWGRP_TUNE=device=1 LWGRP_TEST_NODES=aab)
set(synchronous ${mpi} LWGRP_TEST_LAYER=synchronous)
set(delayed ${mpi} LWGRP_TEST_LAYER=delayed)
set(probing ${mpi} LWGRP_TEST_LAYER=probing)
set(checked LWGRP_CHECK=1 LWGRP_TEST_NODES=aab)

# variants(FILES file... IN variant... SIZES n... [LABELS label]): the tests file.variant.n.
function(variants)
  cmake_parse_arguments(PARSE_ARGV 0 each "" "" "FILES;IN;SIZES;LABELS;ENVIRONMENT")
  foreach(file ${each_FILES})
    foreach(variant ${each_IN})
      suite(${file} AS ${file}.${variant} SIZES ${each_SIZES} LABELS ${each_LABELS}
        ENVIRONMENT ${${variant}} ${each_ENVIRONMENT})
    endforeach()
  endforeach()
endfunction()

set(core collectives descriptors splits levels groups stress)
variants(FILES ${core} IN synchronous delayed checked tiny SIZES 6)
variants(FILES ${core} cases differential IN uneven SIZES 8)
variants(FILES ${core} cases differential IN dealt mpi SIZES 5)
variants(FILES collectives stress cases IN lanes SIZES 6)
variants(FILES stress groups IN searched SIZES 6)
variants(FILES collectives splits stress cases differential IN domains tiers SIZES 8)
variants(FILES collectives groups stress differential IN dealt_domains SIZES 6)
variants(FILES groups stress differential IN searched_tiers SIZES 8)
variants(FILES collectives stress differential IN two_cells SIZES 5)
set(two_cells_unpulled LWGRP_TUNE=shared=68K,shared.pull=off)
variants(FILES multicast IN two_cells two_cells_unpulled SIZES 9 LABELS slow)
variants(FILES collectives splits stress IN probing SIZES 3)
variants(FILES collectives IN synchronous delayed tiny SIZES 2)
variants(FILES differential IN tiny pull no_pull SIZES 3)
variants(FILES stress IN pull no_pull SIZES 3)
variants(FILES differential room IN device SIZES 3)
variants(FILES requests isolation IN synchronous delayed dealt tiny SIZES 3)
set(leaks LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/mpi-leaks.supp)
variants(FILES lengths IN mpi SIZES 3 ENVIRONMENT ${leaks})
variants(FILES bad_collectives IN mpi SIZES 3)
variants(FILES lengths IN tiny SIZES 3)
variants(FILES room IN lanes SIZES 6)
variants(FILES room IN dealt probing SIZES 3)
variants(FILES kernels IN mpi SIZES 2)
variants(FILES blocks IN lanes SIZES 6)
# A sanitizer's frames are larger, and so is the first call of a function with lazy binding.
if(NOT LWGRP_SANITIZE AND CMAKE_BUILD_TYPE MATCHES "^Rel")
  suite(stack SIZES 5 ENVIRONMENT LD_BIND_NOW=1)
  variants(FILES stack IN lanes SIZES 6 ENVIRONMENT LD_BIND_NOW=1)
endif()
foreach(case a_sender_cannot_flood_a_member_that_is_busy_in_mpi
    a_call_or_a_test_looks_at_a_bounded_share_of_the_waiting_groups)
  string(REGEX MATCH "flood|waiting" word ${case})
  suite(growth AS growth.${word} SIZES 2 ENVIRONMENT CK_RUN_CASE=${case})
  suite(growth AS growth.${word}.mpi SIZES 2 LABELS slow ENVIRONMENT ${mpi} CK_RUN_CASE=${case})
endforeach()
suite(growth AS growth.pending.mpi SIZES 2
  ENVIRONMENT ${mpi} CK_RUN_CASE=pending_messages_add_a_bounded_number_of_tests_to_each)
variants(FILES threads IN synchronous delayed checked tiny SIZES 2 LABELS threads)
variants(FILES thread_stress IN dealt tiny no_pull probing SIZES 3 LABELS threads)
variants(FILES thread_stress IN searched two_cells dealt_domains SIZES 4 LABELS threads)
suite(checking SIZES 3 6 ENVIRONMENT LWGRP_CHECK=1)

set(mixed LWGRP_TEST_NODES=aab)
suite(failures SIZES 3 ENVIRONMENT ${leaks})
variants(FILES failures IN mpi mixed tiny no_pull SIZES 3 ENVIRONMENT ${leaks})
variants(FILES failures lengths IN probing SIZES 3 LABELS slow ENVIRONMENT ${leaks})

set(two_nodes LWGRP_TEST_NODES=abba LWGRP_TUNE=levels=2)
variants(FILES failures IN two_nodes two_cells dealt_domains SIZES 4 LABELS slow ENVIRONMENT ${leaks})
suite(costs AS costs.nodes SIZES 9 LABELS slow ENVIRONMENT LWGRP_TEST_NODES=aaaabbccc
  CK_RUN_CASE=scratch_for_a_long_message_is_within_twice_the_callers_buffers)

# Over TCP, a long send moves only while its sender is in MPI.
set(tcp MPIR_CVAR_NOLOCAL=1 UCX_TLS=tcp,self UCX_NET_DEVICES=lo FI_PROVIDER=tcp FI_TCP_IFACE=lo
  OMPI_MCA_pml=ob1 OMPI_MCA_btl=tcp,self OMPI_MCA_btl_tcp_if_include=lo
  LWGRP_TEST_SKIP_FINALIZE=1)
suite(shared_memory AS shared_memory.tcp SIZES 2
  ENVIRONMENT ${tcp} CK_RUN_CASE=a_wait_lets_mpi_advance_the_programs_own_send)
set_tests_properties(shared_memory.tcp.2 PROPERTIES PASS_REGULAR_EXPRESSION " s  a_wait_lets_mpi")

# Open MPI 5 has sessions, though it says that it is MPI 3.
include(CheckSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES MPI::MPI_C)
check_symbol_exists(MPI_Session_init mpi.h lwgrp_has_sessions)

# Nodes as large as real ones, where the rings are small and a split counts in place of gathering.
suite(splits SIZES 65 130 LABELS slow)
suite(full_node SIZES 128 LABELS slow)
suite(differential AS differential.tiers SIZES 40 LABELS slow ENVIRONMENT LWGRP_TEST_ROUNDS=30
  LWGRP_TEST_NODES=aaaaaaaaaaaaaaaaaaaabbbbbbbbbbbbbbbbbbbb LWGRP_TEST_DOMAINS=aaaaabbbbb)
suite(groups SIZES 65 LABELS slow)
suite(differential SIZES 65 130 LABELS slow ENVIRONMENT LWGRP_TEST_ROUNDS=12)
suite(traffic SIZES 130 LABELS slow ENVIRONMENT LWGRP_TEST_ROUNDS=1)

include(messages.cmake)
include(progress.cmake)
add_subdirectory(bindings)
add_subdirectory(programs)
add_subdirectory(examples)

lwgrp_add_job(NAME lwgrp-bench RANKS 3 COMMAND lwgrp-bench --calls splits,lifetimes,collectives,nonblocking,live,indexing
  --algorithms all --groups whole,permuted --sizes 8,64K --live 100 --repetitions 1 --quiet)
add_subdirectory(layer)
