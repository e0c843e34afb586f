# Programs that use the libraries as they are shipped.

enable_language(CXX)
configure_file(established.c established.cpp COPYONLY)
add_executable(established-c99 established.c)
add_executable(established-cxx11 ${CMAKE_CURRENT_BINARY_DIR}/established.cpp)
target_link_libraries(established-c99 PRIVATE lwgrp::lwgrp)
target_link_libraries(established-cxx11 PRIVATE lwgrp::shared)
# Without these, mpi.h brings in the C++ bindings that MPI 3 removed, which need a library of theirs.
target_compile_definitions(established-cxx11 PRIVATE MPICH_SKIP_MPICXX OMPI_SKIP_MPICXX)
foreach(program established-c99 established-cxx11)
  set_target_properties(${program} PROPERTIES C_STANDARD 99 CXX_STANDARD 11 CXX_EXTENSIONS OFF)
  target_compile_options(${program} PRIVATE -Werror)
  lwgrp_add_job(NAME ${program} RANKS 7 COMMAND ${program})
endforeach()

# Sanitizers and coverage add symbols of their own.
if(NOT LWGRP_SANITIZE AND NOT LWGRP_COVERAGE)
  foreach(library lwgrp shared)
    add_test(NAME exports.${library} COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM}
      -DLIBRARY=$<TARGET_FILE:lwgrp::${library}> -DHEADERS=${PROJECT_SOURCE_DIR}/include/lwgrp
      -P ${CMAKE_CURRENT_SOURCE_DIR}/exports.cmake)
  endforeach()
endif()

add_executable(mistakes mistakes.c)
target_link_libraries(mistakes PRIVATE lwgrp::lwgrp)

# mistake(name argument PRINTS regex [NOT regex] [ENVIRONMENT VAR=value])
function(mistake name argument)
  cmake_parse_arguments(PARSE_ARGV 2 mistake "" "PRINTS;NOT" "")
  lwgrp_add_job(NAME mistakes.${name} RANKS 1 COMMAND mistakes ${argument}
    ${mistake_UNPARSED_ARGUMENTS})
  set_tests_properties(mistakes.${name} PROPERTIES
    PASS_REGULAR_EXPRESSION "${mistake_PRINTS}" FAIL_REGULAR_EXPRESSION "${mistake_NOT}")
endfunction()

set(end "ran to its end")
mistake(root root PRINTS "lwgrp_comm_bcast: root is 77" NOT ${end})
mistake(early early PRINTS "lwgrp_comm_create: called before MPI_Init")
mistake(late late PRINTS ${end} NOT "LWGRP_CHECK|Sanitizer")
mistake(tune none PRINTS "LWGRP_TUNE: .*lineal.* linear" NOT ${end} ENVIRONMENT LWGRP_TUNE=scan=lineal)
mistake(check none PRINTS "LWGRP_CHECK is .yes., but must be 0 or 1" NOT ${end} ENVIRONMENT LWGRP_CHECK=yes)
mistake(leftovers leftovers PRINTS "1 group left.*  1 by lwgrp_comm_create in [^,]*mistakes[^,]*\n.*1 log list left.*1 request left" ENVIRONMENT LWGRP_CHECK=1)
mistake(no-leftovers none PRINTS ${end} NOT "LWGRP_CHECK|Sanitizer" ENVIRONMENT LWGRP_CHECK=1)
mistake(freed-by-a-callback callback PRINTS ${end} NOT "LWGRP_CHECK|Sanitizer" ENVIRONMENT LWGRP_CHECK=1)

add_executable(early-exit early_exit.c)
target_link_libraries(early-exit PRIVATE lwgrp::lwgrp)
foreach(count 500 15000 1000000)
  lwgrp_add_job(NAME early-exit.${count} RANKS 3 COMMAND early-exit ${count})
endforeach()

if(lwgrp_has_sessions)
  add_executable(session session.c)
  target_link_libraries(session PRIVATE lwgrp::lwgrp)
  lwgrp_add_job(NAME session RANKS 3 COMMAND session ENVIRONMENT LWGRP_CHECK=1)
  lwgrp_add_job(NAME session.mpi RANKS 3 COMMAND session ENVIRONMENT LWGRP_TUNE=shared=0)
  lwgrp_add_job(NAME session.fatal RANKS 1 COMMAND session bad-root)
  set_tests_properties(session.fatal PROPERTIES
    PASS_REGULAR_EXPRESSION "lwgrp_comm_ibcast: root is 77" FAIL_REGULAR_EXPRESSION ${end})
endif()
