// SPDX-License-Identifier: GPL-2.0
/* Regions around the steps of the library in $1. With $2 it dies at the end. */
#include <dlfcn.h>
#include <papi.h>
#include <signal.h>

#include "support.h"

int main(int argc, char **argv)
{
	void *library = dlopen(argv[1], RTLD_NOW);
	void (*step)(long long n);

	MUST(library);
	step = dlsym(library, "demo_step");
	((void (*)(void))dlsym(library, "demo_register"))();
	step(100);
	for (int n = 3; n > 0; n -= 2) {
		MUST(!PAPI_hl_region_begin("step"));
		step(n);
		MUST(!PAPI_hl_region_end("step"));
	}
	return argc > 2 ? raise(SIGKILL) : 0;
}
