// SPDX-License-Identifier: BSD-3-Clause
/* The names of --function, and what /proc/kallsyms says about them. */
#include <string.h>

#include "common/cli.h"
#include "pmuctr/survey/survey.h"

#define SYMBOLS "/proc/kallsyms"

struct matches {
	int count;
	char *copy; /* a function that the compiler has made of it, or NULL */
	char *entry; /* of the system call of that name, or NULL */
};

static struct matches found[PMUCTR_SURVEY_MAX_FUNCTIONS];

static bool has_function(const struct request *request, const char *name)
{
	for (int i = 0; i < request->function_count; i++)
		if (!strcmp(request->functions[i], name))
			return true;
	return false;
}

void add_functions(struct request *request, const char *list)
{
	char *rest = format_text("%s", list), *name;
	bool any = false;

	while ((name = strsep(&rest, ", \t\r\n"))) {
		char *brackets = strstr(name, "()");

		/* As the table has it. */
		if (brackets && !brackets[2])
			*brackets = '\0';
		if (strpbrk(name, "*?[+"))
			die("--function takes whole names, and no pattern or offset such as %s; " SYMBOLS
			    " lists them",
			    name);
		any |= *name;
		if (!*name || has_function(request, name))
			continue;
		if (strlen(name) >= PMUCTR_SURVEY_NAME_SIZE)
			die("a function's name can have at most %d bytes",
			    PMUCTR_SURVEY_NAME_SIZE - 1);
		if (request->function_count == PMUCTR_SURVEY_MAX_FUNCTIONS)
			die("at most %d functions can be counted at once",
			    PMUCTR_SURVEY_MAX_FUNCTIONS);
		request->functions = resize(request->functions,
					    request->function_count + 1,
					    sizeof(*request->functions));
		request->functions[request->function_count++] = name;
	}
	if (!any)
		die_of_usage("--function needs a name");
}

/* Whether @symbol is __x64_sys_read or the like, for sys_read or read. */
static bool enters_system_call(const char *symbol, const char *name)
{
	static const char *const prefixes[] = { "__x64_sys_", "__arm64_sys_",
						"__riscv_sys_" };

	if (!strncmp(name, "sys_", strlen("sys_")))
		name += strlen("sys_");
	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++) {
		size_t length = strlen(prefixes[i]);

		if (!strncmp(symbol, prefixes[i], length))
			return !strncmp(symbol + length, name, strlen(name)) &&
			       symbol[length + strlen(name)] == '\n';
	}
	return false;
}

static char *name_in(const char *symbol)
{
	return format_text("%.*s", (int)strcspn(symbol, "\t\n"), symbol);
}

/* @symbol is "NAME\n" or "NAME\t[MODULE]\n", and @wanted NAME or MODULE:NAME. */
static void compare(const char *symbol, const char *wanted,
		    struct matches *matches)
{
	const char *colon = strchr(wanted, ':'), *module;
	const char *name = colon ? colon + 1 : wanted;
	size_t length = strlen(name), module_length = name - wanted - 1;

	if (!matches->entry && symbol[0] == '_' &&
	    enters_system_call(symbol, wanted))
		matches->entry = name_in(symbol);
	if (strncmp(symbol, name, length) != 0)
		return;
	module = strchr(symbol, '[');
	if (colon &&
	    (!module || strncmp(module + 1, wanted, module_length) != 0 ||
	     module[1 + module_length] != ']'))
		return;
	if (symbol[length] == '\n' || symbol[length] == '\t')
		matches->count++;
	else if (symbol[length] == '.' && !matches->copy &&
		 !strstr(symbol, ".cold"))
		matches->copy = name_in(symbol);
}

/* Without the file nothing matches, and the kernel's own answer must do. */
static void look_up(const struct request *request)
{
	FILE *symbols = fopen(SYMBOLS, "re");
	char *line = NULL;
	size_t size = 0;

	if (!symbols)
		return;
	while (getline(&line, &size, symbols) > 0) {
		const char *type = strchr(line, ' ');

		if (!type || !type[1] || !strchr("tTwW", type[1]) || !type[2])
			continue;
		for (int i = 0; i < request->function_count; i++)
			compare(type + 3, request->functions[i], &found[i]);
	}
	free(line);
	fclose(symbols);
}

/* The kernel would take the first that it finds. */
void check_functions(const struct request *request)
{
	if (request->function_count)
		look_up(request);
	for (int i = 0; i < request->function_count; i++) {
		/* Some driver has its own read() or open(). */
		if (found[i].count && found[i].entry)
			warn_user(
				"%s is not the system call of that name, which enters at %s",
				request->functions[i], found[i].entry);
		if (found[i].count > 1)
			die("the kernel has %d functions called %s; choose a module's as MODULE:NAME, or else count a caller",
			    found[i].count, request->functions[i]);
		if (found[i].count && found[i].copy &&
		    !has_function(request, found[i].copy))
			warn_user(
				"some callers of %s may go straight to %s, which the compiler has made of it; name that too",
				request->functions[i], found[i].copy);
	}
}

void die_of_missing_function(const struct request *request, unsigned int index)
{
	if (found[index].entry)
		die("the kernel has no function %s, but that system call enters at %s; name that",
		    request->functions[index], found[index].entry);
	if (found[index].copy)
		die("the kernel has no function %s, but the compiler has made %s of it; name that",
		    request->functions[index], found[index].copy);
	die("the kernel has no function %s; it may be inlined, or in a module that is not loaded (" SYMBOLS
	    " lists what there is); for a program's own functions use 'pmuctr record'",
	    request->functions[index]);
}
