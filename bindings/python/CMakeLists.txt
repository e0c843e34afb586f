# Makes the whole package in this build folder, as lwgrp/. setup.py packs it from there.

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
lwgrp_generate(python methods.c lwgrp/_core.pyi)

file(GLOB sources CONFIGURE_DEPENDS core/*.c)
Python3_add_library(lwgrp_python MODULE WITH_SOABI ${sources} ${CMAKE_CURRENT_BINARY_DIR}/methods.c)
add_dependencies(lwgrp_python lwgrp_generate_python)
target_include_directories(lwgrp_python PRIVATE core)
lwgrp_mpi_family(family)
target_compile_definitions(lwgrp_python PRIVATE
  LWPY_VERSION="${PROJECT_VERSION}" "LWPY_BUILT_WITH=\"${family}, by ${MPI_C_COMPILER}\"")

# The module holds its own copy of the library, and shows none of its names to other modules.
target_link_libraries(lwgrp_python PRIVATE lwgrp::static)
target_link_options(lwgrp_python PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(lwgrp_python PROPERTIES OUTPUT_NAME _core C_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/lwgrp)

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} lwgrp/*.py lwgrp/py.typed)
foreach(file ${files})
  configure_file(${file} ${file} COPYONLY)
endforeach()
