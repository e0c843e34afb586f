module groups
    use checks
    implicit none
    private
    public :: test_groups

contains

    subroutine test_groups()
        call splits_follow_colours_and_keys()
        call strings_are_colours()
        call ranges_and_lists_keep_their_order()
        call groups_and_communicators_convert()
    end subroutine test_groups

    subroutine splits_follow_colours_and_keys()
        type(lwgrp_comm), asynchronous :: made(3)
        type(lwgrp_request) :: requests(3)
        integer :: alike

        alike = (p + 1 - mod(me, 2))/2
        call check_group(made(1), -1, 0, "a new variable is the null group")
        call lwgrp_comm_split(world, mod(me, 2), -me, made(1))
        call lwgrp_comm_split_bin(world, 2, mod(me, 2), made(2))
        call lwgrp_comm_dup(world, made(3))
        call check(made(3) /= world, "a dup is another group")
        call check_all()

        call lwgrp_comm_isplit(world, mod(me, 2), -me, made(1), requests(1))
        call lwgrp_comm_isplit_bin(world, 2, mod(me, 2), made(2), requests(2))
        call lwgrp_comm_idup(world, made(3), requests(3))
        call lwgrp_waitall(3, requests)
        call check(all(requests == LWGRP_REQUEST_NULL), "completed requests are null")
        call check_all()

        call lwgrp_comm_split(comm=world, color=MPI_UNDEFINED, key=0, out=made(1))
        call check_group(made(1), -1, 0, "MPI_UNDEFINED opts out")
        call lwgrp_comm_copy(world, made(1))
        call check(made(1) == world, "a copy is the same group")
        call check_group(made(1), me, p, "copy")
    contains
        subroutine check_all()
            call check_group(made(1), alike - 1 - me/2, alike, "split")
            call check_group(made(2), me/2, alike, "split_bin")
            call check_group(made(3), me, p, "dup")
        end subroutine check_all
    end subroutine splits_follow_colours_and_keys

    subroutine strings_are_colours()
        type(lwgrp_comm) :: local, leaders, new_local, new_leaders
        character(:), allocatable :: name
        integer :: alike, distinct, number

        alike = (p + 1 - mod(me, 2))/2
        name = merge("even", "odd ", mod(me, 2) == 0)//repeat(" ", me)
        call lwgrp_comm_split_str(world, name, me, local)
        call check_group(local, me/2, alike, "trailing blanks do not count")
        call lwgrp_comm_split_str(world, "", me, local)
        call check_group(local, me, p, "an empty string is a colour")
        call lwgrp_comm_split_str(world, key=me, out=local)
        call check_group(local, -1, 0, "an absent string opts out")
        call lwgrp_comm_rank_str(world, name, distinct, number)
        call check(distinct == min(p, 2) .and. number == mod(me, 2), "rank_str")

        call lwgrp_comm_split_levels(world, lev1=local, lev2=leaders)
        call check_group(local, me, p, "an absent place is the host")
        call lwgrp_comm_free(leaders)
        call lwgrp_comm_split_levels(world, name, local, leaders)
        call lwgrp_comm_split_bin_2level(local, leaders, 1, 0, new_local, new_leaders)
        call check_group(new_local, me/2, alike, "the first level of split_bin_2level")
        call check_group(new_leaders, merge(me, -1, me < 2), merge(min(p, 2), 0, me < 2), "leaders")
        call lwgrp_comm_free(local)
        call lwgrp_comm_free(leaders)
    end subroutine strings_are_colours

    subroutine ranges_and_lists_keep_their_order()
        type(lwgrp_comm) :: made
        integer :: ranks(p), found

        call lwgrp_comm_range(world, p - 1, 0, -1, LWGRP_MAX_ID, made)
        call check_group(made, p - 1 - me, p, "range")
        ranks = up_to(p)
        call lwgrp_comm_incl(world, p, ranks(p:1:-1), 0, made)
        call check_group(made, p - 1 - me, p, "a list may be a section")

        call lwgrp_comm_split(world, 0, -me, made)
        call lwgrp_comm_index(made)
        call lwgrp_comm_address(made, 0, found)
        call check(found == p - 1, "address")
        call lwgrp_comm_rank_of(made, 0, found)
        call check(found == p - 1, "rank_of")
        call lwgrp_comm_free(made)
    end subroutine ranges_and_lists_keep_their_order

    subroutine groups_and_communicators_convert()
        type(lwgrp_comm) :: made
        type(MPI_Comm) :: communicator
        integer :: rank

        call lwgrp_comm_range(world, p - 1, 0, -1, 0, made)
        call lwgrp_comm_to_mpicomm(made, communicator)
        call lwgrp_comm_free(made)
        call MPI_Comm_rank(communicator, rank)
        call check(rank == p - 1 - me, "to_mpicomm")
        call lwgrp_comm_build_from_mpicomm(communicator, made)
        call check_group(made, p - 1 - me, p, "build_from_mpicomm")
        call MPI_Comm_free(communicator)

        call lwgrp_comm_create(MPI_COMM_NULL, made)
        call lwgrp_comm_to_mpicomm(made, communicator)
        call check(communicator == MPI_COMM_NULL, "the null group is MPI_COMM_NULL")
    end subroutine groups_and_communicators_convert
end module groups
