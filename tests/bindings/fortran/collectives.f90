! Every collective, blocking and not. Results are written to `got`, and then compared.
module collectives
    use, intrinsic :: iso_c_binding, only: c_f_pointer, c_ptr
    use checks
    implicit none
    private
    public :: test_collectives

    integer, parameter :: UNSET = -1, WIDE = MPI_COUNT_KIND, ADDRESS = MPI_ADDRESS_KIND
    integer, allocatable, asynchronous :: got(:), mine(:)
    type(lwgrp_request) :: request
    logical :: blocking

contains

    subroutine test_collectives()
        integer :: mode
        allocate (got(triangle(p) + p*p + 2), source=UNSET)
        do mode = 1, 2
            blocking = mode == 1
            call reductions()
            call equal_blocks()
            call unequal_blocks(.false.)
            call unequal_blocks(.true.)
            call exchanges()
        end do
        call a_user_operation_folds_in_rank_order()
        deallocate (got, mine)
    end subroutine test_collectives

    ! `got` starts with these values, and the rest is untouched.
    subroutine expect(values, promise)
        integer, intent(in) :: values(:)
        character(*), intent(in) :: promise
        call lwgrp_wait(request)
        call check(all(got(:size(values)) == values) .and. all(got(size(values) + 1:) == UNSET), &
            trim(merge("            ", "non-blocking", blocking))//" "//promise)
        got = UNSET
    end subroutine expect

    subroutine reductions()
        integer, asynchronous :: one
        one = me + 1
        mine = (me + 1)*(up_to(p) + 1)
        if (blocking) call lwgrp_comm_barrier(world)
        if (.not. blocking) call lwgrp_comm_ibarrier(world, request)
        call expect([UNSET], "barrier")

        if (blocking) call lwgrp_comm_reduce(one, got, 1, MPI_INTEGER, MPI_SUM, p - 1, world)
        if (.not. blocking) &
            call lwgrp_comm_ireduce(one, got, 1, MPI_INTEGER, MPI_SUM, p - 1, world, request)
        call expect([merge(triangle(p), UNSET, me == p - 1)], "reduce")

        got(1) = one
        if (blocking) call lwgrp_comm_allreduce(MPI_IN_PLACE, got, 1, MPI_INTEGER, MPI_SUM, world)
        if (.not. blocking) call lwgrp_comm_iallreduce(MPI_IN_PLACE, got, 1_WIDE, MPI_INTEGER, &
            MPI_SUM, world, request)
        call expect([triangle(p)], "allreduce in place")

        if (blocking) call lwgrp_comm_scan(one, got, 1_WIDE, MPI_INTEGER, MPI_SUM, world)
        if (.not. blocking) call lwgrp_comm_iscan(one, got, 1, MPI_INTEGER, MPI_SUM, world, request)
        call expect([triangle(me + 1)], "scan")

        if (blocking) call lwgrp_comm_exscan(one, got, 1, MPI_INTEGER, MPI_SUM, world)
        if (.not. blocking) &
            call lwgrp_comm_iexscan(one, got, 1, MPI_INTEGER, MPI_SUM, world, request)
        call expect([merge(triangle(me), UNSET, me > 0)], "exscan")

        if (blocking) &
            call lwgrp_comm_double_exscan(one, got(1), one, got(2), 1, MPI_INTEGER, MPI_SUM, world)
        if (.not. blocking) call lwgrp_comm_idouble_exscan(one, got(1), one, got(2), 1, &
            MPI_INTEGER, MPI_SUM, world, request)
        call expect([merge(triangle(p) - triangle(me + 1), UNSET, me < p - 1), &
            merge(triangle(me), UNSET, me > 0)], "double_exscan")

        if (blocking) call lwgrp_comm_reduce_scatter_block(mine, got, 1, MPI_INTEGER, MPI_SUM, &
            world)
        if (.not. blocking) &
            call lwgrp_comm_ireduce_scatter_block(mine, got, 1, MPI_INTEGER, MPI_SUM, world, &
            request)
        call expect([(me + 1)*triangle(p)], "reduce_scatter_block")
    end subroutine reductions

    subroutine equal_blocks()
        mine = 100*me + up_to(p)
        if (me == p - 1) got(1:2) = [7, 8]
        if (blocking) call lwgrp_comm_bcast(got, 2, MPI_INTEGER, p - 1, world)
        if (.not. blocking) call lwgrp_comm_ibcast(got, 2, MPI_INTEGER, p - 1, world, request)
        call expect([7, 8], "bcast")

        if (blocking) call lwgrp_comm_gather(mine, got, 1, MPI_INTEGER, 0, world)
        if (.not. blocking) call lwgrp_comm_igather(mine, got, 1, MPI_INTEGER, 0, world, request)
        call expect(merge(100*up_to(p), UNSET, me == 0), "gather")

        if (blocking) call lwgrp_comm_scatter(mine, got, 1, MPI_INTEGER, p - 1, world)
        if (.not. blocking) &
            call lwgrp_comm_iscatter(mine, got, 1, MPI_INTEGER, p - 1, world, request)
        call expect([100*(p - 1) + me], "scatter")

        if (blocking) call lwgrp_comm_allgather(mine, got, 1, MPI_INTEGER, world)
        if (.not. blocking) call lwgrp_comm_iallgather(mine, got, 1, MPI_INTEGER, world, request)
        call expect(100*up_to(p), "allgather")

        if (blocking) call lwgrp_comm_alltoall(mine, got, 1, MPI_INTEGER, world)
        if (.not. blocking) call lwgrp_comm_ialltoall(mine, got, 1, MPI_INTEGER, world, request)
        call expect(100*up_to(p) + me, "alltoall")
    end subroutine equal_blocks

    ! Rank r's block is r + 1 copies of r. The arrays are expressions, so they are gone at once.
    subroutine unequal_blocks(wide_arrays)
        logical, intent(in) :: wide_arrays
        integer :: r, form, counts(p), displs(p), blocks(triangle(p))
        integer(WIDE) :: own

        counts = up_to(p) + 1
        displs = triangle(up_to(p))
        blocks = [(spread(r, 1, r + 1), r=0, p - 1)]
        own = me + 1
        form = merge(1, 2, blocking) + merge(2, 0, wide_arrays)

        mine = spread(me, 1, me + 1)
        if (form == 1) call lwgrp_comm_gatherv(mine, me + 1, got, counts, displs, MPI_INTEGER, 0, &
            world)
        if (form == 2) call lwgrp_comm_igatherv(mine, own, got, counts + 0, displs + 0, &
            MPI_INTEGER, 0, world, request)
        if (form == 3) call lwgrp_comm_gatherv_c(mine, own, got, int(counts, WIDE), &
            int(displs, ADDRESS), MPI_INTEGER, 0, world)
        if (form == 4) call lwgrp_comm_igatherv_c(mine, me + 1, got, int(counts, WIDE), &
            int(displs, ADDRESS), MPI_INTEGER, 0, world, request)
        call expect(merge(blocks, UNSET, me == 0), "gatherv")

        if (form == 1) call lwgrp_comm_allgatherv(mine, got, counts, displs, MPI_INTEGER, world)
        if (form == 2) &
            call lwgrp_comm_iallgatherv(mine, got, counts + 0, displs + 0, MPI_INTEGER, world, &
            request)
        if (form == 3) call lwgrp_comm_allgatherv(mine, got, int(counts, WIDE), &
            int(displs, ADDRESS), MPI_INTEGER, world)
        if (form == 4) call lwgrp_comm_iallgatherv_c(mine, got, int(counts, WIDE), &
            int(displs, ADDRESS), MPI_INTEGER, world, request)
        call expect(blocks, "allgatherv")

        mine = blocks
        if (form == 1) &
            call lwgrp_comm_scatterv(mine, counts, displs, got, me + 1, MPI_INTEGER, 0, world)
        if (form == 2) call lwgrp_comm_iscatterv(mine, counts + 0, displs + 0, got, me + 1, &
            MPI_INTEGER, 0, world, request)
        if (form == 3) call lwgrp_comm_scatterv_c(mine, int(counts, WIDE), int(displs, ADDRESS), &
            got, own, MPI_INTEGER, 0, world)
        if (form == 4) call lwgrp_comm_iscatterv_c(mine, int(counts, WIDE), int(displs, ADDRESS), &
            got, own, MPI_INTEGER, 0, world, request)
        call expect(spread(me, 1, me + 1), "scatterv")

        if (form == 1) call lwgrp_comm_reduce_scatter(mine, got, counts, MPI_INTEGER, MPI_SUM, &
            world)
        if (form == 2) &
            call lwgrp_comm_ireduce_scatter(mine, got, counts + 0, MPI_INTEGER, MPI_SUM, world, &
            request)
        if (form == 3) &
            call lwgrp_comm_reduce_scatter_c(mine, got, int(counts, WIDE), MPI_INTEGER, MPI_SUM, &
            world)
        if (form == 4) call lwgrp_comm_ireduce_scatter_c(mine, got, int(counts, WIDE), &
            MPI_INTEGER, &
            MPI_SUM, world, request)
        call expect(spread(me*p, 1, me + 1), "reduce_scatter")

        mine = blocks + 100*me
        if (form == 1) call lwgrp_comm_alltoallv(mine, counts, displs, got, spread(me + 1, 1, p), &
            (me + 1)*up_to(p), MPI_INTEGER, world)
        if (form == 2) call lwgrp_comm_ialltoallv(mine, counts, displs, got, spread(me + 1, 1, p), &
            (me + 1)*up_to(p), MPI_INTEGER, world, request)
        if (form == 3) call lwgrp_comm_alltoallv_c(mine, int(counts, WIDE), int(displs, ADDRESS), &
            got, spread(own, 1, p), int(own*up_to(p), ADDRESS), MPI_INTEGER, world)
        if (form == 4) call lwgrp_comm_ialltoallv_c(mine, int(counts, WIDE), int(displs, ADDRESS), &
            got, spread(own, 1, p), int(own*up_to(p), ADDRESS), MPI_INTEGER, world, request)
        call expect([(spread(100*r + me, 1, me + 1), r=0, p - 1)], "alltoallv")
    end subroutine unequal_blocks

    subroutine exchanges()
        type(MPI_Datatype) :: types(p)
        integer :: ones(p), bytes(p)

        mine = 100*me + up_to(p)
        types = MPI_INTEGER
        ones = 1
        bytes = 4*up_to(p)
        if (blocking) call lwgrp_comm_alltoallw(mine, ones, bytes, types, got, ones, &
            bytes(p:1:-1), types, world)
        if (.not. blocking) call lwgrp_comm_ialltoallw(mine, int(ones, WIDE), int(bytes, ADDRESS), &
            types, got, int(ones, WIDE), int(bytes(p:1:-1), ADDRESS), types, world, request)
        types = MPI_DATATYPE_NULL
        call expect(100*(p - 1 - up_to(p)) + me, "alltoallw")

        got(:p) = mine
        if (blocking) call lwgrp_comm_alltoallv(MPI_IN_PLACE, 0, 0, got, ones, up_to(p), &
            MPI_INTEGER, world)
        if (.not. blocking) call lwgrp_comm_ialltoallv(MPI_IN_PLACE, 0, 0, got, ones, up_to(p), &
            MPI_INTEGER, world, request)
        call expect(100*up_to(p) + me, "in place, the send arrays are not read")
    end subroutine exchanges

    ! Writes the right operand's digit after the left one's digits.
    subroutine append_digits(invec, inoutvec, length, datatype)
        type(c_ptr), value :: invec, inoutvec
        integer :: length
        type(MPI_Datatype) :: datatype
        integer, pointer :: left(:, :), right(:, :)
        call check(datatype == MPI_2INTEGER, "a user's operation gets Fortran's datatype")
        call c_f_pointer(invec, left, [2, length])
        call c_f_pointer(inoutvec, right, [2, length])
        right(1, :) = left(1, :)*right(2, :) + right(1, :)
        right(2, :) = left(2, :)*right(2, :)
    end subroutine append_digits

    subroutine a_user_operation_folds_in_rank_order()
        type(MPI_Op) :: op
        call MPI_Op_create(append_digits, .false., op)
        call lwgrp_comm_allreduce([me + 1, 10], got, 1, MPI_2INTEGER, op, world)
        call expect([123456789/10**(9 - p), 10**p], "allreduce with a user's operation")
        call lwgrp_comm_scan([me + 1, 10], got, 1, MPI_2INTEGER, op, world)
        call expect([123456789/10**(8 - me), 10**(me + 1)], "scan with a user's operation")
        call MPI_Op_free(op)
    end subroutine a_user_operation_folds_in_rank_order
end module collectives
