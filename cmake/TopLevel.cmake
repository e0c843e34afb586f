# Defaults, options and flags for a build of lwgrp on its own. A parent project gets none of them.

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
include(GNUInstallDirs)

option(BUILD_SHARED_LIBS "Install the shared library as lwgrp::lwgrp" OFF)
option(BUILD_TESTING "Build the tests, which need Check" ON)
option(LWGRP_LIBDW "Name files and lines with elfutils' libdw, if its headers are there" ON)
option(LWGRP_PYTHON "Build the Python package, as pip does" OFF)
option(LWGRP_WERROR "Treat warnings as errors" OFF)
option(LWGRP_COVERAGE "Count the lines that run" OFF)
set(LWGRP_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

add_compile_options(
  "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion;-Wformat=2;-Wvla>"
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
  "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-std=f2018;-Wall;-Wextra;-Wpedantic;-Wimplicit-procedure>")
if(LWGRP_WERROR)
  add_compile_options(-Werror)
endif()
if(LWGRP_COVERAGE)
  add_link_options(--coverage)
endif()
if(LWGRP_SANITIZE)
  add_compile_options(-fsanitize=${LWGRP_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${LWGRP_SANITIZE})
endif()
if(BUILD_TESTING)
  enable_testing()
endif()
