! lwgrp for programs that use mpi_f08. See docs/fortran.md.
!
! Each subroutine has the name and the arguments of its C function, and then an optional ierror.
! bindings/generator writes the included files from the C headers.
module lwgrp_f08
    use, intrinsic :: iso_c_binding, only: c_bool, c_char, c_int, c_int64_t, c_intptr_t, c_ptr
    use mpi_f08, only: MPI_BOTTOM, MPI_Comm, MPI_Datatype, MPI_Errhandler, MPI_IN_PLACE, MPI_Op, &
        MPI_Status, MPI_STATUS_IGNORE, MPI_STATUSES_IGNORE
    use mpi_f08, only: request_of_mpi => MPI_Request ! one argument has the name mpi_request
    implicit none (type, external)
    private

    ! A handle to a group. It starts as the null group.
    type, public, bind(C) :: lwgrp_comm
        integer(c_int64_t), private :: storage(8) = 0
        integer(c_intptr_t), private :: number = 0
    end type lwgrp_comm

    ! A pending operation. It starts as the null request.
    type, public, bind(C) :: lwgrp_request
        integer(c_intptr_t), private :: handle = 0
    end type lwgrp_request

    ! What a matched probe has found. It starts as the null message.
    type, public, bind(C) :: lwgrp_message
        integer(c_intptr_t), private :: handle = 0
        integer(c_int64_t), private :: group(8) = 0
    end type lwgrp_message

    ! One message of a sparse exchange.
    type, public, bind(C) :: lwgrp_parcel
        integer(c_int) :: rank
        integer(c_int64_t) :: count
        type(c_ptr) :: data
    end type lwgrp_parcel

    type(lwgrp_comm), parameter, public :: LWGRP_COMM_NULL = lwgrp_comm()
    type(lwgrp_request), parameter, public :: LWGRP_REQUEST_NULL = lwgrp_request()
    type(lwgrp_message), parameter, public :: LWGRP_MESSAGE_NULL = lwgrp_message()
    type(lwgrp_message), parameter, public :: LWGRP_MESSAGE_NO_PROC = lwgrp_message(handle=1)

    public :: lwgrp_last_error, operator(==), operator(/=)

    interface operator(==)
        procedure same_group, same_request, same_message
    end interface

    interface operator(/=)
        procedure other_group, other_request, other_message
    end interface

    interface
        pure function lwf_same_group(a, b) result(same) bind(C)
            import
            implicit none
            type(lwgrp_comm), intent(in) :: a, b
            logical(c_bool) :: same
        end function lwf_same_group

        pure function lwf_error_length() result(length) bind(C)
            import
            implicit none
            integer(c_int) :: length
        end function lwf_error_length

        subroutine lwf_copy_error(text) bind(C)
            import
            implicit none
            character(kind=c_char), intent(out) :: text(*)
        end subroutine lwf_copy_error
    end interface

    include "constants.inc"
    include "interfaces.inc"

contains

    include "adapters.inc"

    ! The message of the calling thread's latest error, or "" if it has had none.
    function lwgrp_last_error() result(message)
        character(:), allocatable :: message
        message = repeat(" ", lwf_error_length())
        call lwf_copy_error(message)
    end function lwgrp_last_error

    subroutine lwf_show_special_addresses() bind(C)
        include "special.inc"
        call lwf_note_special_addresses(MPI_IN_PLACE, MPI_BOTTOM, MPI_STATUS_IGNORE, &
            MPI_STATUSES_IGNORE)
    end subroutine lwf_show_special_addresses

    pure integer function trimmed_length(text)
        character(*), intent(in), optional :: text
        trimmed_length = 0
        if (present(text)) trimmed_length = len_trim(text)
    end function trimmed_length

    elemental logical function same_group(a, b)
        type(lwgrp_comm), intent(in) :: a, b
        same_group = lwf_same_group(a, b)
    end function same_group

    elemental logical function other_group(a, b)
        type(lwgrp_comm), intent(in) :: a, b
        other_group = .not. same_group(a, b)
    end function other_group

    elemental logical function same_request(a, b)
        type(lwgrp_request), intent(in) :: a, b
        same_request = a%handle == b%handle
    end function same_request

    elemental logical function other_request(a, b)
        type(lwgrp_request), intent(in) :: a, b
        other_request = .not. same_request(a, b)
    end function other_request

    elemental logical function same_message(a, b)
        type(lwgrp_message), intent(in) :: a, b
        same_message = a%handle == b%handle
    end function same_message

    elemental logical function other_message(a, b)
        type(lwgrp_message), intent(in) :: a, b
        other_message = .not. same_message(a, b)
    end function other_message
end module lwgrp_f08
