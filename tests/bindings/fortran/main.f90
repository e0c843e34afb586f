! With the argument "fatal", it makes one mistake under MPI's default error handler.
program main
    use buffers, only: test_buffers
    use checks
    use collectives, only: test_collectives
    use copies, only: test_copies
    use errhandlers, only: test_errhandlers
    use groups, only: test_groups
    use include_file, only: test_include_file
    use matched, only: test_matched
    use messages, only: test_messages
    use older_interfaces, only: test_module_mpi
    implicit none
    type(MPI_Errhandler) :: handler

    call MPI_Init()
    call MPI_Comm_rank(MPI_COMM_WORLD, me)
    call MPI_Comm_size(MPI_COMM_WORLD, p)
    if (command_argument_count() > 0) call make_a_fatal_mistake()

    call MPI_Comm_create_errhandler(count_error, handler)
    call MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler)
    call MPI_Comm_set_errhandler(MPI_COMM_SELF, handler)
    call lwgrp_comm_create(MPI_COMM_WORLD, world)
    call check(len(lwgrp_last_error()) == 0, "there is no message before the first error")

    call test_groups()
    call test_collectives()
    call test_buffers()
    call test_messages()
    call test_matched()
    call test_copies()
    call test_errhandlers()
    call test_module_mpi()
    call test_include_file()
    call bad_arguments_are_named()
    call check(handled == 0, "no other call has failed")

    call lwgrp_comm_free(world)
    call MPI_Errhandler_free(handler)
    call MPI_Finalize()

contains

    subroutine make_a_fatal_mistake()
        integer, asynchronous :: values(4)
        type(lwgrp_request) :: request
        values = 0
        call lwgrp_comm_create(MPI_COMM_WORLD, world)
        call lwgrp_comm_ibcast(values(::2), 2, MPI_INTEGER, 0, world, request)
        print "(a)", "The job went on."
    end subroutine make_a_fatal_mistake

    subroutine bad_arguments_are_named()
        type(lwgrp_comm) :: made
        type(lwgrp_request) :: requests(1)
        integer :: values(2*p), ierror

        values = 3
        call lwgrp_comm_bcast(values, 1, MPI_INTEGER, p, world, ierror)
        call check_error(ierror, MPI_ERR_ROOT, "lwgrp_comm_bcast: root is")
        call lwgrp_comm_allgatherv(1, values, up_to(p - 1), up_to(p), MPI_INTEGER, world, ierror)
        call check_error(ierror, MPI_ERR_ARG, "lwgrp_comm_allgatherv: counts has")
        call lwgrp_comm_bcast(values(::2), -1, MPI_INTEGER, 0, world, ierror)
        call check_error(ierror, MPI_ERR_COUNT, "count is -1")
        call lwgrp_comm_bcast(values(::2), 1, MPI_DATATYPE_NULL, 0, world, ierror)
        call check_error(ierror, MPI_ERR_TYPE, "MPI_DATATYPE_NULL")
        call lwgrp_comm_bcast(MPI_IN_PLACE, 1, MPI_INTEGER, 0, world, ierror)
        call check_error(ierror, MPI_ERR_BUFFER, "MPI_IN_PLACE")
        call lwgrp_comm_allreduce(1, values, 1, MPI_INTEGER, MPI_OP_NULL, world, ierror)
        call check_error(ierror, MPI_ERR_OP, "MPI_OP_NULL")
        made = world
        call lwgrp_comm_incl(world, 2, [0], 0, made, ierror)
        call check_error(ierror, MPI_ERR_ARG, "ranks has 1 elements, but the call needs 2")
        call check(made == LWGRP_COMM_NULL, "a constructor that fails gives the null group")
        call lwgrp_comm_split_str(world, "a"//achar(0)//"b", 0, made, ierror)
        call check_error(ierror, MPI_ERR_ARG, "str holds a null character")
        call lwgrp_waitall(-1, requests, ierror)
        call check_error(ierror, MPI_ERR_COUNT, "n is -1")
        call lwgrp_tune("allreduce=guess", ierror)
        call check_error(ierror, MPI_ERR_ARG, "guess")
        block
            integer(MPI_COUNT_KIND) :: total
            call lwgrp_counter("guess", total, ierror)
            call check_error(ierror, MPI_ERR_ARG, "shared.written")
            total = -1
            call lwgrp_counter("shared.read_far  ", total)
            call check(total == 0, "a node of one domain reads nothing from afar")
        end block
        call lwgrp_progress_thread(.true., ierror)
        call check_error(ierror, MPI_ERR_OTHER, "MPI_THREAD_MULTIPLE")

        call lwgrp_comm_allreduce(MPI_IN_PLACE, values(::2), 99, MPI_INTEGER, MPI_SUM, made, ierror)
        call check(ierror == LWGRP_SUCCESS .and. all(values == 3), "the null group does nothing")
        call lwgrp_comm_allreduce(MPI_IN_PLACE, values, 1, MPI_INTEGER, MPI_SUM, world, ierror)
        call check(ierror == LWGRP_SUCCESS .and. values(1) == 3*p, "the group is still usable")
    end subroutine bad_arguments_are_named
end program main
