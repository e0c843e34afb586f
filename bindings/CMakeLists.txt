# The Fortran module and the Python package. C++ needs only headers, which are in include/.

# lwgrp_generate(language output...): write that language's repetitive files into this build folder.
function(lwgrp_generate language)
  file(GLOB inputs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/lwgrp/*.h
    ${PROJECT_SOURCE_DIR}/bindings/generator/*.py ${CMAKE_CURRENT_SOURCE_DIR}/core/*.in)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_BINARY_DIR}/ OUTPUT_VARIABLE outputs)
  add_custom_command(OUTPUT ${outputs} DEPENDS ${inputs}
    COMMAND Python3::Interpreter -B -m generator ${language} ${CMAKE_CURRENT_BINARY_DIR}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/bindings VERBATIM)
  add_custom_target(lwgrp_generate_${language} DEPENDS ${outputs})
endfunction()

if(lwgrp_has_fortran)
  add_subdirectory(fortran)
endif()
if(LWGRP_PYTHON)
  add_subdirectory(python)
endif()
