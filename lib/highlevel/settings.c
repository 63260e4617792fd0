// SPDX-License-Identifier: BSD-3-Clause
#include "highlevel/settings.h"

#include <ctype.h>
#include <limits.h>
#include <pmuctr.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "api/api.h"
#include "base/error.h"
#include "base/text.h"
#include "highlevel/implicit.h"
#include "highlevel/wording.h"

#define DEFAULT_EVENTS "PAPI_TOT_CYC"

/* A report of this many is 40 MB, which the writer reads in a few seconds. */
#define DEFAULT_RECORDS 200000

#define MAX_JOB_SIZE 256
#define BLANKS " \t\r\n"

/* No event's name has these; the quotes are ones that no shell removed. */
#define SEPARATORS ",; \t\r\n\"'"

void pc_hl_say(const char *format, ...)
{
	char line[PATH_MAX + PAPI_HUGE_STR_LEN] = "PAPI-HL: ";
	size_t size = strlen(line);
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(line + size, sizeof(line) - size, format, arguments);
	va_end(arguments);
	size = strlen(line);
	line[size++] = '\n';
	/* The line goes out in one write, since ranks share their stderr. */
	(void)!write(STDERR_FILENO, line, size);
}

/* Makes "A = instant" one word. */
static void close_up_equals_signs(char *list)
{
	char *to = list;

	for (const char *from = list; *from; from++) {
		bool beside_sign = (to > list && to[-1] == '=') ||
				   from[strspn(from, " \t")] == '=';

		if (!isblank((unsigned char)*from) || !beside_sign)
			*to++ = *from;
	}
	*to = '\0';
}

/* Cuts off @suffix. Any other "=" belongs to a modifier, as in ":u=1". */
static bool strip_suffix(char *word, const char *suffix)
{
	char *sign = strrchr(word, '=');

	if (!sign || sign == word || strcasecmp(sign, suffix) != 0)
		return false;
	*sign = '\0';
	return true;
}

/* Takes the nature of another component's event, if a region can hold it. */
static bool suits_regions(struct pc_hl_event *event, int code)
{
	unsigned int nature = pc_event_nature(code);

	if (nature & PC_ADDRESS) {
		pc_hl_say(
			"not counting %s: its value is an address; for a recorder, name its :CNT",
			event->name);
		return false;
	}
	if (nature & PC_UNSETTLED)
		pc_hl_say(
			"no library has registered %s yet; it is 0 until one does, and is taken for a count in whole numbers",
			event->name);
	event->instant |= nature & PC_INSTANT;
	event->real = nature & PC_REAL;
	return true;
}

/* Whether @trials, which hold the events before it, can take @event. */
static bool admit(const struct pc_hl_settings *settings, int *trials,
		  struct pc_hl_event *event)
{
	int code, error = PAPI_event_name_to_code(event->name, &code);
	bool no_room;

	if (!error && IS_NATIVE(code))
		event->component = PAPI_get_event_component(code);
	if (event->component && !suits_regions(event, code))
		return false;
	if (!error && trials[event->component] == PAPI_NULL)
		error = pc_hl_create_set(&trials[event->component], false);
	if (!error)
		error = PAPI_add_event(trials[event->component], code);
	no_room = error == PAPI_ECNFLCT && !settings->multiplex &&
		  !event->component;
	if (error)
		pc_hl_say("not counting %s: %s%s", event->name,
			  pmuctr_last_error(),
			  no_room ? " (PAPI_MULTIPLEX=1 shares counters)" : "");
	return !error;
}

static int keep(struct pc_hl_settings *settings, struct pc_hl_event event)
{
	int at = settings->num_events;
	struct pc_hl_event *events =
		reallocarray(settings->events, at + 1, sizeof(*events));

	if (events)
		settings->events = events;
	if (!events || !(event.name = strdup(event.name)))
		return pc_fail(PAPI_ENOMEM);
	for (; at && events[at - 1].component > event.component; at--)
		events[at] = events[at - 1];
	events[at] = event;
	settings->num_events++;
	if (settings->verbose)
		pc_hl_say("counting %s", event.name);
	return PAPI_OK;
}

static int try_event(struct pc_hl_settings *settings, int *trials, char *word)
{
	struct pc_hl_event event = { word, .instant = strip_suffix(
						   word, "=instant") };

	if (!event.instant)
		strip_suffix(word, "=delta");
	for (int i = 0; i < settings->num_events; i++) {
		const struct pc_hl_event *other = &settings->events[i];

		/* In a library's own names, case matters. */
		if (!(other->component ? strcmp : strcasecmp)(word,
							      other->name)) {
			pc_hl_say("%s is named twice; using the first", word);
			return PAPI_OK;
		}
	}
	return admit(settings, trials, &event) ? keep(settings, event) :
						 PAPI_OK;
}

static int try_events(struct pc_hl_settings *settings, int *trials,
		      const char *list)
{
	char *copy = strdup(list), *rest = copy, *word;
	int error = PAPI_OK;

	if (!copy)
		return pc_fail(PAPI_ENOMEM);
	close_up_equals_signs(copy);
	while (!error && (word = strsep(&rest, SEPARATORS))) {
		if (!strcasecmp(word, "NONE"))
			settings->disabled = true;
		else if (*word)
			error = try_event(settings, trials, word);
	}
	free(copy);
	return error;
}

static int try_operand(struct pc_hl_settings *settings, const char *name,
		       void *trials)
{
	return try_events(settings, trials, name);
}

