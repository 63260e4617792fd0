// SPDX-License-Identifier: BSD-3-Clause
/*
 * The report, in the form that papi_hl_output_writer reads: every number is a
 * string. It is streamed, as a tree of a million regions would take gigabytes.
 */
#include "highlevel/report.h"

#include <papi.h>

#include "base/library.h"
#include "system/system.h"
#include "base/json.h"

struct writer {
	FILE *out;
	const struct pc_hl_settings *settings;
	int depth;
	bool object_is_empty;
};

static void new_line(struct writer *writer)
{
	putc_unlocked('\n', writer->out);
	for (int i = 0; i < 2 * writer->depth; i++)
		putc_unlocked(' ', writer->out);
}

static void write_key(struct writer *writer, const char *key)
{
	if (!writer->object_is_empty)
		putc_unlocked(',', writer->out);
	writer->object_is_empty = false;
	new_line(writer);
	pc_json_string(writer->out, key);
	putc_unlocked(':', writer->out);
}

static void open_object(struct writer *writer, const char *key)
{
	if (key)
		write_key(writer, key);
	putc_unlocked('{', writer->out);
	writer->depth++;
	writer->object_is_empty = true;
}

static void open_numbered_object(struct writer *writer, unsigned int number)
{
	char key[16];

	snprintf(key, sizeof(key), "%u", number);
	open_object(writer, key);
}

static void close_object(struct writer *writer)
{
	writer->depth--;
	writer->object_is_empty = false;
	new_line(writer);
	putc_unlocked('}', writer->out);
}

static void write_text(struct writer *writer, const char *key, const char *text)
{
	write_key(writer, key);
	pc_json_string(writer->out, text);
}

static void write_number(struct writer *writer, const char *key, long long n)
{
	write_key(writer, key);
	fprintf(writer->out, "\"%lld\"", n);
}

static void write_value(struct writer *writer, const char *key,
			const struct pc_hl_region *region, int at)
{
	const struct pc_hl_reading *reading = region->last_reading;
	unsigned long number = 0;

	if (!reading) {
		write_number(writer, key, region->values[at]);
		return;
	}
	open_object(writer, key);
	write_number(writer, "region_value", region->values[at]);
	do {
		char name[32];

		reading = reading->next;
		snprintf(name, sizeof(name), "read_%lu", ++number);
		write_number(writer, name, reading->values[at]);
	} while (reading != region->last_reading);
	close_object(writer);
}

static void write_region(struct writer *writer, struct pc_hl_region *region)
{
	const struct pc_hl_settings *settings = writer->settings;
	const struct pc_hl_region *parent = region->parent;

	while (parent && !parent->reported)
		parent = parent->parent;
	region->reported = true;
	open_numbered_object(writer, region->id);
	write_text(writer, "name", pc_hl_region_name(settings, region));
	write_number(writer, "parent_region_id",
		     parent ? (long long)parent->id : -1);
	write_value(writer, "cycles", region, PC_HL_CYCLES);
	write_value(writer, "real_time_nsec", region, PC_HL_NSEC);
	for (int i = 0; i < settings->num_events; i++)
		write_value(writer, settings->events[i].name, region,
			    PC_HL_FIRST_EVENT + i);
	close_object(writer);
}

static void write_header(struct writer *writer)
{
	const struct pc_hl_settings *settings = writer->settings;
	const PAPI_hw_info_t *hardware = pc_hardware_info();
	int version = pc_version;
	char text[32];

	snprintf(text, sizeof(text), "%d.%d.%d.%d", PAPI_VERSION_MAJOR(version),
		 PAPI_VERSION_MINOR(version), PAPI_VERSION_REVISION(version),
		 PAPI_VERSION_INCREMENT(version));
	write_text(writer, "papi_version", text);
	write_text(writer, "cpu_info", hardware->model_string);
	write_number(writer, "max_cpu_rate_mhz", hardware->cpu_max_mhz);
	write_number(writer, "min_cpu_rate_mhz", hardware->cpu_min_mhz);
	open_object(writer, "event_definitions");
	for (int i = 0; i < settings->num_events; i++) {
		open_object(writer, settings->events[i].name);
		write_text(writer, "component", "perf_event");
		write_text(writer, "type",
			   settings->events[i].instant ? "instant" : "delta");
		close_object(writer);
	}
	close_object(writer);
}

void pc_hl_write_report(FILE *out, const struct pc_hl_settings *settings,
			struct pc_hl_log *logs)
{
	struct writer writer = { .out = out, .settings = settings };
	unsigned int thread = 0;

	flockfile(out);
	open_object(&writer, NULL);
	write_header(&writer);
	open_object(&writer, "threads");
	for (struct pc_hl_log *log = logs; log; log = log->next) {
		open_numbered_object(&writer, thread++);
		open_object(&writer, "regions");
		for (struct pc_hl_region *region = log->first; region;
		     region = region->next)
			if (region->ended)
				write_region(&writer, region);
		close_object(&writer);
		close_object(&writer);
	}
	close_object(&writer);
	close_object(&writer);
	putc_unlocked('\n', out);
	funlockfile(out);
}
