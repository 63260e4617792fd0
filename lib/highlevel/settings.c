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

#include "base/error.h"
#include "highlevel/implicit.h"

#define DEFAULT_EVENTS "PAPI_TOT_CYC"

/* No event's name has these; the quotes are ones that no shell removed. */
#define SEPARATORS ",; \t\r\n\"'"

void pc_hl_say(const char *format, ...)
{
	char line[PATH_MAX + PAPI_HUGE_STR_LEN];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(line, sizeof(line), format, arguments);
	va_end(arguments);
	/* The line goes out in one write, since ranks share their stderr. */
	fprintf(stderr, "PAPI-HL: %s\n", line);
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

/* Keeps @word if @trial, which holds the events before it, can take it. */
static int try_event(struct pc_hl_settings *settings, int trial, char *word)
{
	bool instant = strip_suffix(word, "=instant");
	struct pc_hl_event *events;
	int error;

	if (!instant)
		strip_suffix(word, "=delta");
	for (int i = 0; i < settings->num_events; i++) {
		if (!strcasecmp(word, settings->events[i].name)) {
			pc_hl_say("%s is named twice; using the first", word);
			return PAPI_OK;
		}
	}
	error = PAPI_add_named_event(trial, word);
	if (error) {
		bool no_room = error == PAPI_ECNFLCT && !settings->multiplex;

		pc_hl_say("not counting %s: %s%s", word, pmuctr_last_error(),
			  no_room ? " (PAPI_MULTIPLEX=1 shares counters)" : "");
		return PAPI_OK;
	}
	events = reallocarray(settings->events, settings->num_events + 1,
			      sizeof(*events));
	if (!events)
		return pc_fail(PAPI_ENOMEM);
	settings->events = events;
	events += settings->num_events;
	*events = (struct pc_hl_event){ strdup(word), instant };
	if (!events->name)
		return pc_fail(PAPI_ENOMEM);
	settings->num_events++;
	if (settings->verbose)
		pc_hl_say("counting %s", word);
	return PAPI_OK;
}

static int try_events(struct pc_hl_settings *settings, int trial,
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
			error = try_event(settings, trial, word);
	}
	free(copy);
	return error;
}

static int choose_events(struct pc_hl_settings *settings)
{
	const char *list = getenv("PAPI_EVENTS");
	int trial, error;

	pc_debug_suspend();
	/* A disabled component cannot multiplex; each event will say why. */
	if (settings->multiplex && PAPI_get_component_info(0)->disabled)
		settings->multiplex = false;
	error = pc_hl_create_set(&trial, settings->multiplex);
	if (!error && list)
		error = try_events(settings, trial, list);
	if (settings->disabled && settings->num_events) {
		pc_hl_say("ignoring NONE beside other names in PAPI_EVENTS");
		settings->disabled = false;
	}
	if (!error && !settings->num_events && !settings->disabled) {
		if (list && *list)
			pc_hl_say("PAPI_EVENTS has no usable event; trying %s",
				  DEFAULT_EVENTS);
		error = try_events(settings, trial, DEFAULT_EVENTS);
		if (!error && !settings->num_events)
			pc_hl_say("the report will have times only");
	}
	pc_hl_destroy_set(&trial);
	pc_debug_resume();
	return error;
}

static int find_rank(void)
{
	/* Slurm's is last: under sbatch, every rank inherits it as 0. */
	static const char *const names[] = { "OMPI_COMM_WORLD_RANK",
					     "ALPS_APP_PE", "PMI_RANK",
					     "PMIX_RANK", "SLURM_PROCID" };

	for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++) {
		const char *text = getenv(names[i]);
		char *end;
		long rank;

		if (!text)
			continue;
		rank = strtol(text, &end, 10);
		if (end != text && !*end && rank >= 0 && rank <= INT_MAX)
			return (int)rank;
		pc_hl_say("ignoring %s=%s, which is not a rank", names[i],
			  text);
	}
	return -1;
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
		.rank = find_rank(),
		.directory = find_directory(),
	};
	if (!settings->directory)
		return pc_fail(PAPI_ENOMEM);
	return choose_events(settings);
}
