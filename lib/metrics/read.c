// SPDX-License-Identifier: BSD-3-Clause
/* Reads a group's text, line by line. The first mistake ends that. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/file.h"
#include "events/table.h"
#include "metrics/line.h"

#define FORMAT_VERSION "1"
#define MAX_LINES 512
#define NO_BREAK_SPACE "\xc2\xa0"

struct reader {
	struct pc_metric_group *group;
	unsigned int number;
	struct pc_metric_scope scope;
	struct pc_text why;
};

static bool __attribute__((format(printf, 2, 3)))
refuse(struct reader *reader, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(reader->why.end, reader->why.room, format, arguments);
	va_end(arguments);
	return false;
}

/* Drops the comment, and leaves one space between words and none around them. */
static void tidy(char *line)
{
	char *to = line;

	for (const char *from = line; *from && *from != '#'; from++) {
		bool no_break = from[0] == NO_BREAK_SPACE[0] &&
				from[1] == NO_BREAK_SPACE[1];

		from += no_break;
		if (!no_break && *from != ' ' && *from != '\t')
			*to++ = *from;
		else if (to > line && to[-1] != ' ')
			*to++ = ' ';
	}
	to[-(to > line && to[-1] == ' ')] = '\0';
}

/* As strsep() on a tidy line, without the spaces beside the separator. */
static char *cut(char **rest, char separator)
{
	char *start = *rest, *end = start ? strchr(start, separator) : NULL;

	*rest = end ? end + 1 + (end[1] == ' ') : NULL;
	if (end)
		end[-(end > start && end[-1] == ' ')] = '\0';
	return start;
}

static bool is_core(const char *name, size_t length)
{
	for (unsigned int i = 0; i < pc_model_count; i++) {
		const struct pc_core *const *cores = pc_models[i].cores;

		for (int c = 0; c < PC_MODEL_CORES && cores[c]; c++)
			if (pc_word_in(name, length, pc_string(cores[c]->name)))
				return true;
	}
	return false;
}

static bool read_scope(struct reader *reader, char *cores)
{
	char *condition = strcasestr(cores, " with smt");

	reader->scope.smt = condition && pc_name_equal(condition, " with smt");
	if (reader->scope.smt)
		*condition = '\0';
	reader->scope.cores = pc_name_equal(cores, "all") ? NULL : cores;
	for (const char *word = reader->scope.cores; word;) {
		size_t length = strcspn(word, " ");

		if (!is_core(word, length))
			return refuse(
				reader,
				"there is no core '%.*s'; 'pmuctr list cpus' has them, and 'for all' means any",
				(int)length, word);
		word = word[length] ? word + length + 1 : NULL;
	}
	return true;
}

static bool read_events(struct reader *reader, char *rest)
{
	struct pc_metric_group *group = reader->group;

	for (const char *name; (name = cut(&rest, ' '));) {
		int at = pc_metric_line_named(group, name, strlen(name));
		const char **events;

		if (group->event_count == MAX_LINES)
			return refuse(reader, "there are too many events");
		events = reallocarray(group->events, group->event_count + 1,
				      sizeof(*events));
		if (!events)
			return refuse(reader, "out of memory");
		group->events = events;
		events += group->event_count++;
		*events = at != PC_NO_LINE && group->lines[at].sort ==
						      PC_LINE_EVENT ?
				  group->lines[at].formula :
				  pc_metric_known_event(name, strlen(name));
		if (!*events)
			return refuse(
				reader,
				"'%s' is not a preset, and no 'event' line above defines it",
				name);
	}
	return true;
}

static bool is_metric_name(const char *name)
{
	for (const char *at = name; *at; at++)
		if (!pc_metric_name_length(at) && !strchr("0123456789-", *at))
			return false;
	return *name;
}

/* The lines of one metric all take the first one's spelling. */
static const char *first_spelling(const struct pc_metric_group *group,
				  const char *name)
{
	for (unsigned int i = 0; i < group->line_count; i++)
		if (group->lines[i].sort == PC_LINE_METRIC &&
		    pc_name_equal(group->lines[i].name, name))
			return group->lines[i].name;
	return name;
}

static bool split_metric(struct reader *reader, struct pc_metric_line *line,
			 char *rest)
{
	bool has_unit = rest[strcspn(rest, "[=")] == '[';

	line->name =
		first_spelling(reader->group, cut(&rest, has_unit ? '[' : '='));
	line->unit = has_unit ? cut(&rest, ']') : "";
	if (!rest || (has_unit && *rest != '='))
		return refuse(
			reader,
			"expected 'metric NAME [UNIT] = FORMULA', with no # in it, which begins a comment");
	if (has_unit)
		cut(&rest, '=');
	line->formula = rest;
	return is_metric_name(line->name) ||
	       refuse(reader, "a metric's name has letters, digits, - and _");
}

