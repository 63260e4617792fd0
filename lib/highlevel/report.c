// SPDX-License-Identifier: BSD-3-Clause
/*
 * The report, in the form that PAPI's tools read: every number is a string. A
 * summed report has the same form, with one region for each name.
 */
#include "highlevel/report.h"

#include <errno.h>
#include <locale.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "base/json.h"
#include "base/real.h"
#include "highlevel/mix.h"

#define SUMS_VERSION "1"

/* What the report has worked out about one entry. */
struct note {
	const struct pc_hl_entry *entry;
	/* One more than its id or, if it is left out, than an ancestor's. */
	uint32_t shown_as;
	/* A record leads to its first reading, and each reading to the next. */
	uint32_t next_reading, last_reading;
	uint64_t executions; /* of a name */
};

struct report {
	struct pc_json json;
	const struct pc_hl_settings *settings;
	size_t num_values;
	/* By the entries' numbers, for the thread in hand. */
	struct note *notes;
	uint32_t max_entries, entries;
	/* If summed: a row for each name, as a thread may still be adding. */
	struct pc_hl_sum *copies;
};

static void write_number(struct pc_json *json, const char *key, long long n)
{
	pc_json_value(json, key, "\"%lld\"", n);
}

/* Writes a number that is the value @at of a row. */
static void write_cell(struct report *report, const char *key, size_t at,
		       long long value)
{
	locale_t programs;

	if (!pc_hl_is_real(report->settings, at)) {
		write_number(&report->json, key, value);
		return;
	}
	/* The program's may have a decimal comma. glibc allocates no "C". */
	programs = uselocale(newlocale(LC_ALL_MASK, "C", NULL));
	pc_json_value(&report->json, key, "\"%.17g\"", pc_real_of(value));
	freelocale(uselocale(programs));
}

static const char *value_name(const struct report *report, size_t at)
{
	if (at < PC_HL_FIRST_EVENT)
		return at == PC_HL_CYCLES ? "cycles" : "real_time_nsec";
	return report->settings->events[at - PC_HL_FIRST_EVENT].name;
}

static void open_numbered_object(struct pc_json *json, unsigned int number)
{
	char key[16];

	snprintf(key, sizeof(key), "%u", number);
	pc_json_open(json, key, '{');
}

static void take_notes(struct report *report, const struct pc_hl_log *log)
{
	struct pc_hl_walk walk = pc_hl_walk(log);
	struct note *notes = report->notes;
	const struct pc_hl_entry *entry;

	report->entries = walk.last = MIN(walk.last, report->max_entries);
	while ((entry = pc_hl_step(&walk))) {
		struct note *record = &notes[entry->parent];

		notes[walk.number] =
			(struct note){ entry, .last_reading = walk.number };
		if (entry->kind == PC_HL_READING && entry->parent) {
			notes[record->last_reading].next_reading = walk.number;
			record->last_reading = walk.number;
		}
	}
}

/* If the region is not @shown, its children go to its parent. */
static bool open_region(struct report *report, struct note *note, uint32_t id,
			const struct note *name, bool shown)
{
	uint32_t parent = report->notes[note->entry->parent].shown_as;

	note->shown_as = shown ? id + 1 : parent;
	if (!shown)
		return false;
	open_numbered_object(&report->json, id);
	pc_json_value(&report->json, "name", "%s",
		      pc_hl_quoted_name(report->settings,
					(const void *)name->entry));
	write_number(&report->json, "parent_region_id", parent - 1LL);
	return true;
}

static long long value_of(const struct note *note, size_t at)
{
	return ((const struct pc_hl_record *)note->entry)->values[at];
}

static void write_value(struct report *report, const struct note *note,
			size_t at)
{
	struct pc_json *json = &report->json;

	if (!note->next_reading) {
		write_cell(report, value_name(report, at), at,
			   value_of(note, at));
		return;
	}
	pc_json_open(json, value_name(report, at), '{');
	write_cell(report, "region_value", at, value_of(note, at));
	for (uint32_t number = 1; note->next_reading; number++) {
		char key[32];

		note = &report->notes[note->next_reading];
		snprintf(key, sizeof(key), "read_%u", number);
		write_cell(report, key, at, value_of(note, at));
	}
	pc_json_close(json, '}');
}

