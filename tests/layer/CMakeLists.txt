# The tests of the layer. Their programs are plain MPI programs, which check.py runs under it.
if(NOT TARGET lwgrp_mpi)
  return()
endif()

find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
add_custom_target(tests-layer)
add_dependencies(tests-layer lwgrp-run lwgrp_mpi lwgrp-yield)

add_dependencies(tests-threads lwgrp-run)

# Open MPI 5 has these calls, though it says that it is MPI 3.
include(CheckSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES MPI::MPI_C)
check_symbol_exists(MPI_Psend_init mpi.h lwgrp_has_mpi_4_calls)
check_symbol_exists(MPI_Send_c mpi.h lwgrp_has_large_counts)
set(mpi_4_calls $<$<BOOL:${lwgrp_has_mpi_4_calls}>:HAS_MPI_4_CALLS>)

add_library(layer-support STATIC support/completion.c support/suite.c ../support/random.c)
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

# layer_test(name script ranks ARGUMENTS argument... [LABELS label...])
function(layer_test name script ranks)
  cmake_parse_arguments(PARSE_ARGV 3 test "" "" "ARGUMENTS;LABELS")
  list(JOIN lwgrp_launcher "' '" mpiexec)
  add_test(NAME layer.${name} COMMAND Python3::Interpreter -B
    ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${script}
    "--mpiexec='${mpiexec}'" --lwgrp-run=$<TARGET_FILE:lwgrp-run> ${test_ARGUMENTS})
  # Open MPI's other kinds of window collide between disjoint communicators, and it complains about
  # TCP on a machine with no network.
  set_tests_properties(layer.${name} PROPERTIES PROCESSORS ${ranks} LABELS "layer;${test_LABELS}"
    ENVIRONMENT "${lwgrp_job_environment};OMPI_MCA_osc=sm;OMPI_MCA_btl=self,vader")
endfunction()

# layer_job(name ranks COMMAND word... [IN variant...] [REFERENCE program] [LABELS label...])
# The variants are listed in jobs.py.
function(layer_job name ranks)
  cmake_parse_arguments(PARSE_ARGV 2 job "" "REFERENCE" "COMMAND;IN;LABELS")
  list(TRANSFORM job_IN PREPEND --variant=)
  if(job_REFERENCE)
    list(APPEND job_IN --reference=$<TARGET_FILE:${job_REFERENCE}>)
  endif()
  layer_test(${name}.${ranks} check.py ${ranks} LABELS ${job_LABELS}
    ARGUMENTS --ranks=${ranks} ${job_IN} ${job_COMMAND})
endfunction()

# layer_suite(file ranks [layer_job's options])
function(layer_suite file ranks)
  if(NOT TARGET layer-${file})
    layer_c_program(${file} suites/${file}.c)
  endif()
  layer_job(${file} ${ranks} COMMAND $<TARGET_FILE:layer-${file}> ${ARGN})
endfunction()

set(suites arguments attributes constructors ending progress requests topologies windows)
if(lwgrp_has_mpi_4_calls)
  list(APPEND suites persistent)
endif()
foreach(file ${suites})
  layer_suite(${file} 3 IN default nodes)
  layer_suite(${file} 2 IN mpi thread LABELS slow)
endforeach()
layer_suite(threads 3 IN default nodes LABELS threads)
add_dependencies(tests-threads layer-threads)
layer_suite(real_objects 3)
layer_suite(company 3)
target_link_libraries(layer-company PRIVATE lwgrp::shared)
# A sanitizer adds its own bytes to each block.
if(NOT LWGRP_SANITIZE)
  layer_suite(capacity 2)
endif()

# Scripts compile these two. This target only tells clang-tidy how.
add_library(layer-sources OBJECT EXCLUDE_FROM_ALL applications/pdsyev.c ../consumer/plain.c)
target_link_libraries(layer-sources PRIVATE MPI::MPI_C)

add_subdirectory(languages)
add_subdirectory(programs)
add_subdirectory(random)
