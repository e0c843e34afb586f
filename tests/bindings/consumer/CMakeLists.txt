# A user's project in one language. With FROM, it builds lwgrp itself.
cmake_minimum_required(VERSION 3.20)
project(consumer LANGUAGES ${LANGUAGE})
set(CMAKE_CXX_STANDARD 17)

if(FROM)
  add_subdirectory(${FROM} lwgrp)
else()
  find_package(lwgrp 3 REQUIRED)
endif()
add_executable(example ${SOURCE})
target_link_libraries(example PRIVATE ${LIBRARY})
