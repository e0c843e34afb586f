set(includes constants.inc interfaces.inc adapters.inc)
lwgrp_generate(fortran calls.c ${includes})
list(TRANSFORM includes PREPEND ${CMAKE_CURRENT_BINARY_DIR}/)
set_source_files_properties(lwgrp_f08.f90 PROPERTIES OBJECT_DEPENDS "${includes}")

# Only this one header: its folder holds the rest of that compiler's C headers too.
configure_file(${lwgrp_fortran_header} ISO_Fortran_binding.h COPYONLY)

set(modules ${CMAKE_CURRENT_BINARY_DIR}/modules)
add_library(lwgrp_f08_module OBJECT lwgrp_f08.f90)
target_link_libraries(lwgrp_f08_module PRIVATE MPI::MPI_Fortran)
set_target_properties(lwgrp_f08_module PROPERTIES Fortran_MODULE_DIRECTORY ${modules})

add_library(lwgrp_f08_calls OBJECT arrays.c call.c groups.c handles.c special.c statuses.c
  ${CMAKE_CURRENT_BINARY_DIR}/calls.c)
target_link_libraries(lwgrp_f08_calls PRIVATE MPI::MPI_C Threads::Threads)
target_include_directories(lwgrp_f08_calls PRIVATE . ${PROJECT_SOURCE_DIR}/include
  ${PROJECT_SOURCE_DIR}/src)
set_target_properties(lwgrp_f08_calls PROPERTIES C_STANDARD 11 C_VISIBILITY_PRESET hidden)
# The Fortran compiler links these objects, and may not know the C compiler's intermediate code.
target_compile_options(lwgrp_f08_calls PRIVATE $<$<BOOL:${lwgrp_has_no_lto}>:-fno-lto>)

# MPI's older interfaces have special constants of their own. An MPI may be built without them.
if(MPI_Fortran_HAVE_F90_MODULE)
  target_sources(lwgrp_f08_module PRIVATE special_mpi_module.f90)
  target_compile_definitions(lwgrp_f08_calls PRIVATE LWF_HAS_MPI_MODULE)
endif()
if(MPI_Fortran_HAVE_F77_HEADER)
  target_sources(lwgrp_f08_module PRIVATE special_mpif_h.f90)
  target_compile_definitions(lwgrp_f08_calls PRIVATE LWF_HAS_MPIF_H)
  lwgrp_allow_mpif_h(special_mpif_h.f90)
endif()

foreach(objects lwgrp_f08_module lwgrp_f08_calls)
  add_dependencies(${objects} lwgrp_generate_fortran)
  target_include_directories(${objects} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  set_target_properties(${objects} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  list(APPEND all_objects $<TARGET_OBJECTS:${objects}>)
endforeach()

add_library(lwgrp_f08 STATIC ${all_objects})
add_library(lwgrp_f08_shared SHARED ${all_objects})
add_library(lwgrp::f08 ALIAS lwgrp_f08)
add_library(lwgrp::f08_static ALIAS lwgrp_f08)
add_library(lwgrp::f08_shared ALIAS lwgrp_f08_shared)
target_link_libraries(lwgrp_f08 PUBLIC lwgrp)
target_link_libraries(lwgrp_f08_shared PUBLIC lwgrp_shared)
set_target_properties(lwgrp_f08_shared PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} INSTALL_RPATH $ORIGIN)
foreach(library lwgrp_f08 lwgrp_f08_shared)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME lwgrp_f08 LINKER_LANGUAGE Fortran)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${modules}>)
  target_link_libraries(${library} PUBLIC MPI::MPI_Fortran)
endforeach()
