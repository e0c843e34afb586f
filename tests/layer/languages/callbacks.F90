! Attributes and error handlers, which the MPI libraries' Fortran bindings do not pass through C.
#include "binding.inc"
module callbacks
    use checks
    implicit none
    private
    public :: test_attributes, test_error_handler

    integer(MPI_ADDRESS_KIND), parameter :: big = 2_MPI_ADDRESS_KIND**40
    integer(MPI_ADDRESS_KIND) :: deleted = 0
    integer :: heard = MPI_SUCCESS
    HANDLE(MPI_Comm) :: seen

contains

    subroutine add_state(comm, key, state, old, new, flag, error)
        HANDLE(MPI_Comm) :: comm
        integer :: key, error
        integer(MPI_ADDRESS_KIND) :: state, old, new
        logical :: flag
        seen = comm
        new = old + state
        flag = .true.
        error = MPI_SUCCESS
    end subroutine

    subroutine note_deletion(comm, key, value, state, error)
        HANDLE(MPI_Comm) :: comm
        integer :: key, error
        integer(MPI_ADDRESS_KIND) :: value, state
        seen = comm
        deleted = value
        error = MPI_SUCCESS
    end subroutine

    subroutine test_attributes(comm)
        HANDLE(MPI_Comm), intent(in) :: comm
        HANDLE(MPI_Comm) :: copy, handle
        integer(MPI_ADDRESS_KIND) :: value, greatest
        integer(MPI_ADDRESS_KIND), save :: state = 5
        integer :: key, plain_key, length
        character(MPI_MAX_OBJECT_NAME) :: name
        logical :: found

        call MPI_Comm_create_keyval(add_state, note_deletion, key, state, ierror)
        call MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, plain_key, state, ierror)
        call MPI_Comm_set_attr(comm, key, big, ierror)
        call MPI_Comm_set_attr(comm, plain_key, -big, ierror)
        copy = dup_of(comm)
        call MPI_Comm_get_attr(copy, key, value, found, ierror)
        call done(found .and. value == big + 5 .and. seen == comm, 'a copied attribute')
        call MPI_Comm_get_attr(copy, plain_key, value, found, ierror)
        call done(found .and. value == -big, 'MPI_COMM_DUP_FN')
        handle = copy
        call release(copy)
        call expect(deleted == big + 5, 'the deletion in a free')
        ! Open MPI passes another handle to a callback in Fortran.
        if (is_light(handle)) call expect(seen == handle, 'the handle in that deletion')
        call MPI_Comm_delete_attr(comm, key, ierror)
        call done(deleted == big, 'MPI_Comm_delete_attr')
        call MPI_Comm_delete_attr(comm, plain_key, ierror)
        call MPI_Comm_free_keyval(plain_key, ierror)
        call MPI_Comm_free_keyval(key, ierror)
        call done(key == MPI_KEYVAL_INVALID, 'a freed key')

        copy = dup_of(MPI_COMM_WORLD)
        call MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, greatest, found, ierror)
        call MPI_Comm_get_attr(copy, MPI_TAG_UB, value, found, ierror)
        call done(found .and. greatest >= 32767, 'MPI_TAG_UB')
        ! In Fortran, a dup of Open MPI's own has another value.
        if (is_light(copy)) call expect(value == greatest, 'MPI_TAG_UB of a dup')
        call MPI_Comm_set_name(copy, 'the rows  ', ierror)
        call MPI_Comm_get_name(copy, name, length, ierror)
        call done(name == 'the rows' .and. length == 8, 'a name')
        call release(copy)
    end subroutine

    subroutine hear(comm, error)
        HANDLE(MPI_Comm) :: comm
        integer :: error, ignored
        seen = comm
        call MPI_Error_class(error, heard, ignored)
    end subroutine

    subroutine test_error_handler(parent)
        HANDLE(MPI_Comm), intent(in) :: parent
        HANDLE(MPI_Comm) :: comm
        HANDLE(MPI_Errhandler) :: handler
        integer :: values(1), error, class

        comm = dup_of(parent)
        call MPI_Comm_create_errhandler(hear, handler, ierror)
        call MPI_Comm_set_errhandler(comm, handler, ierror)
        call MPI_Errhandler_free(handler, ierror)
        call MPI_Bcast(values, 1, MPI_INTEGER, members, comm, error)
        call expect(heard == MPI_ERR_ROOT .and. seen == comm, 'the handler of a bad root')
        call MPI_Comm_call_errhandler(comm, MPI_ERR_OTHER, ierror)
        call done(heard == MPI_ERR_OTHER, 'MPI_Comm_call_errhandler')
        call MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN, ierror)
        call MPI_Bcast(values, 1, MPI_INTEGER, members, comm, error)
        call MPI_Error_class(error, class, ierror)
        call done(class == MPI_ERR_ROOT, 'the error of a bad root')
        call release(comm)
    end subroutine

end module
