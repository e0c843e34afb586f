# Messages between members, and the collectives that travel by envelope.
target_sources(test-support PRIVATE support/post.c)

set(few_tags LWGRP_TEST_TAG_UB=32767 ${mpi})
set(few_tags_dealt LWGRP_TEST_TAG_UB=32767 ${dealt})
set(few_tags_synchronous LWGRP_TEST_TAG_UB=32767 ${synchronous})

suite(messages SIZES 1 2 5)
variants(FILES messages IN mpi synchronous tiny SIZES 2)
variants(FILES messages IN few_tags_dealt SIZES 4)
suite(traffic SIZES 2 4)
variants(FILES traffic IN mpi tiny synchronous dealt SIZES 3)

set(checked_by_mpi LWGRP_CHECK=1 ${mpi})
variants(FILES channels IN checked_by_mpi SIZES 2)
variants(FILES channels IN dealt SIZES 3)
variants(FILES collectives lengths IN few_tags SIZES 3)
variants(FILES splits levels groups stress IN few_tags_dealt SIZES 5)
variants(FILES requests IN few_tags_synchronous SIZES 3)
