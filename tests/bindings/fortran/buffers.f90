! Buffers of every type and rank, and array sections.
module buffers
    use, intrinsic :: iso_fortran_env, only: int8, int64, real64
    use checks
    implicit none
    private
    public :: test_buffers

    type :: particle
        real(real64) :: mass
        integer :: charge
    end type particle

contains

    subroutine test_buffers()
        call any_type_is_a_buffer()
        call a_section_is_its_elements_in_order()
        call a_section_keeps_what_the_call_does_not_write()
        call a_non_blocking_call_takes_only_contiguous_sections()
        call a_section_that_is_too_short_is_refused()
        call a_new_datatype_may_have_a_freed_ones_handle()
        call check_bottom(MPI_BOTTOM)
        call an_empty_section_is_a_buffer_of_no_elements(2, 4)
        call an_empty_section_has_no_room(2, 4)
        call a_section_that_is_not_used_may_be_short()
        call a_section_may_have_room_to_spare()
        call no_elements_need_no_datatype()
    end subroutine test_buffers

    subroutine any_type_is_a_buffer()
        real(real64) :: cube(2, 3, 2)
        complex :: z
        logical :: flags(2)
        character(5) :: words(3)
        integer(int8) :: small(3)

        cube = me + 1
        call lwgrp_comm_allreduce(MPI_IN_PLACE, cube, 12, MPI_DOUBLE_PRECISION, MPI_SUM, world)
        call check(all(nint(cube) == triangle(p)), "an array of rank 3, in place")
        call lwgrp_comm_allreduce(cmplx(1, me + 1), z, 1, MPI_COMPLEX, MPI_SUM, world)
        call check(nint(z%re) == p .and. nint(z%im) == triangle(p), "a complex scalar")
        call lwgrp_comm_allreduce([.true., me > 0], flags, 2, MPI_LOGICAL, MPI_LAND, world)
        call check(flags(1) .and. .not. flags(2), "logicals")
        words = merge("hello", "?????", me == 0)
        call lwgrp_comm_bcast(words(::2) (2:4), 6, MPI_CHARACTER, 0, world)
        if (me > 0) call check(all(words == ["?ell?", "?????", "?ell?"]), "a section of substrings")
        small = 1
        call lwgrp_comm_allreduce(MPI_IN_PLACE, small(::2), 2, MPI_INTEGER1, MPI_SUM, world)
        call check(all(small == [p, 1, p]), "a section of bytes")
        call assumed_size(cube)
    contains
        subroutine assumed_size(values)
            real(real64), intent(inout) :: values(2, *)
            call lwgrp_comm_allreduce(MPI_IN_PLACE, values, 12, MPI_DOUBLE_PRECISION, MPI_SUM, &
                world)
            call check(all(nint(values(:, :6)) == p*triangle(p)), "an assumed-size array")
        end subroutine assumed_size
    end subroutine any_type_is_a_buffer

    subroutine a_section_is_its_elements_in_order()
        integer :: grid(4, 3, 5), copy(2, 3, 3), line(6), sums(6)
        type(particle) :: particles(3)

        grid = (me + 1)*reshape(up_to(60), shape(grid))
        call lwgrp_comm_allreduce(grid(2:3, 3:1:-1, ::2), copy, 18, MPI_INTEGER, MPI_SUM, world)
        call check(all((me + 1)*copy == triangle(p)*grid(2:3, 3:1:-1, ::2)), "a section of rank 3")

        line = (me + 1)*[1, 2, 3, 4, 5, 6]
        sums = -1
        call lwgrp_comm_scan(line(::2), sums(6:1:-2), 3, MPI_INTEGER, MPI_SUM, world)
        call check(all(sums(2::2) == triangle(me + 1)*[5, 3, 1]) .and. all(sums(::2) == -1), &
            "a scan from one section to another, reversed")

        particles = particle(me + 1, 7)
        call lwgrp_comm_allreduce(MPI_IN_PLACE, particles%mass, 3, MPI_DOUBLE_PRECISION, MPI_SUM, &
            world)
        call check(all(nint(particles%mass) == triangle(p)) .and. all(particles%charge == 7), &
            "one component of an array")

        call lwgrp_comm_allreduce(line(3:2:2), sums(3:2:2), 0, MPI_INTEGER, MPI_SUM, world)
        call check(sums(3) == -1, "an empty section")
    end subroutine a_section_is_its_elements_in_order

    subroutine a_section_keeps_what_the_call_does_not_write()
        integer :: rows(2, 2*p)
        integer(int64) :: totals(2, p)

        rows = -1
        call lwgrp_comm_allgatherv(me, rows(2, :), spread(1, 1, p), 2*up_to(p), MPI_INTEGER, world)
        call check(all(rows(2, ::2) == up_to(p)) .and. count(rows == -1) == 3*p, "gaps stay")
        rows = -1
        call lwgrp_comm_exscan([1, 1], rows(1, 1:2), 2, MPI_INTEGER, MPI_SUM, world)
        call check(all(rows(1, 1:2) == merge(me, -1, me > 0)), "exscan leaves rank 0's section")
        totals = spread(up_to(p) + 1, 1, 2)
        call lwgrp_comm_reduce_scatter(MPI_IN_PLACE, totals(1, :), spread(1, 1, p), MPI_INTEGER8, &
            MPI_SUM, world)
        call check(totals(1, 1) == p*(me + 1) .and. totals(2, 1) == 1, "reduce_scatter in place")
    end subroutine a_section_keeps_what_the_call_does_not_write

    subroutine a_non_blocking_call_takes_only_contiguous_sections()
        integer, asynchronous :: grid(4, 3)
        type(particle), asynchronous :: particles(3)
        type(lwgrp_request) :: request
        integer :: ierror

        grid = 1
        call lwgrp_comm_iallreduce(grid(2:3, 1:1), grid(:, 2:3), 2, MPI_INTEGER, MPI_SUM, world, &
            request)
        call lwgrp_wait(request)
        call check(all(grid(:, 2) == [p, p, 1, 1]), "contiguous sections are kept, not copied")

        call lwgrp_comm_ibcast(grid(1, :), 3, MPI_INTEGER, 0, world, request, ierror)
        call check_error(ierror, MPI_ERR_BUFFER, &
            "lwgrp_comm_ibcast: buf is an array section that is not")
        call check(request == LWGRP_REQUEST_NULL, "a refused call starts nothing")
        call lwgrp_comm_iscan(grid(4:1:-1, 1), grid(:, 2), 4, MPI_INTEGER, MPI_SUM, world, &
            request, &
            ierror)
        call check_error(ierror, MPI_ERR_BUFFER, "send is an array section that is not contiguous")
        call lwgrp_comm_ibcast(particles%charge, 3, MPI_INTEGER, 0, world, request, ierror)
        call check_error(ierror, MPI_ERR_BUFFER, "not contiguous")
    end subroutine a_non_blocking_call_takes_only_contiguous_sections

    subroutine a_section_that_is_too_short_is_refused()
        integer :: rows(2, 2*p), ierror
        type(MPI_Datatype) :: spaced

        rows = 5
        call lwgrp_comm_bcast(rows(1, 1:2), 3, MPI_INTEGER, 0, world, ierror)
        call check_error(ierror, MPI_ERR_BUFFER, &
            "buf is an array section of 8 bytes, but the call would use those "// &
            "from offset 0 up to 12")
        call lwgrp_comm_allgather([1, 2, 3], rows(1, :), 3, MPI_INTEGER, world, ierror)
        call check_error(ierror, MPI_ERR_BUFFER, "recv is an array section")
        call lwgrp_comm_allgatherv(1, rows(1, :), spread(1, 1, p), up_to(p) - 1, MPI_INTEGER, &
            world, &
            ierror)
        call check_error(ierror, MPI_ERR_BUFFER, "from offset -4")
        call lwgrp_comm_reduce_scatter(MPI_IN_PLACE, rows(1, :), spread(3, 1, p), MPI_INTEGER, &
            MPI_SUM, world, ierror)
        call check_error(ierror, MPI_ERR_BUFFER, "recv is an array section")
        call lwgrp_comm_bcast(rows(1, :), huge(1_MPI_COUNT_KIND), MPI_INTEGER, 0, world, ierror)
        call check_error(ierror, MPI_ERR_BUFFER, "buf is an array section")
        call MPI_Type_vector(2, 1, 2, MPI_INTEGER, spaced)
        call MPI_Type_commit(spaced)
        call lwgrp_comm_bcast(rows(1, 1:2), 1, spaced, 0, world, ierror)
        call check_error(ierror, MPI_ERR_BUFFER, "up to 12")
        call MPI_Type_free(spaced)
        call check(all(rows == 5), "a refused call writes nothing")
    end subroutine a_section_that_is_too_short_is_refused

    subroutine a_new_datatype_may_have_a_freed_ones_handle()
        type(MPI_Datatype) :: several, other
        integer :: n, values(4)

        do n = 1, 3
            call MPI_Type_contiguous(n, MPI_INTEGER, several)
            call MPI_Type_commit(several)
            if (n > 1) call MPI_Type_free(other)
            values = me
            call lwgrp_comm_bcast(values, 1, several, 0, world)
            call check(all(values(:n) == 0) .and. all(values(n + 1:) == me), "a new datatype")
            call MPI_Type_dup(MPI_REAL, other)
            call MPI_Type_free(several)
        end do
        call MPI_Type_free(other)
    end subroutine a_new_datatype_may_have_a_freed_ones_handle

    ! The bounds are variables, since a compiler may describe a constant section in another way.
    subroutine an_empty_section_is_a_buffer_of_no_elements(two, four)
        integer, intent(in) :: two, four
        integer, asynchronous :: a(6, 6)

        a = 5
        call use_no_elements(a(four:two, four:two))
        call use_no_elements(a(1:3, four + 2:two))
        call use_no_elements(a(two, four:two))
        call use_no_elements(a(two, four:3))
        call use_no_elements(a(two:four:-1, :))
        call lwgrp_comm_bcast(a(four:two, four:two), 0, MPI_INTEGER, 0, world)
        call lwgrp_comm_bcast(a(1:3, four + 2:two), 0, MPI_INTEGER, 0, world)
        call lwgrp_comm_allreduce(a(two, four:two), a(3, four:two), 0, MPI_INTEGER, MPI_SUM, world)
        call check(all(a == 5), "empty sections are not written")
    contains
        subroutine use_no_elements(empty)
            integer, asynchronous :: empty(..)
            type(lwgrp_request) :: request
            integer :: ierror
            call lwgrp_comm_bcast(empty, 0, MPI_INTEGER, 0, world, ierror)
            call check(ierror == MPI_SUCCESS, "an empty section in a blocking call")
            call lwgrp_comm_iallgatherv(MPI_IN_PLACE, empty, spread(0, 1, p), up_to(p), &
                MPI_INTEGER, world, request, ierror)
            call check(ierror == MPI_SUCCESS, "an empty section in a non-blocking call")
            call lwgrp_wait(request)
        end subroutine use_no_elements
    end subroutine an_empty_section_is_a_buffer_of_no_elements

    subroutine an_empty_section_has_no_room(two, four)
        integer, intent(in) :: two, four
        integer :: a(6, 6), ierror
        type(lwgrp_comm) :: made

        a = 0
        call lwgrp_comm_bcast(a(two, four:3), 1, MPI_INTEGER, 0, world, ierror)
        call check_error(ierror, MPI_ERR_BUFFER, "buf is an array section of 0 bytes")
        call lwgrp_comm_bcast(a(four:two, four:two), 1, MPI_INTEGER, 0, world, ierror)
        call check_error(ierror, MPI_ERR_BUFFER, "buf is an array section of 0 bytes")
        call lwgrp_comm_incl(world, 1, a(two, four:two), 0, made, ierror)
        call check_error(ierror, MPI_ERR_ARG, "ranks has 0 elements")
        call lwgrp_comm_incl(world, 1, a(four + 2:two, 1), 0, made, ierror)
        call check_error(ierror, MPI_ERR_ARG, "ranks has 0 elements")
    end subroutine an_empty_section_has_no_room

    subroutine a_section_that_is_not_used_may_be_short()
        integer, asynchronous :: a(2, 3)
        integer :: ierror
        type(lwgrp_request) :: request

        a = 0
        call lwgrp_comm_sendrecv(a(1, :2), 3, MPI_INTEGER, MPI_PROC_NULL, 0, a(2, 1:0), 3, &
            MPI_INTEGER, MPI_PROC_NULL, 0, world, MPI_STATUS_IGNORE, ierror)
        call check(ierror == MPI_SUCCESS, "MPI_PROC_NULL uses no buffer")
        call lwgrp_comm_isend(a(1, 1:0), 3, MPI_INTEGER, MPI_PROC_NULL, 0, world, request, ierror)
        call check(ierror == MPI_SUCCESS, "MPI_PROC_NULL uses no buffer in a non-blocking call")
        call lwgrp_wait(request)
        call lwgrp_comm_exscan([1, 1], a(1, :merge(0, 2, me == 0)), 2, MPI_INTEGER, MPI_SUM, world)
        call check(all(a(1, :2) == me), "rank 0 needs no room for the result of exscan")
        call lwgrp_comm_double_exscan([1, 1], a(2, :merge(0, 2, me == p - 1)), [2, 2], &
            a(1, :merge(0, 2, me == 0)), 2, MPI_INTEGER, MPI_SUM, world)
        call check(all(a(:, 2) == [2*me, p - 1 - me]), "nor do the ends in double_exscan")
        a = 1
        call lwgrp_comm_exscan(MPI_IN_PLACE, a(1, :), 3, MPI_INTEGER, MPI_SUM, world)
        call check(all(a(1, :) == max(me, 1)), "in place, rank 0's section is its input")
        a(1, :) = [1, 2, 3]
        a(2, :) = [4, 5, 6]
        call lwgrp_comm_double_exscan(MPI_IN_PLACE, a(2, :), MPI_IN_PLACE, a(1, :), 3, &
            MPI_INTEGER, MPI_SUM, world)
        if (me > 0) call check(all(a(1, :) == me*[4, 5, 6]), "in place, from the left")
        if (me < p - 1) call check(all(a(2, :) == (p - 1 - me)*[1, 2, 3]), "and from the right")
    end subroutine a_section_that_is_not_used_may_be_short

    subroutine a_section_may_have_room_to_spare()
        integer :: rows(2, 2*p)

        rows = -1
        call lwgrp_comm_alltoallv(spread(me, 1, p), spread(1, 1, p), up_to(p), rows(1, :), &
            spread(2, 1, p), 2*up_to(p), MPI_INTEGER, world)
        call check(all(rows(1, ::2) == up_to(p)) .and. count(rows == -1) == 3*p, &
            "the room that alltoallv does not need stays as it was")
    end subroutine a_section_may_have_room_to_spare

    subroutine no_elements_need_no_datatype()
        integer :: rows(2, 2), counts(p), ierror
        type(MPI_Datatype) :: types(p)

        rows = reshape([7, 0, 0, 0], shape(rows))
        call lwgrp_comm_sendrecv(rows(1, :), 0, MPI_DATATYPE_NULL, me, 0, rows(2, :), 0, &
            MPI_DATATYPE_NULL, me, 0, world, MPI_STATUS_IGNORE, ierror)
        call check(ierror == MPI_SUCCESS, "an empty message of MPI_DATATYPE_NULL")
        counts = merge(1, 0, up_to(p) == me)
        types = merge(MPI_INTEGER, MPI_DATATYPE_NULL, counts > 0)
        call lwgrp_comm_alltoallw(rows(1, :), counts, 0*counts, types, rows(2, :), counts, &
            4*counts, types, world)
        call check(all(rows(2, :) == [0, 7]), "empty blocks of MPI_DATATYPE_NULL in alltoallw")
    end subroutine no_elements_need_no_datatype
end module buffers
