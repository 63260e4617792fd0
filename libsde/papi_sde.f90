! SPDX-License-Identifier: BSD-3-Clause
! Software-defined events for Fortran; see papi_sde_init(3). Link with -lsde.
! Handles and addresses are type(c_ptr), and the last argument is the result.
module papi_sde
  use, intrinsic :: iso_c_binding
  implicit none

  integer(c_int), parameter :: PAPI_SDE_RO = 0, PAPI_SDE_RW = 1
  integer(c_int), parameter :: PAPI_SDE_DELTA = 0, PAPI_SDE_INSTANT = 16
  integer(c_int), parameter :: PAPI_SDE_long_long = 0, PAPI_SDE_int = 1
  integer(c_int), parameter :: PAPI_SDE_double = 2, PAPI_SDE_float = 3
  integer(c_int), parameter :: PAPI_SDE_SUM = 0, PAPI_SDE_MAX = 1
  integer(c_int), parameter :: PAPI_SDE_MIN = 2
  integer(c_int), parameter :: SDE_OK = 0, SDE_EINVAL = -1, SDE_ENOMEM = -2
  integer(c_int), parameter :: SDE_ECMP = -4, SDE_ENOEVNT = -7

  interface
    subroutine papif_sde_init(name, library, check)
      import
      character(*), intent(in) :: name
      type(c_ptr), intent(out) :: library
      integer(c_int), intent(out) :: check
    end subroutine

    subroutine papif_sde_shutdown(library, check)
      import
      type(c_ptr), intent(in) :: library
      integer(c_int), intent(out) :: check
    end subroutine

    subroutine papif_sde_register_counter( &
        library, name, mode, type, variable, check)
      import
      type(c_ptr), intent(in) :: library, variable
      character(*), intent(in) :: name
      integer(c_int), intent(in) :: mode, type
      integer(c_int), intent(out) :: check
    end subroutine

    subroutine papif_sde_register_counter_cb( &
        library, name, mode, type, callback, argument, check)
      import
      type(c_ptr), intent(in) :: library, argument
      character(*), intent(in) :: name
      integer(c_int), intent(in) :: mode, type
      type(c_funptr), intent(in) :: callback
      integer(c_int), intent(out) :: check
    end subroutine

    subroutine papif_sde_unregister_counter(library, name, check)
      import
      type(c_ptr), intent(in) :: library
      character(*), intent(in) :: name
      integer(c_int), intent(out) :: check
    end subroutine

    subroutine papif_sde_describe_counter(library, name, description, check)
      import
      type(c_ptr), intent(in) :: library
      character(*), intent(in) :: name, description
      integer(c_int), intent(out) :: check
    end subroutine

    subroutine papif_sde_add_counter_to_group( &
        library, name, group, operation, check)
      import
      type(c_ptr), intent(in) :: library
      character(*), intent(in) :: name, group
      integer(c_int), intent(in) :: operation
      integer(c_int), intent(out) :: check
    end subroutine

    subroutine papif_sde_get_counter_handle(library, name, counter, check)
      import
      type(c_ptr), intent(in) :: library
      character(*), intent(in) :: name
      type(c_ptr), intent(out) :: counter
      integer(c_int), intent(out) :: check
    end subroutine

    subroutine papif_sde_create_counter(library, name, mode, counter, check)
      import
      type(c_ptr), intent(in) :: library
      character(*), intent(in) :: name
      integer(c_int), intent(in) :: mode
      type(c_ptr), intent(out) :: counter
      integer(c_int), intent(out) :: check
    end subroutine

    subroutine papif_sde_inc_counter(counter, increment, check)
      import
      type(c_ptr), intent(in) :: counter
      integer(c_long_long), intent(in) :: increment
      integer(c_int), intent(out) :: check
    end subroutine

    subroutine papif_sde_reset_counter(counter, check)
      import
      type(c_ptr), intent(in) :: counter
      integer(c_int), intent(out) :: check
    end subroutine

    subroutine papif_sde_create_recorder( &
        library, name, size, compare, recorder, check)
      import
      type(c_ptr), intent(in) :: library
      character(*), intent(in) :: name
      integer(c_size_t), intent(in) :: size
      type(c_funptr), intent(in) :: compare
      type(c_ptr), intent(out) :: recorder
      integer(c_int), intent(out) :: check
    end subroutine

    subroutine papif_sde_record(recorder, size, value, check)
      import
      type(c_ptr), intent(in) :: recorder, value
      integer(c_size_t), intent(in) :: size
      integer(c_int), intent(out) :: check
    end subroutine

    subroutine papif_sde_reset_recorder(recorder, check)
      import
      type(c_ptr), intent(in) :: recorder
      integer(c_int), intent(out) :: check
    end subroutine

    subroutine papif_sde_create_counting_set(library, name, set, check)
      import
      type(c_ptr), intent(in) :: library
      character(*), intent(in) :: name
      type(c_ptr), intent(out) :: set
      integer(c_int), intent(out) :: check
    end subroutine

    subroutine papif_sde_counting_set_insert( &
        set, size, key_size, element, type_id, check)
      import
      type(c_ptr), intent(in) :: set, element
      integer(c_size_t), intent(in) :: size, key_size
      integer(c_int), intent(in) :: type_id
      integer(c_int), intent(out) :: check
    end subroutine

    subroutine papif_sde_counting_set_remove( &
        set, key_size, element, type_id, check)
      import
      type(c_ptr), intent(in) :: set, element
      integer(c_size_t), intent(in) :: key_size
      integer(c_int), intent(in) :: type_id
      integer(c_int), intent(out) :: check
    end subroutine

    ! For c_funloc(), as the order of a recorder.
    integer(c_int) function papi_sde_compare_long_long(a, b) bind(c)
      import
      type(c_ptr), value :: a, b
    end function

    integer(c_int) function papi_sde_compare_int(a, b) bind(c)
      import
      type(c_ptr), value :: a, b
    end function

    integer(c_int) function papi_sde_compare_double(a, b) bind(c)
      import
      type(c_ptr), value :: a, b
    end function

    integer(c_int) function papi_sde_compare_float(a, b) bind(c)
      import
      type(c_ptr), value :: a, b
    end function
  end interface
end module
