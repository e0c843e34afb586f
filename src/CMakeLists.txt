include(CheckCCompilerFlag)
include(CheckCSourceCompiles)
include(CheckIncludeFile)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(lwgrp_objects OBJECT ${sources})
target_include_directories(lwgrp_objects PRIVATE . ../include)
target_link_libraries(lwgrp_objects PRIVATE MPI::MPI_C Threads::Threads)
set_target_properties(lwgrp_objects PROPERTIES
  C_STANDARD 11 C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON
  INTERPROCEDURAL_OPTIMIZATION OFF)
target_compile_options(lwgrp_objects PRIVATE -fopenmp-simd)

if(LWGRP_COVERAGE)
  target_compile_options(lwgrp_objects PRIVATE --coverage -fprofile-update=atomic -Og)
endif()

# `ld -r` and objcopy, below, cannot work on a compiler's intermediate code, and Clang 14's
# link-time optimiser crashes on cloned functions. This comes after CFLAGS, so it overrides -flto.
check_c_compiler_flag(-fno-lto lwgrp_has_no_lto)
if(lwgrp_has_no_lto)
  target_compile_options(lwgrp_objects PRIVATE -fno-lto)
endif()

# On x86, GCC clears and copies small structs with `rep` instructions, which are slow to start on
# every processor, and add a tenth to a short call.
check_c_compiler_flag(-mstringop-strategy=libcall lwgrp_has_stringop_strategy)
if(lwgrp_has_stringop_strategy)
  target_compile_options(lwgrp_objects PRIVATE -mstringop-strategy=libcall)
endif()

# ThreadSanitizer is not yet running when the loader picks among the clones.
check_c_source_compiles([[
  __attribute__((target_clones("avx2", "default"))) static int zero(void) { return 0; }
  int main(void) { return zero(); }]] lwgrp_has_target_clones)
if(lwgrp_has_target_clones AND NOT "${LWGRP_SANITIZE} ${CMAKE_C_FLAGS}" MATCHES "thread")
  target_compile_definitions(lwgrp_objects PRIVATE LW_TARGET_CLONES)
endif()

# util/source.c loads libdw when it is needed, so the build needs only its headers.
check_include_file(elfutils/libdwfl.h lwgrp_has_libdw)
if(lwgrp_has_libdw AND (LWGRP_LIBDW OR NOT DEFINED LWGRP_LIBDW))
  target_compile_definitions(lwgrp_objects PRIVATE LW_HAS_LIBDW)
else()
  message(STATUS "Without libdw, places are named by their library and offset.")
endif()

# An archive would offer the linker every internal name, so it holds one object without them.
# Its code gets a section of its own, by which util/callers.c tells it from the program's.
set(prelinked ${CMAKE_CURRENT_BINARY_DIR}/lwgrp.o)
add_custom_command(OUTPUT ${prelinked}
  COMMAND ${CMAKE_LINKER} -r -o ${prelinked} $<TARGET_OBJECTS:lwgrp_objects>
  COMMAND ${CMAKE_OBJCOPY} --wildcard "--keep-global-symbol=lwgrp_*" "--keep-global-symbol=LWGRP_*"
          --rename-section .text=lwgrp_text --rename-section .text.unlikely=lwgrp_text
          ${prelinked}
  DEPENDS lwgrp_objects $<TARGET_OBJECTS:lwgrp_objects>
  COMMAND_EXPAND_LISTS VERBATIM)

add_library(lwgrp STATIC ${prelinked})
add_library(lwgrp_shared SHARED $<TARGET_OBJECTS:lwgrp_objects>)
add_library(lwgrp::lwgrp ALIAS lwgrp)
add_library(lwgrp::static ALIAS lwgrp)
add_library(lwgrp::shared ALIAS lwgrp_shared)
set_target_properties(lwgrp lwgrp_shared PROPERTIES OUTPUT_NAME lwgrp LINKER_LANGUAGE C)
set_target_properties(lwgrp_shared PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} EXPORT_NAME shared)
set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
target_link_options(lwgrp_shared PRIVATE "LINKER:--version-script=${exports}")
set_target_properties(lwgrp_shared PROPERTIES LINK_DEPENDS ${exports})
foreach(library lwgrp lwgrp_shared)
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  # A user gets MPI for whichever of the two languages their project has.
  target_link_libraries(${library} PRIVATE $<BUILD_INTERFACE:MPI::MPI_C> Threads::Threads
    ${CMAKE_DL_LIBS}
    INTERFACE $<TARGET_NAME_IF_EXISTS:MPI::MPI_C> $<TARGET_NAME_IF_EXISTS:MPI::MPI_CXX>)
endforeach()
