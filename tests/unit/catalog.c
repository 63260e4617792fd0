// SPDX-License-Identifier: GPL-2.0
#include "catalog.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void use_cpu(const char *name)
{
	if (pc_select_cpu(name) ||
	    PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT) {
		warnx("%s", pmuctr_last_error());
		abort();
	}
}

const struct pc_event *event_named(const char *name)
{
	const struct pc_event *event;
	int code;

	if (PAPI_event_name_to_code(name, &code) ||
	    pc_event_resolve(code, &event))
		return NULL;
	return event;
}

const char *formula_of(const char *name)
{
	static char text[4 * PAPI_HUGE_STR_LEN];
	const struct pc_event *event = event_named(name);

	if (!event)
		return pmuctr_last_error();
	pc_event_formula(event, text, sizeof(text));
	return text;
}

bool error_has(const char *text)
{
	if (strstr(pmuctr_last_error(), text))
		return true;
	fprintf(stderr, "# \"%s\" is not in: %s\n", text, pmuctr_last_error());
	return false;
}

bool is_refused(const char *name, const char *text)
{
	if (PAPI_query_named_event(name) == PAPI_ENOEVNT)
		return error_has(text);
	fprintf(stderr, "# %s is not refused\n", name);
	return false;
}

const char *file_of(const void *bytes, size_t size)
{
	static char path[32];
	static int file = -1;

	if (file < 0) {
		file = memfd_create("events", 0);
		snprintf(path, sizeof(path), "/dev/fd/%d", file);
	}
	if (ftruncate(file, 0) || pwrite(file, bytes, size, 0) != (ssize_t)size)
		abort();
	return path;
}

int load_events(const char *text)
{
	PAPI_option_t option = {
		.events_file = (char *)file_of(text, strlen(text)),
	};

	return PAPI_set_opt(PAPI_USER_EVENTS_FILE, &option);
}

unsigned int draw(unsigned int limit)
{
	static unsigned short state[3];
	static bool seeded;

	if (!seeded) {
		const char *seed = getenv("PMUCTR_SEED");

		seeded = true;
		state[2] = seed ? strtoul(seed, NULL, 0) : 1;
	}
	return (nrand48(state) >> 7) % limit;
}
