// SPDX-License-Identifier: GPL-2.0
#include <papi.h>
#include <sde_lib.h>

int main(void)
{
	int set = PAPI_NULL;
	long long value;
	void *counter;

	papi_sde_create_counter(papi_sde_init("L"), "n", 0, &counter);
	if (PAPI_library_init(PAPI_VER_CURRENT) < 0 ||
	    PAPI_create_eventset(&set) ||
	    PAPI_add_named_event(set, "sde:::L::n") || PAPI_start(set) ||
	    papi_sde_inc_counter(counter, 42) || PAPI_stop(set, &value))
		return 1;
	printf("%lld\n", value);
	return 0;
}
