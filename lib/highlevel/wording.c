// SPDX-License-Identifier: BSD-3-Clause
#include "highlevel/wording.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "api/api.h"
#include "base/json.h"
#include "system/system.h"

/* Ends a stream of open_memstream(), and returns its text or NULL. */
static char *close_text(FILE *out, char **text)
{
	bool failed = ferror(out);

	if (!fclose(out) && !failed)
		return *text;
	free(*text);
	return NULL;
}

static bool needs_escapes(const char *text)
{
	while (*text >= ' ' && *text <= '~' && *text != '"' && *text != '\\')
		text++;
	return *text;
}

static char *put_in_quotes(const char *text)
{
	char *quoted = malloc(strlen(text) + sizeof("\"\""));

	if (quoted)
		stpcpy(stpcpy(stpcpy(quoted, "\""), text), "\"");
	return quoted;
}

char *pc_hl_quote(const char *text)
{
	struct pc_json json = { 0 };
	char *quoted;
	size_t size;

	/* A stream costs thousands of instructions, which an outer region sees. */
	if (!needs_escapes(text))
		return put_in_quotes(text);
	json.out = open_memstream(&quoted, &size);
	if (!json.out)
		return NULL;
	pc_json_string(&json, NULL, text);
	return close_text(json.out, &quoted);
}

/* Ranks on one machine all see its energy, which the writer must take once. */
static void write_host(struct pc_json *json,
		       const struct pc_hl_settings *settings)
{
	bool has_energy = false;
	struct utsname host;

	for (int i = 0; i < settings->num_events; i++)
		has_energy |= settings->events[i].component ==
			      PC_RAPL_COMPONENT;
	if (has_energy && !uname(&host))
		pc_json_string(json, "pmuctr_host", host.nodename);
}

static void write_definitions(struct pc_json *json,
			      const struct pc_hl_settings *settings)
{
	pc_json_open(json, "event_definitions", '{');
	for (int i = 0; i < settings->num_events; i++) {
		pc_json_open(json, settings->events[i].name, '{');
		pc_json_string(json, "component",
			       pc_components[settings->events[i].component]
				       ->info->name);
		if (settings->events[i].real)
			pc_json_string(json, "data_type", "double");
		pc_json_string(json, "type",
			       settings->events[i].instant ? "instant" :
							     "delta");
		pc_json_close(json, '}');
	}
	pc_json_close(json, '}');
}

char *pc_hl_make_header(const struct pc_hl_settings *settings)
{
	const PAPI_hw_info_t *hardware = pc_hardware_info();
	int version = PAPI_get_opt(PAPI_LIB_VERSION, NULL);
	char *header;
	size_t size;
	struct pc_json json = { .out = open_memstream(&header, &size),
				.indented = true,
				.depth = 1 };

	if (!json.out)
		return NULL;
	pc_json_value(&json, "papi_version", "\"%d.%d.%d.%d\"",
		      PAPI_VERSION_MAJOR(version), PAPI_VERSION_MINOR(version),
		      PAPI_VERSION_REVISION(version),
		      PAPI_VERSION_INCREMENT(version));
	pc_json_string(&json, "cpu_info", hardware->model_string);
	pc_json_value(&json, "max_cpu_rate_mhz", "\"%d\"",
		      hardware->cpu_max_mhz);
	pc_json_value(&json, "min_cpu_rate_mhz", "\"%d\"",
		      hardware->cpu_min_mhz);
	if (settings->job)
		pc_json_value(&json, "pmuctr_job", "%s", settings->job);
	if (settings->multiplex)
		pc_json_string(&json, "pmuctr_multiplexed", "1");
	write_host(&json, settings);
	if (settings->metrics)
		pc_json_value(&json, "pmuctr_metrics", "[%s\n  ]",
			      settings->metrics);
	write_definitions(&json, settings);
	return close_text(json.out, &header);
}
