# The layer, lwgrp-run and lwgrp-tune. cmake/Layer.cmake has written the wrappers.

# add_layer_part(target kind exports source...): front/bind.c says why neither library links MPI.
function(add_layer_part target kind exports)
  add_library(${target} ${kind} ${ARGN})
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/${exports})
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_VISIBILITY_PRESET hidden
    LINK_DEPENDS ${exports})
  target_include_directories(${target} PRIVATE . ../include ../src ${lwgrp_layer_generated})
  target_include_directories(${target} SYSTEM PRIVATE ${MPI_C_INCLUDE_DIRS})
  target_compile_definitions(${target} PRIVATE ${MPI_C_COMPILE_DEFINITIONS}
    ${lwgrp_layer_definitions})
  target_compile_options(${target} PRIVATE ${MPI_C_COMPILE_OPTIONS} -Wno-deprecated-declarations)
  if(LWGRP_COVERAGE)
    target_compile_options(${target} PRIVATE --coverage -fprofile-update=atomic -Og)
  endif()
  target_link_libraries(${target} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  target_link_options(${target} PRIVATE "LINKER:--version-script=${exports},--as-needed")
endfunction()

# The core has a private copy of the library, whose calls go to MPI and not back into the layer.
set(prelinked ${PROJECT_BINARY_DIR}/src/lwgrp.o)
set(private_copy ${CMAKE_CURRENT_BINARY_DIR}/private_lwgrp.o)
add_custom_command(OUTPUT ${private_copy}
  COMMAND ${CMAKE_OBJCOPY} --redefine-syms=${lwgrp_layer_generated}/renames.txt
          --rename-section lwgrp_text=.text ${prelinked}
          ${private_copy}
  DEPENDS lwgrp ${lwgrp_layer_generated}/renames.txt VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.c)
list(FILTER sources EXCLUDE REGEX "^(front|run|tune)/")
file(GLOB utilities CONFIGURE_DEPENDS ../src/util/*.c)
add_layer_part(lwgrp_mpi_core MODULE exports.map ${sources} ${utilities}
  ${lwgrp_layer_generated}/wrappers.c ${lwgrp_layer_generated}/real_mpi.c ${lwgrp_layer_generated}/open_mpi.c ${private_copy})
target_compile_definitions(lwgrp_mpi_core PRIVATE $<TARGET_PROPERTY:lwgrp_objects,COMPILE_DEFINITIONS>)
set_target_properties(lwgrp_mpi_core PROPERTIES OUTPUT_NAME lwgrp_mpi_core-${PROJECT_VERSION})
target_compile_options(lwgrp_mpi_core PRIVATE
  $<$<BOOL:${lwgrp_has_stringop_strategy}>:-mstringop-strategy=libcall>)
target_link_options(lwgrp_mpi_core PRIVATE "LINKER:-Bsymbolic-functions,-z,undefs")
# Each function there sets a thread's flag, and would else save all its arguments to find that.
check_c_compiler_flag(-mtls-dialect=gnu2 lwgrp_has_tls_descriptors)
set_source_files_properties(${lwgrp_layer_generated}/real_mpi.c PROPERTIES
    COMPILE_OPTIONS $<$<BOOL:${lwgrp_has_tls_descriptors}>:-mtls-dialect=gnu2>)
# The wrappers have the parameters of mpi.h, with its names, whether the layer needs them or not.
set_source_files_properties(${lwgrp_layer_generated}/wrappers.c ${lwgrp_layer_generated}/front.c
  PROPERTIES COMPILE_OPTIONS "-Wno-unused-parameter;-Wno-shadow")

add_layer_part(lwgrp_mpi SHARED front/exports.map front/bind.c front/identity.c base/loaded.c
  ${lwgrp_layer_generated}/front.c)
add_library(lwgrp::mpi ALIAS lwgrp_mpi)
add_dependencies(lwgrp_mpi lwgrp_mpi_core)
set_target_properties(lwgrp_mpi PROPERTIES EXPORT_NAME mpi VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR})
set(libraries ${MPI_C_LIBRARIES} libmpi.so)
list(FILTER libraries INCLUDE REGEX "libmpi[^/]*$")
list(GET libraries 0 mpi_of_build)
set_source_files_properties(front/bind.c PROPERTIES COMPILE_DEFINITIONS
  "MPI_OF_BUILD=\"${mpi_of_build}\";CORE_FILE=\"$<TARGET_FILE_NAME:lwgrp_mpi_core>\"")
target_link_libraries(lwgrp_mpi
  INTERFACE $<TARGET_NAME_IF_EXISTS:MPI::MPI_C> $<TARGET_NAME_IF_EXISTS:MPI::MPI_CXX>)
# A Fortran program names no symbol that only the layer has, so the linker would leave the layer out.
target_link_options(lwgrp_mpi
  INTERFACE "LINKER:--push-state,--no-as-needed,$<TARGET_FILE:$<TARGET_NAME:lwgrp_mpi>>,--pop-state")

# The build has the two in the same places as the install, so one launcher serves both.
file(RELATIVE_PATH to_library ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
string(REGEX MATCHALL "[.][.]/" ascents ${to_library}/)
list(TRANSFORM ascents REPLACE ".+" /bin)
string(JOIN "" bin_folder ${CMAKE_CURRENT_BINARY_DIR} ${ascents})
cmake_path(SET library_folder NORMALIZE ${bin_folder}/${to_library})
add_executable(lwgrp-run run/main.c base/settings.c)
target_include_directories(lwgrp-run PRIVATE .)
add_dependencies(lwgrp-run lwgrp_mpi)
file(GLOB sources CONFIGURE_DEPENDS tune/*.c)
add_executable(lwgrp-tune ${sources})
target_include_directories(lwgrp-tune PRIVATE .)
target_link_libraries(lwgrp-tune PRIVATE lwgrp::lwgrp)
add_dependencies(lwgrp-run lwgrp-tune)
set_target_properties(lwgrp-tune PROPERTIES C_STANDARD 11 INSTALL_RPATH_USE_LINK_PATH ON)
set_target_properties(lwgrp-run lwgrp-tune PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${bin_folder}>)
set_target_properties(lwgrp_mpi lwgrp_mpi_core PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY $<1:${library_folder}>)
target_compile_definitions(lwgrp-run PRIVATE LAYER_VERSION="${PROJECT_VERSION}"
  LAYER_FROM_LAUNCHER="./${to_library}/$<TARGET_SONAME_FILE_NAME:lwgrp_mpi>")
