// SPDX-License-Identifier: BSD-3-Clause
/*
 * Reads PAPI's event files. A bad line costs only its own event, which then
 * says what was wrong to whoever asks for it.
 */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/file.h"
#include "base/library.h"
#include "events/codes.h"
#include "events/fields.h"
#include "events/native.h"
#include "events/unused.h"

/* Reading ends after this many bad lines: it is probably no event file. */
#define MAX_COMPLAINTS 20
#define MAX_WARNINGS 5

struct reader {
	const char *path;
	unsigned int line; /* 0 for the file as a whole */
	bool prints; /* has no caller to return an error to */
	bool in_cpu_list;
	bool applies; /* the last CPU lines name this machine */
	/* The first name in them that no processor has, and its line. */
	const char *unknown_cpu;
	unsigned int unknown_line;
	struct pc_unused *unused;
	unsigned int definitions, passed_over;
	unsigned int complaints, warnings;
	int error; /* with the first complaint */
	char complaint[2 * PAPI_HUGE_STR_LEN];
};

static char *option_path;

__attribute__((format(printf, 3, 4))) static void
complain(struct reader *reader, int error, const char *format, ...)
{
	char cause[PAPI_HUGE_STR_LEN], whole[sizeof(reader->complaint)];
	struct pc_text text = pc_text_start(whole, sizeof(whole));
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(cause, sizeof(cause), format, arguments);
	va_end(arguments);
	pc_text_add(&text, "%s", reader->path);
	if (reader->line)
		pc_text_add(&text, ":%u", reader->line);
	pc_text_add(&text, ": %s", cause);

	if (!reader->complaints++) {
		reader->error = error;
		memcpy(reader->complaint, whole, sizeof(whole));
	}
	if (reader->prints)
		fprintf(stderr, "PAPI: %s\n", whole);
}

/* For a line that is no error, but has no effect. */
__attribute__((format(printf, 3, 4))) static void
warn(struct reader *reader, unsigned int line, const char *format, ...)
{
	char cause[PAPI_2MAX_STR_LEN];
	va_list arguments;

	if (++reader->warnings > MAX_WARNINGS)
		return;
	va_start(arguments, format);
	vsnprintf(cause, sizeof(cause), format, arguments);
	va_end(arguments);
	fprintf(stderr, "PAPI: %s:%u: %s\n", reader->path, line, cause);
}

static void read_cpu_line(struct reader *reader, const struct pc_fields *fields)
{
	if (!reader->in_cpu_list) {
		reader->applies = false;
		reader->unknown_cpu = NULL;
		pc_unused_clear(&reader->unused);
	}
	reader->in_cpu_list = true;
	if (fields->count < 2)
		complain(reader, PAPI_EINVAL, "CPU needs a name, such as %s",
			 pc_machine.cpu->name);
	for (unsigned int i = 1; i < fields->count; i++) {
		const char *name = fields->field[i];

		reader->applies |= pc_name_equal(name, pc_machine.cpu->name);
		for (unsigned int k = 0; k < pc_machine.pmu.kind_count; k++)
			reader->applies |= pc_kind_is_called(k, name);
		if (*name && !reader->unknown_cpu && !pc_cpu_is_known(name)) {
			reader->unknown_cpu = name;
			reader->unknown_line = reader->line;
		}
	}
}

static void pass_over(struct reader *reader, const struct pc_fields *fields)
{
	reader->passed_over++;
	if (fields->count > 1)
		pc_pass_over(fields->field[1], reader->path, reader->line);
	if (reader->unknown_cpu)
		warn(reader, reader->unknown_line,
		     "no supported processor is called \"%.40s\", so the definitions under it are passed over; this one is %s",
		     reader->unknown_cpu, pc_machine.cpu->name);
	reader->unknown_cpu = NULL;
}

static bool is_good_name(struct reader *reader, const char *name)
{
	if (!*name)
		complain(reader, PAPI_EINVAL, "the event's name is missing");
	else if (strlen(name) >= PAPI_MAX_STR_LEN)
		complain(reader, PAPI_EINVAL,
			 "a name has at most %d characters",
			 PAPI_MAX_STR_LEN - 1);
	else if (strpbrk(name, ":,"))
		complain(reader, PAPI_EINVAL,
			 "%s: the name of an event has no colon or comma",
			 name);
	else
		return true;
	return false;
}

/* Puts the file and line in the refusal, which may be shown much later. */
static void locate_refusal(struct reader *reader, struct pc_entry *entry)
{
	char *cause = entry->refusal, *located;

	complain(reader, PAPI_EINVAL, "%s: %s", entry->name, cause);
	if (asprintf(&located, "%s:%u: %s", reader->path, reader->line, cause) <
	    0)
		return;
	entry->refusal = located;
	free(cause);
}

