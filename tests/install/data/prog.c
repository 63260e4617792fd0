// SPDX-License-Identifier: GPL-2.0
/* Valid as C and as C++.  Needs no module: it asks which library it is on. */
#include <stdio.h>

#include <papi.h>

int main(void)
{
	if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT)
		return 1;
	puts(PAPI_get_component_info(0)->short_name);
	return 0;
}
