# Messages between members, and the collectives that travel by envelope.
target_sources(test-support PRIVATE support/post.c)

set(few_tags LWGRP_TEST_TAG_UB=32767 ${mpi})
set(few_tags_dealt LWGRP_TEST_TAG_UB=32767 ${dealt})
set(few_tags_synchronous LWGRP_TEST_TAG_UB=32767 ${synchronous})
# Some private tags, but so few that a family takes two communicators and sends by envelope.
set(spent_tags LWGRP_TEST_TAG_UB=32838 ${mpi})
set(checked_mpi LWGRP_CHECK=1 ${mpi})

suite(messages SIZES 1 2 5)
variants(FILES messages IN mpi synchronous tiny SIZES 2)
variants(FILES messages IN few_tags_dealt SIZES 4)
suite(messages AS messages.reuse SIZES 3 LABELS slow
  ENVIRONMENT CK_RUN_CASE=no_message_meets_a_later_group LWGRP_TEST_ROUNDS=100000)
variants(FILES aliases IN mpi synchronous delayed probing SIZES 2)
suite(traffic SIZES 2 4)
variants(FILES traffic IN mpi tiny no_pull pull synchronous dealt probing SIZES 3)
suite(handover SIZES 2)
variants(FILES handover IN mpi tiny no_pull few_tags SIZES 2)
suite(handover AS handover.pause SIZES 3
  ENVIRONMENT ${mpi} CK_RUN_CASE=a_slow_member_pauses_only_the_sends_to_itself)
suite(pulling SIZES 2)
suite(rows SIZES 2)
variants(FILES rows IN mpi pull no_pull SIZES 2)
suite(matched SIZES 1 3)
suite(orphans SIZES 2)
suite(handlers SIZES 3)
suite(handles SIZES 1 3)
variants(FILES handles IN mpi SIZES 2)
variants(FILES matched orphans handlers IN mpi no_pull SIZES 2)
suite(bad_messages SIZES 1 4)
variants(FILES bad_messages IN mpi tiny no_pull SIZES 2)
suite(message_threads SIZES 2 LABELS threads)
variants(FILES message_threads IN dealt SIZES 3 LABELS threads)

variants(FILES channels IN checked_mpi SIZES 2)
variants(FILES channels IN dealt SIZES 3)
variants(FILES collectives lengths IN few_tags SIZES 3)
variants(FILES splits levels groups stress IN few_tags_dealt SIZES 5)
variants(FILES requests IN few_tags_synchronous SIZES 3)
variants(FILES threads IN few_tags SIZES 2 LABELS threads)
variants(FILES failures IN spent_tags SIZES 3 LABELS slow ENVIRONMENT ${leaks})
suite(growth AS growth.flood.few_tags SIZES 2 LABELS slow
  ENVIRONMENT ${few_tags} CK_RUN_CASE=a_sender_cannot_flood_a_member_that_is_busy_in_mpi)

add_executable(last-messages programs/last_messages.c)
target_link_libraries(last-messages PRIVATE lwgrp::lwgrp)
foreach(shared 0 1M)
  foreach(case early late unreceived freed cancelled)
    lwgrp_add_job(NAME last-messages.${case}.${shared} RANKS 2 COMMAND last-messages ${case}
      ENVIRONMENT LWGRP_CHECK=1 LWGRP_TUNE=shared=${shared})
  endforeach()
  lwgrp_add_job(NAME last-messages.dropped.${shared} RANKS 2 COMMAND last-messages unreceived
    ENVIRONMENT LWGRP_TUNE=shared=${shared})
  set_tests_properties(last-messages.early.${shared} last-messages.late.${shared}
    last-messages.freed.${shared} PROPERTIES
    FAIL_REGULAR_EXPRESSION "LWGRP_CHECK|WARN")
  set_tests_properties(last-messages.unreceived.${shared} PROPERTIES PASS_REGULAR_EXPRESSION
    "address 1 has freed a family with 2 messages .* 4 bytes and tag 42, and is from rank 0")
endforeach()
set(ends callback inside)
if(lwgrp_has_sessions)
  target_compile_definitions(last-messages PRIVATE HAS_SESSIONS)
  list(APPEND ends session)
endif()
foreach(case ${ends})
  lwgrp_add_job(NAME last-messages.${case} RANKS 2 COMMAND last-messages ${case} TIMEOUT 30
    ENVIRONMENT ${mpi})
endforeach()
