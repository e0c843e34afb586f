# lwgrp_add_job(NAME name RANKS n COMMAND program args...
#               [ENVIRONMENT VAR=value...] [LABELS label...] [TIMEOUT seconds])
#
# Register a test that runs a program, or a target, under mpiexec. The target tests-LABEL builds
# only what the jobs with that label need.
#
# For tests that launch a job themselves, lwgrp_launcher is the command up to the number of ranks,
# and lwgrp_job_environment what it needs.

add_library(lwgrp-yield MODULE ${CMAKE_CURRENT_LIST_DIR}/support/yield.c)
target_link_libraries(lwgrp-yield PRIVATE ${CMAKE_DL_LIBS})
# The launcher loads it too, and has no sanitizer's runtime.
target_compile_options(lwgrp-yield PRIVATE -fno-sanitize=all)
target_link_options(lwgrp-yield PRIVATE -fno-sanitize=all)

set(lwgrp_launcher ${MPIEXEC_EXECUTABLE} ${MPIEXEC_PREFLAGS} ${MPIEXEC_NUMPROC_FLAG})
set(lwgrp_job_environment
  LD_PRELOAD=$<TARGET_FILE:lwgrp-yield>
  OMPI_ALLOW_RUN_AS_ROOT=1
  OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_rmaps_base_oversubscribe=1
  PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  OMPI_MCA_hwloc_base_binding_policy=none
  OMPI_MCA_mpi_yield_when_idle=1
  # MPI loads hwloc's plug-ins to look for devices, and they leak.
  HWLOC_PLUGINS_PATH=
  # A job stays on one machine. Looking for networks and devices would be most of a short test.
  HWLOC_COMPONENTS=-x86,-linuxio
  UCX_TLS=self,sm
  OMPI_MCA_pml=ob1
  # UCX would patch the allocator and mmap, which the sanitizers have already taken over.
  UCX_MEM_EVENTS=no
  # The preloaded object comes before the sanitizer's runtime. Each rank would hold back 256 MB of
  # freed memory, and spend much of its time on new pages.
  # Up to GCC 13, the leak check can crash on thread-local data of a library that dlopen has loaded.
  ASAN_OPTIONS=verify_asan_link_order=0:quarantine_size_mb=16:intercept_tls_get_addr=0
  UBSAN_OPTIONS=print_stacktrace=1)

function(lwgrp_add_job)
  cmake_parse_arguments(PARSE_ARGV 0 job "" "NAME;RANKS;TIMEOUT" "COMMAND;ENVIRONMENT;LABELS")
  list(POP_FRONT job_COMMAND program)
  if(TARGET ${program})
    foreach(label ${job_LABELS})
      if(NOT TARGET tests-${label})
        add_custom_target(tests-${label})
      endif()
      add_dependencies(tests-${label} ${program} lwgrp-yield)
    endforeach()
    set(program $<TARGET_FILE:${program}>)
  endif()
  if(NOT job_TIMEOUT)
    set(job_TIMEOUT 600)
  endif()
  add_test(NAME ${job_NAME}
    COMMAND ${lwgrp_launcher} ${job_RANKS} ${program} ${MPIEXEC_POSTFLAGS} ${job_COMMAND})
  # Two jobs that take turns on the same cores are ten times slower than one after the other.
  set_tests_properties(${job_NAME} PROPERTIES
    PROCESSORS ${job_RANKS}
    ENVIRONMENT "${lwgrp_job_environment};${job_ENVIRONMENT}"
    LABELS "${job_LABELS}"
    TIMEOUT ${job_TIMEOUT})
endfunction()
