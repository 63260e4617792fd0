// SPDX-License-Identifier: GPL-2.0
#include "kmemleak.h"

#include <stdio.h>
#include <unistd.h>

#include "tasks.h"

#define KMEMLEAK "/sys/kernel/debug/kmemleak"
/* It says nothing of an object that is younger. */
#define MINIMUM_AGE_MS 5500

bool has_kmemleak(void)
{
	return !access(KMEMLEAK, W_OK);
}

bool kernel_has_leaked(void)
{
	bool leaked = false;
	char line[256];
	FILE *report;

	sleep_ms(MINIMUM_AGE_MS);
	/* The first scan only takes each object's checksum. */
	MUST(write_setting(KMEMLEAK, "scan"));
	MUST(write_setting(KMEMLEAK, "scan"));
	report = fopen(KMEMLEAK, "r");
	MUST(report);
	while (fgets(line, sizeof(line), report)) {
		printf("# %s", line);
		leaked = true;
	}
	fclose(report);
	return leaked;
}
