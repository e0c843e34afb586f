# Device buffers, under an MPI library that is aware of CUDA and runs on the mock driver.
include(CheckCSourceCompiles)
check_c_source_compiles("
  #include <mpi.h>
  #include <mpi-ext.h>
  _Static_assert(MPIX_CUDA_AWARE_SUPPORT && OMPI_MAJOR_VERSION >= 5, \"\");
  int main(void) { return 0; }" lwgrp_mpi_is_cuda_aware)

# A sanitizer checks a buffer before MPI has found out that it is on the device.
if(lwgrp_mpi_is_cuda_aware AND NOT LWGRP_SANITIZE)
  add_library(layer-driver SHARED driver.c)
  target_compile_definitions(layer-driver PRIVATE _GNU_SOURCE)
  set_target_properties(layer-driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
  layer_c_program(device_buffers device_buffers.c)
  target_link_libraries(layer-device_buffers PRIVATE layer-driver)
  layer_job(device_buffers 3 COMMAND $<TARGET_FILE:layer-device_buffers> IN default light
    SLOW_IN light+nodes lwgrp ENVIRONMENT OMPI_MCA_opal_cuda_support=1 LABELS gpu)
else()
  message(STATUS "The layer's test of device buffers is left out")
endif()