static bool split_definition(struct reader *reader, struct pc_metric_line *line,
			     char *rest)
{
	const char *name = line->name = cut(&rest, '=');
	size_t length = pc_metric_name_length(name);

	line->formula = rest;
	if (!rest || !*rest)
		return refuse(reader, line->sort == PC_LINE_LET ?
					      "expected 'let NAME = FORMULA'" :
					      "expected 'event NAME = EVENT'");
	if (!length || name[length])
		return refuse(
			reader,
			"a name in formulas has letters, digits and _, and begins with no digit");
	if (pc_word_in(name, length, "SECONDS MIN MAX"))
		return refuse(reader, "%s has a meaning already", name);
	if (line->sort == PC_LINE_EVENT && strchr(rest, ' '))
		return refuse(
			reader,
			"an event's name has no spaces; 'let' takes a formula");
	line->previous = pc_metric_line_named(reader->group, name, length);
	return true;
}

static bool is_constant_everywhere(const struct pc_metric_line *line)
{
	for (unsigned int i = 0; i < line->step_count; i++)
		if (line->steps[i].operation == PC_METRIC_EVENT ||
		    line->steps[i].operation == PC_METRIC_NAME)
			return false;
	return !line->scope.cores && !line->scope.smt;
}

/* A line that is meant to override an earlier one would silently lose to it. */
static bool check_usable(struct reader *reader,
			 const struct pc_metric_line *line)
{
	const struct pc_metric_line *earlier;

	if (line->previous == PC_NO_LINE)
		return true;
	earlier = &reader->group->lines[line->previous];
	if (is_constant_everywhere(earlier))
		return refuse(
			reader,
			"this line is never used, as line %u gives '%s' a value on every processor and the first line counts; put the special case first",
			earlier->number, line->name);
	for (unsigned int i = 0; i < line->step_count; i++)
		if (line->steps[i].operation == PC_METRIC_NAME &&
		    line->steps[i].index == line->previous)
			return refuse(
				reader,
				"this line is never used, as '%s' keeps its first value; give the new one another name",
				line->name);
	return true;
}

static bool read_definition(struct reader *reader, enum pc_line_sort sort,
			    char *rest)
{
	struct pc_metric_group *group = reader->group;
	struct pc_metric_line *line;
	bool good;

	if (group->line_count == MAX_LINES)
		return refuse(reader, "a group has at most %d definitions",
			      MAX_LINES);
	line = reallocarray(group->lines, group->line_count + 1, sizeof(*line));
	if (!line)
		return refuse(reader, "out of memory");
	group->lines = line;
	line += group->line_count;
	*line = (struct pc_metric_line){ sort, reader->number, reader->scope,
					 .previous = PC_NO_LINE };
	good = (sort == PC_LINE_METRIC ? split_metric : split_definition)(
		       reader, line, rest) &&
	       pc_metric_parse(group, line, &reader->why) &&
	       check_usable(reader, line);
	group->line_count++;
	return good;
}

static struct pc_metric_line *last_line(const struct reader *reader)
{
	const struct pc_metric_group *group = reader->group;

	return group->line_count ? &group->lines[group->line_count - 1] : NULL;
}

static bool set_once(struct reader *reader, const char **field,
		     const char *keyword, const char *text)
{
	if (*field)
		return refuse(reader, "there is a '%s' for this already",
			      keyword);
	*field = text;
	return true;
}

static bool read_note(struct reader *reader, const char *text)
{
	struct pc_metric_line *line = last_line(reader);

	if (!*text && (!line || line->sort != PC_LINE_EVENT))
		return refuse(reader,
			      "only under an event may a note have no text");
	return set_once(reader, line ? &line->note : &reader->group->note,
			"note", text);
}

/* "within" and "means". */
static bool read_property(struct reader *reader, const char *keyword,
			  const char *text)
{
	struct pc_metric_line *line = last_line(reader);
	const struct pc_metric_line *whole = reader->group->lines;

	if (!line || line->sort != PC_LINE_METRIC)
		return refuse(reader, "'%s' belongs under a metric", keyword);
	if (pc_name_equal(keyword, "means"))
		return set_once(reader, &line->meaning, keyword, text);
	while (whole < line && (whole->sort != PC_LINE_METRIC ||
				!pc_name_equal(whole->name, text)))
		whole++;
	if (whole == line || pc_name_equal(line->name, text))
		return refuse(reader, "no other metric above is called '%s'",
			      text);
	return set_once(reader, &line->within, keyword, whole->name);
}

