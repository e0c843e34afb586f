# liblwgrp_mpi.so and lwgrp-run. cmake/Layer.cmake has written the wrappers.

# The layer has a private copy of the library, whose calls go to MPI and not back into the layer.
# comm/errhandlers.c says why one symbol is weak.
set(prelinked ${PROJECT_BINARY_DIR}/src/lwgrp.o)
set(private_copy ${CMAKE_CURRENT_BINARY_DIR}/private_lwgrp.o)
add_custom_command(OUTPUT ${private_copy}
  COMMAND ${CMAKE_OBJCOPY} --redefine-syms=${lwgrp_layer_generated}/renames.txt
          --weaken-symbol=ompi_mpi_errors_abort ${prelinked} ${private_copy}
  DEPENDS lwgrp ${lwgrp_layer_generated}/renames.txt VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS */*.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/run/main.c)
add_library(lwgrp_mpi SHARED ${sources} ${lwgrp_layer_generated}/wrappers.c
  ${lwgrp_layer_generated}/real_mpi.c ${lwgrp_layer_generated}/open_mpi.c ${private_copy})
add_library(lwgrp::mpi ALIAS lwgrp_mpi)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(lwgrp_mpi PROPERTIES EXPORT_NAME mpi C_STANDARD 11 C_VISIBILITY_PRESET hidden
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS ${exports}
  INSTALL_RPATH_USE_LINK_PATH ON)
target_include_directories(lwgrp_mpi PRIVATE . ../include ${lwgrp_layer_generated})
target_compile_definitions(lwgrp_mpi PRIVATE ${lwgrp_layer_definitions})
target_compile_options(lwgrp_mpi PRIVATE -Wno-deprecated-declarations
  $<$<BOOL:${lwgrp_has_stringop_strategy}>:-mstringop-strategy=libcall>)
# The wrappers have the parameters of mpi.h, with its names, whether the layer needs them or not.
set_source_files_properties(${lwgrp_layer_generated}/wrappers.c PROPERTIES
  COMPILE_OPTIONS "-Wno-unused-parameter;-Wno-shadow")
if(LWGRP_COVERAGE)
  target_compile_options(lwgrp_mpi PRIVATE --coverage -fprofile-update=atomic -Og)
endif()
target_link_libraries(lwgrp_mpi PRIVATE $<BUILD_INTERFACE:MPI::MPI_C> Threads::Threads
  ${CMAKE_DL_LIBS} INTERFACE $<TARGET_NAME_IF_EXISTS:MPI::MPI_C> $<TARGET_NAME_IF_EXISTS:MPI::MPI_CXX>)
# A Fortran program names no symbol that only the layer has, so the linker would leave the layer out.
target_link_options(lwgrp_mpi PRIVATE "LINKER:--version-script=${exports}"
  INTERFACE "LINKER:--push-state,--no-as-needed,$<TARGET_FILE:$<TARGET_NAME:lwgrp_mpi>>,--pop-state")

# The build has the two in the same places as the install, so one launcher serves both.
file(RELATIVE_PATH to_library ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
string(REGEX MATCHALL "[.][.]/" ascents ${to_library}/)
list(TRANSFORM ascents REPLACE ".+" /bin)
string(JOIN "" bin_folder ${CMAKE_CURRENT_BINARY_DIR} ${ascents})
cmake_path(SET library_folder NORMALIZE ${bin_folder}/${to_library})
add_executable(lwgrp-run run/main.c)
add_dependencies(lwgrp-run lwgrp_mpi)
set_target_properties(lwgrp-run PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${bin_folder}>)
set_target_properties(lwgrp_mpi PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<1:${library_folder}>)
target_compile_definitions(lwgrp-run PRIVATE LAYER_VERSION="${PROJECT_VERSION}"
  LAYER_FROM_LAUNCHER="./${to_library}/$<TARGET_SONAME_FILE_NAME:lwgrp_mpi>")
