// SPDX-License-Identifier: GPL-2.0
/*
 * Prints a table of the manual in Markdown: "counts" for docs/events.md, or
 * "matrix CPU..." for docs/presets.md.
 */
#include <stdio.h>
#include <string.h>

#include "../catalog.h"

static void print_counts(void)
{
	puts("| `--cpu` | Processor | Presets |\n|---|---|--:|");
	for (unsigned int i = 0; pc_cpu_at(i); i++) {
		int count = 0;

		use_cpu(pc_cpu_at(i)->name);
		for (int code = PAPI_PRESET_MASK; code < PAPI_END; code++)
			count += PAPI_query_event(code) == PAPI_OK;
		printf("| `%s` | %s | %d |\n", pc_cpu_at(i)->name,
		       pc_cpu_at(i)->title, count);
	}
}

static void print_row(int code, char **cpus, int count)
{
	PAPI_event_info_t info;
	char cells[1024] = "";
	size_t length = 0;

	for (int i = 0; i < count && length < sizeof(cells) - 16; i++) {
		use_cpu(cpus[i]);
		PAPI_get_event_info(code, &info);
		length += sprintf(cells + length, info.count ? " %u |" : " |",
				  info.count);
	}
	if (strpbrk(cells, "123456789"))
		printf("| `%s` | %s |%s\n", info.symbol + strlen("PAPI_"),
		       info.short_descr, cells);
}

static void print_matrix(char **cpus, int count)
{
	printf("| `PAPI_` | Counts |");
	for (int i = 0; i < count; i++)
		printf(" %s |", cpus[i]);
	printf("\n|---|---|");
	for (int i = 0; i < count; i++)
		printf(":-:|");
	printf("\n");
	for (int code = PAPI_PRESET_MASK; code < PAPI_END; code++)
		print_row(code, cpus, count);
}

int main(int argc, char **argv)
{
	if (argc == 2 && !strcmp(argv[1], "counts"))
		print_counts();
	else if (argc > 2 && !strcmp(argv[1], "matrix"))
		print_matrix(argv + 2, argc - 2);
	else
		return 2;
	return 0;
}
