# What lwgrp's own build and its installed package both need to know about MPI.

# MPI is found for C++ too where that is enabled, since <mpi.h> may then need a second library.
set(lwgrp_languages)
foreach(lwgrp_language C CXX)
  if(CMAKE_${lwgrp_language}_COMPILER_LOADED)
    list(APPEND lwgrp_languages ${lwgrp_language})
  endif()
endforeach()

# Set `out` to preprocessor lines that follow <mpi.h> and refuse every family of MPI but `accepted`.
# Handles and constants differ between families, so a mixture would link and then crash.
function(lwgrp_mpi_guard out accepted)
  # The first that matches counts: MPICH and Open MPI can each be used through the standard ABI.
  set(families "the standard MPI ABI" "Open MPI" SimGrid MPICH "an unknown MPI")
  set(directives "if defined(MPI_ABI_VERSION) && MPI_ABI_VERSION > 0" "elif defined(OPEN_MPI)"
    "elif defined(SMPI_H)" "elif defined(MPICH_NAME)" else)
  set(lines "")
  foreach(family directive IN ZIP_LISTS families directives)
    string(APPEND lines "#${directive}\n")
    if(NOT "${family}" STREQUAL "${accepted}")
      string(APPEND lines "#error \"lwgrp was built with ${accepted}, but this program uses "
        "${family}. Build both with the same MPI.\"\n")
    endif()
  endforeach()
  set(${out} "${lines}#endif\n" PARENT_SCOPE)
endfunction()

# Set `out` to the family of the MPI that was found. A guard that accepts nothing names it.
function(lwgrp_mpi_family out)
  list(GET lwgrp_languages 0 language)
  string(TOLOWER ${language} extension)
  set(directory "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/lwgrp-mpi")
  lwgrp_mpi_guard(guard nothing)
  file(WRITE "${directory}/family.${extension}" "#include <mpi.h>\n${guard}")
  try_compile(lwgrp_compiled "${directory}" "${directory}/family.${extension}"
    LINK_LIBRARIES MPI::MPI_${language} OUTPUT_VARIABLE output)
  if(NOT output MATCHES "this program uses ([A-Za-z ]+)")
    message(FATAL_ERROR "lwgrp cannot tell which MPI this is. The compiler said:\n${output}")
  endif()
  set(${out} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

# Set `out` to whether the mpi_f08 that was found can belong to that family. Fortran has no macros
# to test, but Open MPI's module has a constant of its own.
function(lwgrp_fortran_mpi_matches out family)
  set(directory "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/lwgrp-mpi")
  file(WRITE "${directory}/family.f90" "use mpi_f08, only: OMPI_MAJOR_VERSION\nend\n")
  try_compile(lwgrp_compiled "${directory}" "${directory}/family.f90"
    LINK_LIBRARIES MPI::MPI_Fortran)
  string(COMPARE EQUAL "${family}" "Open MPI" wanted)
  if((lwgrp_compiled AND wanted) OR NOT (lwgrp_compiled OR wanted))
    set(${out} TRUE PARENT_SCOPE)
  else()
    set(${out} FALSE PARENT_SCOPE)
  endif()
endfunction()
