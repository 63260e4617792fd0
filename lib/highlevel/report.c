// SPDX-License-Identifier: BSD-3-Clause
/*
 * The report, in the form that papi_hl_output_writer reads: every number is a
 * string. It is streamed, as a tree of a million regions would take gigabytes.
 */
#include "base/json.h"
#include "highlevel/log.h"
#include "system/system.h"

static void open_numbered_object(struct pc_json *json, unsigned int number)
{
	char key[16];

	snprintf(key, sizeof(key), "%u", number);
	pc_json_open(json, key, '{');
}

static void write_number(struct pc_json *json, const char *key, long long n)
{
	pc_json_value(json, key, "\"%lld\"", n);
}

static void write_value(struct pc_json *json, const char *key,
			const struct pc_hl_region *region, int at)
{
	const struct pc_hl_reading *reading = region->last_reading;
	unsigned long number = 0;

	if (!reading) {
		write_number(json, key, region->values[at]);
		return;
	}
	pc_json_open(json, key, '{');
	write_number(json, "region_value", region->values[at]);
	do {
		char name[32];

		reading = reading->next;
		snprintf(name, sizeof(name), "read_%lu", ++number);
		write_number(json, name, reading->values[at]);
	} while (reading != region->last_reading);
	pc_json_close(json, '}');
}

static void write_region(struct pc_json *json,
			 const struct pc_hl_settings *settings,
			 struct pc_hl_region *region)
{
	const struct pc_hl_region *parent = region->parent;

	while (parent && !parent->reported)
		parent = parent->parent;
	region->reported = true;
	open_numbered_object(json, region->id);
	pc_json_string(json, "name", pc_hl_region_name(settings, region));
	write_number(json, "parent_region_id",
		     parent ? (long long)parent->id : -1);
	write_value(json, "cycles", region, PC_HL_CYCLES);
	write_value(json, "real_time_nsec", region, PC_HL_NSEC);
	for (int i = 0; i < settings->num_events; i++)
		write_value(json, settings->events[i].name, region,
			    PC_HL_FIRST_EVENT + i);
	pc_json_close(json, '}');
}

static void write_header(struct pc_json *json,
			 const struct pc_hl_settings *settings)
{
	const PAPI_hw_info_t *hardware = pc_hardware_info();
	int version = PAPI_get_opt(PAPI_LIB_VERSION, NULL);
	char text[32];

	snprintf(text, sizeof(text), "%d.%d.%d.%d", PAPI_VERSION_MAJOR(version),
		 PAPI_VERSION_MINOR(version), PAPI_VERSION_REVISION(version),
		 PAPI_VERSION_INCREMENT(version));
	pc_json_string(json, "papi_version", text);
	pc_json_string(json, "cpu_info", hardware->model_string);
	write_number(json, "max_cpu_rate_mhz", hardware->cpu_max_mhz);
	write_number(json, "min_cpu_rate_mhz", hardware->cpu_min_mhz);
	pc_json_open(json, "event_definitions", '{');
	for (int i = 0; i < settings->num_events; i++) {
		pc_json_open(json, settings->events[i].name, '{');
		pc_json_string(json, "component", "perf_event");
		pc_json_string(json, "type",
			       settings->events[i].instant ? "instant" :
							     "delta");
		pc_json_close(json, '}');
	}
	pc_json_close(json, '}');
}

void pc_hl_write_report(FILE *out, const struct pc_hl_settings *settings,
			struct pc_hl_log *logs)
{
	struct pc_json json = { .out = out, .indented = true };
	unsigned int thread = 0;

	flockfile(out);
	pc_json_open(&json, NULL, '{');
	write_header(&json, settings);
	pc_json_open(&json, "threads", '{');
	for (struct pc_hl_log *log = logs; log; log = log->next) {
		open_numbered_object(&json, thread++);
		pc_json_open(&json, "regions", '{');
		for (struct pc_hl_region *region = log->first; region;
		     region = region->next)
			if (region->ended)
				write_region(&json, settings, region);
		pc_json_close(&json, '}');
		pc_json_close(&json, '}');
	}
	pc_json_close(&json, '}');
	pc_json_close(&json, '}');
	funlockfile(out);
}
