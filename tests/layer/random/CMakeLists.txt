# The random program, in three builds that must all write the same transcripts.
function(random_program name)
  layer_c_program(${name} collectives.c constructors.c data.c forms.c main.c messages.c player.c
    questions.c real.c reductions.c topologies.c)
  target_compile_definitions(layer-${name} PRIVATE ${ARGN})
  target_compile_options(layer-${name} PRIVATE -O0)
  # clang-tidy would read each file once for each build.
  if(NOT name STREQUAL random)
    set_target_properties(layer-${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()
endfunction()

# random_job(name build ranks seed steps threads [layer_job's options])
function(random_job name build ranks seed steps threads)
  layer_job(${name} ${ranks} REFERENCE layer-random-reference
    COMMAND $<TARGET_FILE:layer-${build}> ${seed} ${steps} ${threads} ${ARGN})
endfunction()

random_program(random-reference IS_REFERENCE)
random_program(random ${mpi_4_calls})

random_job(random random 2 1 300 1 IN ${on_a_node} light+mpi light+pull SLOW_IN few+lwgrp)
random_job(random random 5 2 100 1 IN light few+checked SLOW_IN default lwgrp+nodes)
random_job(random.threads random 3 3 40 3 ${everywhere} LABELS threads)
add_dependencies(tests-threads layer-random layer-random-reference)
random_job(random.off random-reference 3 4 60 1 IN off)
random_job(random.long random 4 5 300 1 SLOW_IN ${on_nodes} light+tiny few+thread)
random_job(random.long random 8 6 150 1 SLOW_IN few light+nodes)
# Beside a GPU's driver the layer has MPI copy all data, wherever it lies.
random_job(random.copied random 3 8 150 1 IN light SLOW_IN few+nodes PRELOAD layer-gpu)

if(lwgrp_has_large_counts)
  random_program(random-large HAS_MPI_4_CALLS LARGE_COUNTS)
  random_job(random.large_counts random-large 3 7 200 1 IN few light SLOW_IN default)
endif()
