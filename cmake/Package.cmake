# The install, which may be moved, and the tarballs.

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/lwgrp)

# Both libraries are always installed. One is exported as lwgrp::lwgrp, and the package file gives
# it its own name as an alias. In this build, lwgrp::lwgrp stays static: the benchmark and the
# tests replace functions that it calls.
if(BUILD_SHARED_LIBS)
  set(default_library shared)
  set_target_properties(lwgrp PROPERTIES EXPORT_NAME static)
  set_target_properties(lwgrp_shared PROPERTIES EXPORT_NAME lwgrp)
else()
  set(default_library static)
endif()
install(TARGETS lwgrp lwgrp_shared EXPORT lwgrp-targets
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT lwgrp-targets NAMESPACE lwgrp:: DESTINATION ${package_dir})

# `cmake --install --component layer` gives just what is needed to run a program.
if(lwgrp_has_layer)
  install(TARGETS lwgrp_mpi lwgrp-run EXPORT lwgrp-layer-targets
    RUNTIME COMPONENT layer LIBRARY COMPONENT layer)
  install(TARGETS lwgrp_mpi_core LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT layer)
  install(TARGETS lwgrp-tune RUNTIME COMPONENT layer)
  install(EXPORT lwgrp-layer-targets NAMESPACE lwgrp:: DESTINATION ${package_dir})
  configure_file(cmake/liblwgrp_mpi.pc.in package/liblwgrp_mpi.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/package/liblwgrp_mpi.pc
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
  install(FILES layer/run/lwgrp-run.1 layer/tune/lwgrp-tune.1
    DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

# The Fortran targets have a file of their own, which only a project with Fortran reads.
if(lwgrp_has_fortran)
  set_target_properties(lwgrp_f08 PROPERTIES EXPORT_NAME f08_static)
  set_target_properties(lwgrp_f08_shared PROPERTIES EXPORT_NAME f08_shared)
  install(TARGETS lwgrp_f08 lwgrp_f08_shared EXPORT lwgrp-f08-targets
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT lwgrp-f08-targets NAMESPACE lwgrp:: DESTINATION ${package_dir})
  install(FILES ${PROJECT_BINARY_DIR}/bindings/fortran/modules/lwgrp_f08.mod TYPE INCLUDE)
endif()

# The guard is in a header, so it holds however a program finds the library.
lwgrp_mpi_family(mpi_family)
lwgrp_mpi_guard(mpi_guard "${mpi_family}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/lwgrp/api.h)
file(READ include/lwgrp/api.h api)
string(REPLACE "#include <mpi.h>\n" "#include <mpi.h>\n\n${mpi_guard}" api "${api}")
file(GENERATE OUTPUT package/api.h CONTENT "${api}")
install(DIRECTORY include/ TYPE INCLUDE PATTERN api.h EXCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/package/api.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/lwgrp)

get_filename_component(mpi_suffix "${MPI_C_COMPILER}" EXT)
get_filename_component(mpi_home "${MPI_C_COMPILER}/../.." ABSOLUTE)
configure_file(cmake/lwgrp-config.cmake.in package/lwgrp-config.cmake @ONLY)
write_basic_package_version_file(package/lwgrp-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/lwgrp-mpi.cmake ${PROJECT_BINARY_DIR}/package/lwgrp-config.cmake
  ${PROJECT_BINARY_DIR}/package/lwgrp-config-version.cmake DESTINATION ${package_dir})

if(IS_ABSOLUTE ${CMAKE_INSTALL_LIBDIR} OR IS_ABSOLUTE ${CMAKE_INSTALL_INCLUDEDIR})
  set(pc_includedir ${CMAKE_INSTALL_FULL_INCLUDEDIR})
else()
  file(RELATIVE_PATH pc_includedir /${CMAKE_INSTALL_LIBDIR}/pkgconfig /${CMAKE_INSTALL_INCLUDEDIR})
  string(PREPEND pc_includedir "\${pcfiledir}/")
endif()
configure_file(cmake/liblwgrp.pc.in package/liblwgrp.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/liblwgrp.pc
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(lwgrp_has_fortran)
  configure_file(cmake/liblwgrp_f08.pc.in package/liblwgrp_f08.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/package/liblwgrp_f08.pc
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()

# libtool records where a library is only if it finds this file beside it. The file holds an
# absolute path, so it is written during the install, when the prefix is final.
string(CONFIGURE [[
  set(version @PROJECT_VERSION@)
  set(major @PROJECT_VERSION_MAJOR@)
  get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}/" ABSOLUTE)
  get_filename_component(libdir "@CMAKE_INSTALL_LIBDIR@" ABSOLUTE BASE_DIR "${prefix}")
  configure_file("@PROJECT_SOURCE_DIR@/cmake/liblwgrp.la.in"
    "@PROJECT_BINARY_DIR@/package/liblwgrp.la" @ONLY)]] write_libtool_file @ONLY)
install(CODE "${write_libtool_file}")
install(FILES ${PROJECT_BINARY_DIR}/package/liblwgrp.la TYPE LIB)

set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_GENERATOR TGZ)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME lwgrp-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_SOURCE_PACKAGE_FILE_NAME lwgrp-${PROJECT_VERSION})
# CPack matches whole paths, so a bare /build would drop a checkout that lies under one.
string(REGEX REPLACE "[^A-Za-z0-9/]" "." source_pattern ${PROJECT_SOURCE_DIR})
set(CPACK_SOURCE_IGNORE_FILES
  "^${source_pattern}/(\\.git(/|$)|build[^/]*/|\\.mypy_cache/|CMakeUserPresets)" /__pycache__/)
include(CPack)