static void write_record(struct report *report, struct note *note, uint32_t id)
{
	if (!open_region(report, note, id, &report->notes[note->entry->name],
			 note->entry->kind == PC_HL_ENDED))
		return;
	for (size_t at = 0; at < report->num_values; at++)
		write_value(report, note, at);
	pc_json_close(&report->json, '}');
}

static bool is_instant(const struct report *report, size_t at)
{
	return at >= PC_HL_FIRST_EVENT &&
	       report->settings->events[at - PC_HL_FIRST_EVENT].instant;
}

static void write_totals(struct report *report, struct note *note, uint32_t id)
{
	struct pc_hl_sum *sums = report->copies + id * report->num_values;

	note->executions = pc_hl_copy_sums((const void *)note->entry,
					   report->num_values, sums);
	if (!open_region(report, note, id, note, note->executions))
		return;
	for (size_t at = 0; at < report->num_values; at++)
		write_cell(report, value_name(report, at), at,
			   is_instant(report, at) ? sums[at].max :
						    sums[at].total);
	pc_json_close(&report->json, '}');
}

/* These stand apart, as PAPI's tools take a region's members for events. */
static void write_extremes(struct report *report, const struct note *note)
{
	uint32_t id = note->shown_as - 1;
	const struct pc_hl_sum *sums = report->copies + id * report->num_values;
	struct pc_json *json = &report->json;

	open_numbered_object(json, id);
	write_number(json, "executions", (long long)note->executions);
	for (size_t at = 0; at < report->num_values; at++) {
		pc_json_open(json, value_name(report, at), '{');
		write_cell(report, "min", at, sums[at].min);
		write_cell(report, "max", at, sums[at].max);
		pc_json_close(json, '}');
	}
	pc_json_close(json, '}');
}

static void write_thread(struct report *report, const struct pc_hl_log *log,
			 bool summed)
{
	uint32_t id = 0;

	take_notes(report, log);
	open_numbered_object(&report->json, log->thread);
	pc_json_open(&report->json, "regions", '{');
	for (uint32_t number = 1; number <= report->entries; number++) {
		struct note *note = &report->notes[number];
		enum pc_hl_kind kind = note->entry->kind;

		if (summed && kind == PC_HL_NAME)
			write_totals(report, note, id++);
		else if (!summed && kind != PC_HL_NAME && kind != PC_HL_READING)
			write_record(report, note, id++);
	}
	pc_json_close(&report->json, '}');
	if (summed) {
		pc_json_open(&report->json, "sums", '{');
		for (uint32_t number = 1; number <= report->entries; number++)
			if (report->notes[number].executions)
				write_extremes(report, &report->notes[number]);
		pc_json_close(&report->json, '}');
	}
	pc_json_close(&report->json, '}');
}

/* Returns the size of the mapping, or 0. Few of the copies are ever touched. */
static size_t map_notes(struct report *report, bool summed)
{
	size_t count = report->max_entries + 1UL;
	size_t row = summed ? report->num_values * sizeof(*report->copies) : 0;
	size_t size = count * (sizeof(*report->notes) + row);

	report->notes = mmap(NULL, size, PROT_READ | PROT_WRITE,
			     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1,
			     0);
	if (report->notes == MAP_FAILED)
		return 0;
	report->copies = (void *)(report->notes + count);
	return size;
}

/* The numbers of threads and entries are fixed first, as both may be growing. */
int pc_hl_write_report(FILE *out, const struct pc_hl_process *process)
{
	struct report report = {
		.json = { .out = out, .indented = true },
		.settings = process->settings,
		.num_values = pc_hl_num_values(process->settings),
	};
	bool summed = process->journal.head->flags & PC_HL_SUMMED;
	uint32_t threads = process->threads;
	const struct pc_hl_log *log;
	size_t size;

	for (log = process->logs; log && log->thread < threads; log = log->next)
		report.max_entries = MAX(report.max_entries, log->entries);
	size = map_notes(&report, summed);
	if (!size)
		return errno;
	pc_json_open(&report.json, NULL, '{');
	fputs(report.settings->header, out);
	report.json.needs_comma = true;
	if (summed)
		pc_json_string(&report.json, "pmuctr_sums", SUMS_VERSION);
	pc_json_open(&report.json, "threads", '{');
	for (log = process->logs; log && log->thread < threads; log = log->next)
		write_thread(&report, log, summed);
	pc_json_close(&report.json, '}');
	pc_json_close(&report.json, '}');
	munmap(report.notes, size);
	return 0;
}
