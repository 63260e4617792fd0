// SPDX-License-Identifier: BSD-3-Clause
/*
 * PAPI's library of software-defined events, libsde, looks these two up in
 * libpapi, to report that one of its counters may have overflowed. No event
 * set here can hold such a counter, so there is never an overflow to raise.
 */
#include <papi.h>

#pragma GCC visibility push(default)
void papi_sde_check_overflow_status(unsigned int counter, long long value);
int papi_sde_set_timer_for_overflow(void);
#pragma GCC visibility pop

void papi_sde_check_overflow_status(unsigned int counter, long long value)
{
}

int papi_sde_set_timer_for_overflow(void)
{
	return PAPI_ENOCMP;
}
