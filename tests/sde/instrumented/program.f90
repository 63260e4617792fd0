! SPDX-License-Identifier: GPL-2.0
! Calls each subroutine of the module papi_sde, and reads the events back.
module callbacks
  use, intrinsic :: iso_c_binding
contains
  integer(c_long_long) function twice(variable) bind(c)
    integer(c_long_long) :: variable
    twice = 2 * variable
  end function
end module

program instrumented
  use papi
  use papi_sde
  use callbacks
  implicit none
  character(10), parameter :: names(6) = [character(10) :: &
      'steps', 'twice', 'sum', 'created', 'series:CNT', 'blocks']
  integer(c_long_long), target :: steps = 0
  integer(c_long_long) :: values(6)
  type(c_ptr) :: library, counter, found, recorder, blocks
  type(c_funptr) :: callback, order
  integer(c_size_t) :: size = 8
  integer :: check, set = PAPI_NULL, i

  call papif_sde_init('F  ', library, check); call ok
  call papif_sde_register_counter(library, names(1), PAPI_SDE_DELTA, &
      PAPI_SDE_long_long, c_loc(steps), check); call ok
  callback = c_funloc(twice)
  call papif_sde_register_counter_cb(library, 'twice', PAPI_SDE_DELTA, &
      PAPI_SDE_long_long, callback, c_loc(steps), check); call ok
  call papif_sde_describe_counter(library, 'steps', 'Steps', check); call ok
  do i = 1, 2
    call papif_sde_add_counter_to_group(library, names(i), 'sum', &
        PAPI_SDE_SUM, check); call ok
  end do
  call papif_sde_create_counter(library, 'created', 0, counter, check); call ok
  call papif_sde_get_counter_handle(library, 'created', found, check); call ok
  order = c_funloc(papi_sde_compare_long_long)
  call papif_sde_create_recorder(library, 'series', size, order, recorder, check)
  call ok
  call papif_sde_create_counting_set(library, 'blocks', blocks, check); call ok

  check = PAPI_VER_CURRENT
  call papif_library_init(check)
  call papif_create_eventset(set, check); call ok
  do i = 1, 6
    call papif_add_named_event(set, 'sde:::F::' // names(i), check); call ok
  end do
  call papif_start(set, check); call ok
  steps = 7
  call papif_sde_inc_counter(counter, 100_c_long_long, check); call ok
  call papif_sde_reset_counter(counter, check); call ok
  call papif_sde_inc_counter(found, 3_c_long_long, check); call ok
  call papif_sde_record(recorder, size, c_loc(steps), check); call ok
  call papif_sde_reset_recorder(recorder, check); call ok
  call papif_sde_record(recorder, size, c_loc(steps), check); call ok
  call papif_sde_counting_set_insert(blocks, size, size, c_loc(steps), 0, check)
  call ok
  call papif_sde_counting_set_remove(blocks, size, c_loc(steps), 0, check)
  call ok
  call papif_stop(set, values, check); call ok
  call papif_sde_unregister_counter(library, 'twice', check); call ok
  call papif_sde_shutdown(library, check); call ok
  print '(*(i0, :, 1x))', values
contains
  subroutine ok
    if (check /= 0) error stop 'a call has failed'
  end subroutine
end program
