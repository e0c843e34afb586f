# The tests of the layer. Their programs are plain MPI programs, which check.py runs under it.
if(NOT TARGET lwgrp_mpi)
  return()
endif()

find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
add_custom_target(tests-layer)
add_dependencies(tests-layer lwgrp-run lwgrp-tune lwgrp_mpi lwgrp-yield)

add_dependencies(tests-threads lwgrp-run)

# Open MPI 5 has these calls, though it says that it is MPI 3.
include(CheckSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES MPI::MPI_C)
check_symbol_exists(MPI_Psend_init mpi.h lwgrp_has_mpi_4_calls)
check_symbol_exists(MPI_Send_c mpi.h lwgrp_has_large_counts)
check_symbol_exists(MPIX_Comm_failure_get_acked mpi.h lwgrp_has_failure_calls)
set(mpi_4_calls $<$<BOOL:${lwgrp_has_mpi_4_calls}>:HAS_MPI_4_CALLS>)

add_library(layer-support STATIC support/completion.c support/holdup.c support/kinds.c
  support/suite.c ../support/random.c)
set_target_properties(layer-support PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(layer-support PUBLIC support ../support)
target_compile_definitions(layer-support PUBLIC _GNU_SOURCE)
# GCC takes MPICH's MPI_STATUSES_IGNORE for an array that is too short.
target_compile_options(layer-support PUBLIC -O1 -Wno-missing-field-initializers
  -Wno-deprecated-declarations $<$<C_COMPILER_ID:GNU>:-Wno-stringop-overflow>)
target_link_libraries(layer-support PUBLIC MPI::MPI_C Threads::Threads)

function(layer_program name)
  add_executable(layer-${name} ${ARGN})
  add_dependencies(tests-layer layer-${name})
endfunction()

function(layer_c_program name)
  layer_program(${ARGV})
  target_link_libraries(layer-${name} PRIVATE layer-support)
endfunction()

# layer_test(name script ranks ARGUMENTS argument... [ENVIRONMENT VAR=value...] [LABELS label...])
function(layer_test name script ranks)
  cmake_parse_arguments(PARSE_ARGV 3 test "" "" "ARGUMENTS;ENVIRONMENT;LABELS")
  list(JOIN lwgrp_launcher "' '" mpiexec)
  add_test(NAME layer.${name} COMMAND Python3::Interpreter -B
    ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${script}
    "--mpiexec='${mpiexec}'" --lwgrp-run=$<TARGET_FILE:lwgrp-run> ${test_ARGUMENTS})
  # Open MPI's other kinds of window collide between disjoint communicators, and it complains about
  # TCP on a machine with no network.
  set(environment ${lwgrp_job_environment} OMPI_MCA_osc=sm OMPI_MCA_btl=self,vader
    ${leaks}:print_suppressions=0
    ${test_ENVIRONMENT})
  set_tests_properties(layer.${name} PROPERTIES PROCESSORS ${ranks} LABELS "layer;${test_LABELS}"
    ENVIRONMENT "${environment}")
endfunction()

# layer_job(name ranks COMMAND word... [IN variant...] [SLOW_IN variant...] [REFERENCE program]
#           [PRELOAD library] [ENVIRONMENT VAR=value...] [LABELS label...])
#
# jobs.py lists the parts of a variant. Those after SLOW_IN make a second test, with the label slow.
function(layer_job name ranks)
  cmake_parse_arguments(PARSE_ARGV 2 job "" "PRELOAD;REFERENCE"
    "COMMAND;ENVIRONMENT;IN;LABELS;SLOW_IN")
  set(arguments --ranks=${ranks} ${job_COMMAND})
  if(job_REFERENCE)
    list(PREPEND arguments --reference=$<TARGET_FILE:${job_REFERENCE}>)
  endif()
  if(job_PRELOAD)
    list(PREPEND arguments --preload=$<TARGET_FILE:${job_PRELOAD}>)
  endif()
  list(TRANSFORM job_IN PREPEND --variant=)
  list(TRANSFORM job_SLOW_IN PREPEND --variant=)
  if(job_IN)
    layer_test(${name}.${ranks} check.py ${ranks} ARGUMENTS ${job_IN} ${arguments}
      ENVIRONMENT ${job_ENVIRONMENT} LABELS ${job_LABELS})
  endif()
  if(job_SLOW_IN)
    layer_test(${name}.${ranks}.more check.py ${ranks} ARGUMENTS ${job_SLOW_IN} ${arguments}
      ENVIRONMENT ${job_ENVIRONMENT} LABELS slow ${job_LABELS})
  endif()
endfunction()

# layer_suite(file ranks [layer_job's options])
function(layer_suite file ranks)
  if(NOT TARGET layer-${file})
    layer_c_program(${file} suites/${file}.c)
    target_compile_definitions(layer-${file} PRIVATE ${mpi_4_calls})
  endif()
  layer_job(${file} ${ranks} COMMAND $<TARGET_FILE:layer-${file}> ${ARGN})
endfunction()

# Real communicators, light ones, and light children of real ones; on one node and on several.
set(on_a_node default light few)
set(on_nodes nodes light+nodes one+nodes)
set(everywhere IN ${on_a_node} SLOW_IN ${on_nodes})

foreach(file arguments attributes constructors ending foreign_requests windows)
  layer_suite(${file} 3 ${everywhere} few+check)
endforeach()
foreach(file buffered progress real_objects requests)
  layer_suite(${file} 3 ${everywhere} few+thread few+check)
endforeach()
layer_suite(turns 2 ${everywhere})
layer_suite(topologies 3 ${everywhere} few+lwgrp)
layer_suite(errors 3 ${everywhere} off)
target_compile_definitions(layer-errors PRIVATE
  $<$<BOOL:${lwgrp_has_failure_calls}>:HAS_FAILURE_CALLS>)
layer_suite(habits 3 ${everywhere} REFERENCE layer-habits)
layer_suite(credit 3 IN eight SLOW_IN eight+nodes eight+lwgrp)
layer_suite(descent 3 IN few few+nodes SLOW_IN few+lwgrp)
layer_job(windows.many 2 SLOW_IN default light
  COMMAND $<TARGET_FILE:layer-windows> a_merged_communicator_has_as_many_windows_as_mpi_allows)
if(lwgrp_has_mpi_4_calls)
  layer_suite(persistent 3 ${everywhere} few+lwgrp few+check)
  layer_suite(sessions 3 ${everywhere} LABELS threads
    ENVIRONMENT TSAN_OPTIONS=suppressions=${PROJECT_SOURCE_DIR}/tests/support/mpi-locks.supp)
  layer_job(sessions.late 2 COMMAND $<TARGET_FILE:layer-sessions> late IN light SLOW_IN default
    LABELS threads)
  add_dependencies(tests-threads layer-sessions)
endif()
layer_suite(threads 3 ${everywhere} few+check LABELS threads)
add_dependencies(tests-threads layer-threads)
layer_suite(company 3 ${everywhere})
target_link_libraries(layer-company PRIVATE lwgrp::shared)

# Open MPI connects two jobs only by TCP.
layer_suite(spawn 2 ${everywhere} few+check
  ENVIRONMENT OMPI_MCA_btl=self,vader,tcp OMPI_MCA_btl_tcp_if_include=lo)

# A sanitizer adds its own bytes to each block, and refuses RTLD_DEEPBIND.
if(NOT LWGRP_SANITIZE)
  layer_suite(capacity 2 IN default light SLOW_IN one+nodes)
  layer_suite(bypass 2 IN default SLOW_IN nodes)
  target_link_libraries(layer-bypass PRIVATE ${CMAKE_DL_LIBS})
  target_compile_definitions(layer-bypass PRIVATE PLUGIN="$<TARGET_FILE:layer-plugin>")
endif()

# Scripts compile these, or builds for another MPI do. This target only tells clang-tidy how.
add_library(layer-sources OBJECT EXCLUDE_FROM_ALL applications/pdsyev.c ../consumer/plain.c
  gpu/device_buffers.c gpu/driver.c programs/shmem.c)
target_link_libraries(layer-sources PRIVATE layer-support)

add_subdirectory(gpu)
add_subdirectory(languages)
add_subdirectory(places)
add_subdirectory(programs)
add_subdirectory(random)
