# The tests of C++ and Fortran. Those of Python need mpi4py, so tests/bindings/run has them.
set(bindings ${PROJECT_SOURCE_DIR}/bindings)

# What CFLAGS adds to the library needs its runtime, whichever compiler links the program.
string(REGEX MATCHALL "-fsanitize=[^ ]+|--coverage" runtimes "${CMAKE_C_FLAGS}")
add_link_options(${runtimes})

# Optimising the tests would only make them slow to build.
function(binding_program name library)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE ${library})
  target_compile_options(${name} PRIVATE -O0)
endfunction()

# Every example prints the same four lines, in any order.
function(test_example language)
  add_test(NAME ${language}.example COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-example
    ${lwgrp_launcher} 4 $<TARGET_FILE:example-${language}>)
  set_tests_properties(${language}.example PROPERTIES
    ENVIRONMENT "${lwgrp_job_environment}" PROCESSORS 4 LABELS bindings)
endfunction()

function(test_language language)
  foreach(size 1 5)
    lwgrp_add_job(NAME ${language}.${size} RANKS ${size} COMMAND test-${language} LABELS bindings)
  endforeach()
  test_example(${language})
endfunction()

include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
  enable_language(CXX)
  set(CMAKE_CXX_STANDARD 17)
  set(CMAKE_CXX_EXTENSIONS OFF)
  # So the MPI that was found for C serves. These turn off MPI 2's own C++ classes.
  add_compile_definitions(MPICH_SKIP_MPICXX OMPI_SKIP_MPICXX)
  binding_program(test-cpp lwgrp::lwgrp cpp/main.cpp)
  binding_program(example-cpp lwgrp::lwgrp ${bindings}/examples/grid.cpp)
  test_language(cpp)
  lwgrp_add_job(NAME cpp.checked RANKS 2 COMMAND test-cpp checked ENVIRONMENT LWGRP_CHECK=1
    LABELS bindings)
  # clang-tidy reads the flags of a Clang build, and would be slow on Eigen's headers.
  find_package(Eigen3 3.4 QUIET NO_MODULE)
  if(Eigen3_FOUND AND NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    target_link_libraries(test-cpp PRIVATE Eigen3::Eigen)
    target_compile_definitions(test-cpp PRIVATE LWGRP_TEST_EIGEN)
  else()
    message(STATUS "The C++ tests on Eigen's views are left out")
  endif()
endif()

if(lwgrp_has_fortran)
  file(GLOB sources CONFIGURE_DEPENDS fortran/*.f90)
  lwgrp_allow_mpif_h(fortran/include_file.f90)
  binding_program(test-fortran lwgrp::f08 ${sources})
  binding_program(example-fortran lwgrp::f08_shared ${bindings}/examples/grid.f90)
  test_language(fortran)
  lwgrp_add_job(NAME fortran.fatal RANKS 1 COMMAND test-fortran fatal LABELS bindings)
  set_tests_properties(fortran.fatal PROPERTIES FAIL_REGULAR_EXPRESSION "went on"
    PASS_REGULAR_EXPRESSION "lwgrp_comm_ibcast: buf is an array section")
endif()

if(lwgrp_has_fortran AND CMAKE_CXX_COMPILER)
  # A library of its own, since FindMPI would give MPI's Fortran flags to the C compiler too.
  add_library(bench-fortran STATIC EXCLUDE_FROM_ALL ${bindings}/bench/overhead.f90)
  target_link_libraries(bench-fortran PRIVATE lwgrp::f08)
  add_executable(bench-bindings EXCLUDE_FROM_ALL
    ${bindings}/bench/overhead.c ${bindings}/bench/overhead.cpp)
  target_link_libraries(bench-bindings PRIVATE bench-fortran lwgrp::lwgrp)
endif()