static bool read_line(struct reader *reader, char *rest)
{
	const char *keyword = cut(&rest, ' ');

	if (!*keyword)
		return true;
	if (pc_name_equal(keyword, "note"))
		return read_note(reader, rest ?: "");
	if (!pc_word_in(
		    keyword, strlen(keyword),
		    "metric events description event let for within means version"))
		return refuse(
			reader,
			"a line begins with description, event, let, metric, events, for, note, within, means or version, not with \"%.40s\"",
			keyword);
	if (!rest)
		return refuse(reader, "something must follow '%s'", keyword);
	if (pc_name_equal(keyword, "metric"))
		return read_definition(reader, PC_LINE_METRIC, rest);
	if (pc_name_equal(keyword, "let"))
		return read_definition(reader, PC_LINE_LET, rest);
	if (pc_name_equal(keyword, "event"))
		return read_definition(reader, PC_LINE_EVENT, rest);
	if (pc_name_equal(keyword, "events"))
		return read_events(reader, rest);
	if (pc_name_equal(keyword, "for"))
		return read_scope(reader, rest);
	if (pc_name_equal(keyword, "description"))
		return set_once(reader, &reader->group->description, keyword,
				rest);
	if (!pc_name_equal(keyword, "version"))
		return read_property(reader, keyword, rest);
	return !strcmp(rest, FORMAT_VERSION) ||
	       refuse(reader,
		      "its format has version %.20s, and this pmuctr reads version " FORMAT_VERSION,
		      rest);
}

static int read_group(struct pc_metric_group *group)
{
	char why[PAPI_HUGE_STR_LEN], *rest = group->text;
	struct reader reader = { group,
				 .why = pc_text_start(why, sizeof(why)) };

	do {
		/* Files that are joined have a mark each. */
		char *line = pc_skip_byte_order_mark(pc_next_line(&rest));

		reader.number++;
		tidy(line);
		if (!read_line(&reader, line))
			return pc_fail_because(PAPI_EINVAL, "%s:%u: %s",
					       group->name, reader.number, why);
	} while (*rest);
	group->description = group->description ?: "";
	for (unsigned int i = 0; i < group->line_count; i++)
		if (group->lines[i].sort == PC_LINE_METRIC)
			return PAPI_OK;
	return pc_fail_because(
		PAPI_EINVAL,
		"%s: it has no line 'metric NAME [UNIT] = FORMULA'",
		group->name);
}

const struct pc_built_in_group *pc_built_in_group(const char *name)
{
	const struct pc_built_in_group *group = pc_built_in_groups;

	while (group->name && !pc_name_equal(group->name, name))
		group++;
	return group->name ? group : NULL;
}

bool pc_metric_group_is_file(const char *name)
{
	return strpbrk(name, "/.");
}

static int fail_of_name(const char *name)
{
	char buffer[PAPI_MAX_STR_LEN];
	struct pc_text known = pc_text_start(buffer, sizeof(buffer));

	for (const struct pc_built_in_group *group = pc_built_in_groups;
	     group->name; group++)
		pc_text_add(&known, "%s, ", group->name);
	return pc_fail_because(
		PAPI_ENOEVNT,
		"there is no group '%s'; there are %sand your own files, as in ./%s",
		name, buffer, name);
}

static int fetch_text(struct pc_metric_group *group, const char *name)
{
	const struct pc_built_in_group *built_in = pc_built_in_group(name);
	const char *why;
	int error;

	group->from_file = pc_metric_group_is_file(name);
	if (!built_in && !group->from_file)
		return fail_of_name(name);
	group->name = strdup(built_in ? built_in->name : name);
	if (built_in)
		group->text = strdup(built_in->text);
	else if ((error = pc_read_text_file(name, &group->text, &why)))
		return pc_fail_because(error, "%s: %s", name, why);
	return group->name && group->text ? PAPI_OK : pc_fail(PAPI_ENOMEM);
}

int pc_metric_group_open(const char *name, struct pc_metric_group **group)
{
	int error;

	*group = calloc(1, sizeof(**group));
	if (!*group)
		return pc_fail(PAPI_ENOMEM);
	(*group)->smt = -1;
	error = fetch_text(*group, name) ?: read_group(*group);
	if (error) {
		pc_metric_group_close(*group);
		*group = NULL;
	}
	return error;
}

void pc_metric_group_close(struct pc_metric_group *group)
{
	for (unsigned int i = 0; i < group->line_count; i++) {
		free(group->lines[i].steps);
		free(group->lines[i].event_note);
	}
	free(group->lines);
	free(group->events);
	free(group->text);
	free(group->name);
	free(group);
}