/* With a @problem of the whole line, the event is defined as refused. */
static void read_definition(struct reader *reader,
			    const struct pc_fields *fields, const char *problem)
{
	const char *name = fields->count > 1 ? fields->field[1] : "";
	struct pc_entry *entry;
	unsigned int replaced;
	int error;

	reader->definitions++;
	if (!is_good_name(reader, name))
		return;
	entry = pc_entry_new(name);
	if (entry) {
		if (problem)
			pc_entry_refuse(entry, "%s", problem);
		else
			pc_entry_derive(entry, fields->field + 2,
					fields->count - 2);
		entry = pc_entry_finish(entry);
	}
	if (entry && entry->refusal)
		locate_refusal(reader, entry);
	error = entry ? pc_define(entry) : PAPI_ENOMEM;
	if (error == PAPI_ECOUNT)
		complain(reader, error,
			 "%s: there is room for %d events of your own", name,
			 PAPI_MAX_USER_EVENTS);
	else if (error)
		complain(reader, error, "%s: out of memory", name);
	if (error) {
		pc_entry_free(entry);
		return;
	}
	replaced = pc_unused_add(&reader->unused, fields, reader->line);
	if (replaced)
		warn(reader, replaced,
		     "this line has no effect, as line %u defines %s again",
		     reader->line, name);
}

/* A line with a mistyped command is still known by the type of its event. */
static bool is_definition(const struct pc_fields *fields)
{
	const char *command = fields->field[0];
	const char *type = fields->count > 2 ? fields->field[2] : "";

	return pc_word_in(command, strlen(command), "EVENT PRESET") ||
	       pc_name_equal(type, "NOT_DERIVED") ||
	       pc_name_after(type, "DERIVED_");
}

/* A mistyped CPU line must still end the definitions of the one before. */
static bool mend_cpu_line(struct pc_fields *fields)
{
	char *space = strchr(fields->field[0], ' ');

	if (fields->count == 1 && space)
		fields->field[fields->count++] = space + 1;
	for (unsigned int i = 1; i < fields->count; i++)
		if (pc_cpu_is_known(fields->field[i]))
			return true;
	return false;
}

static void read_line(struct reader *reader, char *line)
{
	char mistyped[PAPI_MAX_STR_LEN];
	struct pc_fields fields;
	const char *problem = pc_split_fields(line, &fields);
	const char *command = fields.count ? fields.field[0] : "";
	bool defines = fields.count && is_definition(&fields);

	if (!fields.count && !problem)
		return;
	if (!problem &&
	    !pc_word_in(command, strlen(command), "CPU EVENT PRESET")) {
		snprintf(
			mistyped, sizeof(mistyped),
			"a line begins with CPU, EVENT, PRESET or #, not with \"%.40s\"",
			command);
		problem = mistyped;
	}
	if (problem && !(defines && reader->applies))
		complain(reader, PAPI_EINVAL, "%s", problem);
	if (!defines && fields.count &&
	    (pc_name_equal(command, "CPU") || mend_cpu_line(&fields))) {
		read_cpu_line(reader, &fields);
		return;
	}
	reader->in_cpu_list = false;
	if (defines && reader->applies)
		read_definition(reader, &fields, problem);
	else if (defines)
		pass_over(reader, &fields);
}

static void read_lines(struct reader *reader, char *text)
{
	text = pc_skip_byte_order_mark(text);
	reader->applies = true;
	while (*text && reader->complaints < MAX_COMPLAINTS) {
		reader->line++;
		read_line(reader, pc_next_line(&text));
	}
	reader->line = 0;
	pc_unused_clear(&reader->unused);
	if (reader->warnings > MAX_WARNINGS)
		fprintf(stderr, "PAPI: %s: %u more such lines\n", reader->path,
			reader->warnings - MAX_WARNINGS);
	if (*text)
		complain(reader, PAPI_EINVAL,
			 "too many bad lines; the rest was not read");
	else if (reader->passed_over && !reader->definitions)
		complain(
			reader, PAPI_EINVAL,
			"it defines no event for this processor; add the line CPU,%s",
			pc_machine.cpu->name);
}

static void read_file(struct reader *reader, bool replaces_presets)
{
	const char *why;
	char *text;
	int error = pc_read_text_file(reader->path, &text, &why);

	if (error) {
		complain(reader, error, "%s", why);
		return;
	}
	if (replaces_presets)
		pc_withdraw_presets();
	read_lines(reader, text);
	free(text);
	if (!replaces_presets) {
		char *earlier = option_path;

		option_path = strdup(reader->path);
		free(earlier);
	}
}

static void read_variable(const char *variable, bool replaces_presets)
{
	struct reader reader = { .path = secure_getenv(variable),
				 .prints = true };

	if (reader.path && *reader.path)
		read_file(&reader, replaces_presets);
}

void pc_files_from_environment(void)
{
	read_variable("PAPI_CSV_EVENT_FILE", true);
	read_variable("PAPI_USER_EVENTS_FILE", false);
}

void pc_files_forget(void)
{
	free(option_path);
	option_path = NULL;
	pc_forget_passed_over();
}

int pc_events_load_file(const char *path)
{
	struct reader reader = { .path = path };

	if (!path)
		return pc_fail(PAPI_EINVAL);
	if (!pc_events_ready)
		return pc_fail(PAPI_ENOINIT);
	if (!pc_machine.cpu)
		return pc_fail_no_pmu();
	pc_library_lock();
	read_file(&reader, false);
	pc_library_unlock();
	if (reader.complaints > 1)
		return pc_fail_because(reader.error, "%s (and %u more)",
				       reader.complaint, reader.complaints - 1);
	if (reader.complaints)
		return pc_fail_because(reader.error, "%s", reader.complaint);
	return PAPI_OK;
}

const char *pc_events_file(void)
{
	return option_path;
}
