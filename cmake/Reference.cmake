# The target `reference`: HTML and man pages from the headers. An undocumented name fails it.

find_package(Doxygen QUIET)
if(NOT DOXYGEN_FOUND)
  add_custom_target(reference
    COMMAND ${CMAKE_COMMAND} -E echo "The reference needs Doxygen. Install it and run cmake again."
    COMMAND ${CMAKE_COMMAND} -E false)
  return()
endif()

set(DOXYGEN_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/reference)
set(DOXYGEN_STRIP_FROM_PATH ${PROJECT_SOURCE_DIR}/include)
set(DOXYGEN_FILE_PATTERNS *.h *.dox)
set(DOXYGEN_OPTIMIZE_OUTPUT_FOR_C YES)
set(DOXYGEN_JAVADOC_AUTOBRIEF YES)
set(DOXYGEN_SORT_MEMBER_DOCS NO)
set(DOXYGEN_SHOW_INCLUDE_FILES NO)
set(DOXYGEN_HAVE_DOT NO)
set(DOXYGEN_MACRO_EXPANSION YES)
set(DOXYGEN_EXPAND_ONLY_PREDEF YES)
set(DOXYGEN_PREDEFINED LWGRP_API=)

set(DOXYGEN_QUIET YES)
set(DOXYGEN_WARN_AS_ERROR FAIL_ON_WARNINGS)
set(DOXYGEN_WARN_IF_INCOMPLETE_DOC NO) # a parameter that speaks for itself has no @param

# A page is named for its header, so a section of our own keeps errors.h clear of other packages'.
set(DOXYGEN_GENERATE_MAN YES)
set(DOXYGEN_MAN_LINKS YES)
set(DOXYGEN_MAN_EXTENSION .3lwgrp)
set(DOXYGEN_MAN_SUBDIR man3)

doxygen_add_docs(reference include cmake/mainpage.dox)

install(DIRECTORY ${DOXYGEN_OUTPUT_DIRECTORY}/html TYPE DOC OPTIONAL)
# The pattern leaves out the pages for struct fields, which would answer to `man group`.
install(DIRECTORY ${DOXYGEN_OUTPUT_DIRECTORY}/man/man3 TYPE MAN OPTIONAL
  FILES_MATCHING REGEX "/(lwgrp|LWGRP)[^/]*$|\\.h\\.3lwgrp$")
