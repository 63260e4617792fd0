// SPDX-License-Identifier: BSD-3-Clause
/*
 * The kernel's symbols, as distances from its anchor or from a module's start.
 * Those stay the same when a reboot has put the code elsewhere.
 */
#include <errno.h>

#include "pmuctr/report/binary.h"
#include "pmuctr/samples/build_id.h"
#include "pmuctr/samples/modules.h"

static struct kernel_symbol {
	uint64_t address;
	const char *name;
	const char *module; /* "[name]", interned; NULL for the kernel's own */
	char type;
} * symbols;
static size_t symbol_count;

/* Each line is "ADDRESS TYPE NAME", and then a tab and "[MODULE]" for those. */
static void parse_line(char *line)
{
	char *rest, *address = strtok_r(line, " \t\r\n", &rest);
	char *type = strtok_r(NULL, " \t\r\n", &rest);
	char *name = strtok_r(NULL, " \t\r\n", &rest);
	char *module = strtok_r(NULL, " \t\r\n", &rest);
	uint64_t value = name ? strtoull(address, NULL, 16) : 0;

	/* Those who may not see the addresses get zeroes. */
	if (value && strchr("tTwW", *type) && *name != '$')
		*APPEND(symbols, symbol_count) = (struct kernel_symbol){
			value, format_text("%s", name),
			module ? intern_text(module) : NULL, *type
		};
}

static void read_symbols(void)
{
	const char *path = search_places.kallsyms ?: "/proc/kallsyms";
	static bool done;
	char *line = NULL;
	size_t size = 0;
	FILE *list;

	if (done)
		return;
	done = true;
	list = fopen(path, "re");
	if (!list) {
		warn_user(
			"cannot read %s: %s, so the kernel's functions are not named",
			path, strerror(errno));
		return;
	}
	while (getline(&line, &size, list) > 0)
		parse_line(line);
	free(line);
	fclose(list);
	if (!symbol_count)
		warn_user(
			"%s shows no addresses, so the kernel's functions are not named; use sudo, or give --kallsyms root's copy",
			path);
}

static bool is_running(const struct binary *binary)
{
	const char *module = intern_format(
		"%.*s", (int)strlen(binary->name) - 2, binary->name + 1);
	struct build_id now =
		build_id_of_kernel(binary->anchor ? NULL : module);

	return !binary->id.size || same_build_id(&binary->id, &now);
}

/* Where the list of symbols has the anchor, or the module's start. */
static uint64_t find_origin(const struct binary *binary)
{
	const struct kernel_module *module;

	if (binary->anchor) {
		for (size_t i = 0; i < symbol_count; i++)
			if (!strcmp(symbols[i].name, binary->anchor))
				return symbols[i].address;
		return UINT64_MAX;
	}
	if (search_places.kallsyms)
		return binary->start;
	for (module = kernel_modules(); module->name; module++)
		if (intern_format("[%s]", module->name) == binary->name)
			return module->start;
	return UINT64_MAX;
}

void add_kernel_symbols(struct binary *binary)
{
	const char *module = binary->anchor ? NULL : binary->name;
	uint64_t origin;

	if (!search_places.kallsyms && !is_running(binary)) {
		warn_user(
			"%s has changed since the recording, so its functions are not named; give --kallsyms a copy of the recorded machine's /proc/kallsyms",
			binary->name);
		return;
	}
	read_symbols();
	origin = find_origin(binary);
	for (size_t i = 0; i < symbol_count; i++)
		if (symbols[i].module == module && symbols[i].address >= origin)
			add_symbol(binary,
				   (struct symbol){
					   .start = symbols[i].address - origin,
					   .end = UINT64_MAX,
					   .name = symbols[i].name,
					   .rank = symbols[i].type == 'T' ?
							   -1 :
							   -2 });
}
