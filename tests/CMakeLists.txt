find_package(PkgConfig REQUIRED)
pkg_check_modules(check REQUIRED IMPORTED_TARGET check)
include(MpiJob.cmake)

# The library with its calls to the allocator renamed, so that the tests count those and no others.
set(counted ${CMAKE_CURRENT_BINARY_DIR}/liblwgrp-counted.a)
foreach(function malloc calloc realloc free pthread_mutex_lock)
  list(APPEND renames --redefine-sym ${function}=counted_${function})
endforeach()
add_custom_command(OUTPUT ${counted} DEPENDS lwgrp::lwgrp
  COMMAND ${CMAKE_OBJCOPY} ${renames} $<TARGET_FILE:lwgrp::lwgrp> ${counted})
add_custom_target(test-library DEPENDS ${counted})

add_library(test-support OBJECT
  support/affine.c support/entries.c support/harness.c support/layers.c support/layouts.c
  support/ledger.c support/members.c support/oracle.c support/random.c support/shapes.c
  support/trial.c)
add_dependencies(test-support test-library)
target_compile_definitions(test-support PUBLIC _GNU_SOURCE)
target_compile_options(test-support PUBLIC -Wno-missing-field-initializers)
target_include_directories(test-support PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(test-support PUBLIC ${counted} MPI::MPI_C Threads::Threads PkgConfig::check)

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

set(all_sizes 1 2 3 4 5 6 7 8 9 13 16 17)
suite(collectives SIZES ${all_sizes})
suite(descriptors SIZES ${all_sizes})
suite(splits SIZES ${all_sizes} 33)
suite(levels SIZES 1 2 4 7 13)
suite(groups SIZES 1 2 5 8 13)
suite(cases SIZES 1 2 3 5 6 7)
suite(kernels SIZES 2)
suite(isolation SIZES 2 5)
suite(stress SIZES 1 2 6 9)
suite(requests SIZES 2 5)
suite(exhaustion SIZES 3)
suite(channels SIZES 3)
suite(bad_collectives SIZES 3)
suite(bad_groups SIZES 3)
suite(failures SIZES 3
  ENVIRONMENT LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/mpi-leaks.supp)
suite(costs SIZES 10)
suite(tuning SIZES 8 ENVIRONMENT LWGRP_TUNE=scan=linear)
suite(threads SIZES 2 3 LABELS threads)
# Without huge pages, most of the time goes to page faults.
suite(large SIZES 2 3 LABELS large TIMEOUT 1800 ENVIRONMENT GLIBC_TUNABLES=glibc.malloc.hugetlb=1)
set_tests_properties(large.2 large.3 PROPERTIES RUN_SERIAL ON)

# It may be asked to run for long. The harness still ends a hang.
suite(differential SIZES 2 3 6 10 TIMEOUT 86400)
target_compile_definitions(test-differential PRIVATE BUILD_DIRECTORY="${PROJECT_BINARY_DIR}")

# The same suites must pass however MPI times its messages, and raise no false alarm when checked.
suite(checking SIZES 3 6 ENVIRONMENT LWGRP_CHECK=1)
set(synchronous LWGRP_TEST_LAYER=synchronous)
set(delayed LWGRP_TEST_LAYER=delayed)
set(checked LWGRP_CHECK=1)
foreach(variant synchronous delayed checked)
  foreach(file collectives descriptors splits levels groups stress)
    suite(${file} AS ${file}.${variant} SIZES 6 ENVIRONMENT ${${variant}})
  endforeach()
  suite(threads AS threads.${variant} SIZES 2 ENVIRONMENT ${${variant}} LABELS threads)
endforeach()
foreach(variant synchronous delayed)
  suite(collectives AS collectives.${variant} SIZES 2 ENVIRONMENT ${${variant}})
  suite(requests AS requests.${variant} SIZES 3 ENVIRONMENT ${${variant}})
  suite(isolation AS isolation.${variant} SIZES 3 ENVIRONMENT ${${variant}})
endforeach()

add_subdirectory(programs)
add_subdirectory(examples)

lwgrp_add_job(NAME lwgrp-bench RANKS 3 COMMAND lwgrp-bench --calls splits,collectives,live
  --algorithms all --groups whole,permuted --sizes 8,64K --live 100 --repetitions 1 --quiet)
