// SPDX-License-Identifier: BSD-3-Clause
#include "pmuctr/samples/modules.h"

#include <string.h>

#include "common/cli.h"

static int by_start(const void *first, const void *second)
{
	const struct kernel_module *a = first, *b = second;

	return (a->start > b->start) - (a->start < b->start);
}

const struct kernel_module *kernel_modules(void)
{
	static struct kernel_module *modules;
	size_t count = 0, size = 0;
	char *line = NULL;
	FILE *list;

	if (modules)
		return modules;
	modules = allocate(1, sizeof(*modules));
	list = fopen("/proc/modules", "re");
	/* Each line is "NAME SIZE USES USERS STATE 0xADDRESS". */
	while (list && getline(&line, &size, list) > 0) {
		const char *address = strstr(line, " 0x");
		int length = (int)strcspn(line, " ");
		uint64_t start = address ? strtoull(address, NULL, 16) : 0;

		if (!start)
			continue;
		modules = resize(modules, count + 2, sizeof(*modules));
		modules[count++] = (struct kernel_module){
			start, strtoull(line + length, NULL, 10),
			format_text("%.*s", length, line)
		};
	}
	free(line);
	if (list)
		fclose(list);
	modules[count] = (struct kernel_module){};
	qsort(modules, count, sizeof(*modules), by_start);
	return modules;
}