static int choose_events(struct pc_hl_settings *settings)
{
	const char *list = getenv("PAPI_EVENTS");
	int trials[PC_COMPONENTS], error;

	for (int i = 0; i < PC_COMPONENTS; i++)
		trials[i] = PAPI_NULL;
	pc_debug_suspend();
	/* A disabled component cannot multiplex; each event will say why. */
	if (settings->multiplex && pc_component_info(0)->disabled)
		settings->multiplex = false;
	error = pc_hl_create_set(trials, settings->multiplex);
	if (!error && list)
		error = try_events(settings, trials, list);
	if (settings->disabled && settings->num_events) {
		pc_hl_say("ignoring NONE beside other names in PAPI_EVENTS");
		settings->disabled = false;
	}
	if (!error && !settings->disabled)
		error = pc_hl_choose_metrics(settings, try_operand, trials);
	if (!error && !settings->num_events && !settings->disabled) {
		if (list && *list)
			pc_hl_say("PAPI_EVENTS has no usable event; trying %s",
				  DEFAULT_EVENTS);
		error = try_events(settings, trials, DEFAULT_EVENTS);
		if (!error && !settings->num_events)
			pc_hl_say("the report will have times only");
	}
	for (int i = 0; i < PC_COMPONENTS; i++)
		pc_hl_destroy_set(&trials[i]);
	pc_debug_resume();
	return error;
}

static bool parse_number(const char *text, long *number)
{
	char *end;

	*number = strtol(text, &end, 10);
	return end != text && !end[strspn(end, BLANKS)] && *number >= 0 &&
	       *number <= INT_MAX;
}

/* Slurm's is last: under sbatch, every rank inherits it as 0. */
static const struct launcher {
	const char *rank;
	/* What it gives alike to all ranks of one launch. */
	const char *job[2];
} launchers[] = {
	{ "OMPI_COMM_WORLD_RANK",
	  { "PMIX_NAMESPACE", "OMPI_COMM_WORLD_SIZE" } },
	{ "ALPS_APP_PE", { "ALPS_APP_ID" } },
	{ "PMI_RANK", { "PMI_JOBID", "PMI_SIZE" } },
	{ "PMIX_RANK", { "PMIX_NAMESPACE" } },
	{ "SLURM_PROCID", { "SLURM_STEP_ID", "SLURM_NTASKS" } },
};

static char *name_job(const struct launcher *launcher)
{
	const char *const names[] = { "SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID",
				      launcher->job[0], launcher->job[1] };
	char buffer[MAX_JOB_SIZE];
	struct pc_text text = pc_text_start(buffer, sizeof(buffer));

	pc_text_add(&text, "%s", launcher->rank);
	for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++) {
		const char *value = names[i] ? getenv(names[i]) : NULL;

		if (value)
			pc_text_add(&text, " %s=%s", names[i], value);
	}
	return pc_hl_quote(buffer);
}

static void find_rank(struct pc_hl_settings *settings)
{
	for (size_t i = 0; i < sizeof(launchers) / sizeof(*launchers); i++) {
		const char *text = getenv(launchers[i].rank);
		long rank;

		if (text && parse_number(text, &rank)) {
			settings->rank = (int)rank;
			settings->job = name_job(&launchers[i]);
			return;
		}
		if (text)
			pc_hl_say("ignoring %s=%s, which is not a rank",
				  launchers[i].rank, text);
	}
}

static unsigned int find_max_records(void)
{
	const char *text = getenv("PAPI_HL_RECORDS");
	long records;

	if (!text || !*text)
		return DEFAULT_RECORDS;
	if (!strcasecmp(text, "all"))
		return INT_MAX;
	if (parse_number(text, &records))
		return records;
	pc_hl_say(
		"ignoring PAPI_HL_RECORDS=%s; give a number in plain digits, 0 for sums only, or \"all\"",
		text);
	return DEFAULT_RECORDS;
}

static bool wants_journal(void)
{
	const char *text = getenv("PAPI_HL_JOURNAL");

	if (!text || !*text || !strcmp(text, "1"))
		return true;
	if (!strcmp(text, "0"))
		return false;
	pc_hl_say("ignoring PAPI_HL_JOURNAL=%s; give 0 or 1", text);
	return true;
}

/* The path is made absolute, so that a later chdir() does not move it. */
static char *find_directory(void)
{
	const char *wanted = secure_getenv("PAPI_OUTPUT_DIRECTORY");
	char *current, *path;

	if (wanted && *wanted == '/')
		return strdup(wanted);
	current = getcwd(NULL, 0);
	if (asprintf(&path, "%s%s%s", current ? current : ".",
		     wanted && *wanted ? "/" : "", wanted ? wanted : "") < 0)
		path = NULL;
	free(current);
	return path;
}

int pc_hl_read_settings(struct pc_hl_settings *settings)
{
	*settings = (struct pc_hl_settings){
		.multiplex = getenv("PAPI_MULTIPLEX") != NULL,
		.report_to_stdout = getenv("PAPI_REPORT") != NULL,
		.verbose = getenv("PAPI_HL_VERBOSE") != NULL,
		.journal = wants_journal(),
		.max_records = find_max_records(),
		.rank = -1,
		.directory = find_directory(),
	};
	find_rank(settings);
	if (!settings->directory)
		return pc_fail(PAPI_ENOMEM);
	return choose_events(settings);
}
