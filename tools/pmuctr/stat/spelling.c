// SPDX-License-Identifier: BSD-3-Clause
/* Takes a list apart: its groups, events and modifiers. */
#include "pmuctr/stat/spelling.h"

#include <string.h>

#include "common/events.h"

#define SEPARATORS ", \t\r\n"
/* Precision, pinning, weak groups and the like change no count. */
#define MODIFIERS "ukhIGHpPSDWebRX"

struct parser {
	const char *list;
	const char *at;
	struct spelling *events;
	int count;
};

static _Noreturn void die_of_syntax(const struct parser *parser,
				    const char *cause)
{
	die("%s in '%s'; events look like a,b or {a,b}:u or cpu/event=0xc0,umask=0/u",
	    cause, parser->list);
}

static bool only(const char *text, const char *letters)
{
	return *text && !text[strspn(text, letters)];
}

static void apply_modifiers(const char *letters, struct spelling *event)
{
	unsigned int modes = (strchr(letters, 'u') ? PMUCTR_EVENT_USER : 0) |
			     (strchr(letters, 'k') ? PMUCTR_EVENT_KERNEL : 0);

	if (*letters && !only(letters, MODIFIERS))
		die("'%s' are not modifiers of %s; u counts user mode, and k kernel mode",
		    letters, event->label);
	if (strchr(letters, 'G') || (strchr(letters, 'h') && !modes))
		die("%s: guests and the hypervisor are not counted apart; count in the guest, or leave out G and h",
		    event->label);
	if (strchr(letters, 'I'))
		die("%s: the idle task is not counted apart; leave out I, or count processes with -p",
		    event->label);
	event->modes |= modes;
}

/* Letters after a colon may also be a mask, as in L2_LINES_IN:S, which wins. */
static void parse_name(char *text, struct spelling *event)
{
	char *colon = strrchr(text, ':');
	/* In sde:::LIBRARY::k, the letter is the event's name. */
	bool has_modes = colon && colon > text && colon[-1] != ':' &&
			 only(colon + 1, "uk");

	if (!has_modes && look_up_name(text, event))
		return;
	if (!colon || !only(colon + 1, MODIFIERS))
		die_of_name(text);
	*colon = '\0';
	if (!look_up_name(text, event))
		die_of_name(text);
	apply_modifiers(colon + 1, event);
}

/* The slash that ends the terms; a quoted name may hold others. */
static const char *end_of_terms(const struct parser *parser, const char *at)
{
	for (bool quoted = false; *at; at++) {
		quoted ^= *at == '\'';
		if (*at == '/' && !quoted)
			return at;
	}
	die_of_syntax(parser, "a closing / or ' is missing");
}

static void parse_event(struct parser *parser, int group)
{
	const char *start = parser->at;
	/* A library may call its event bytes/s. */
	const char *ends = pc_name_after(start, "sde:::") ? SEPARATORS "{}" :
							    SEPARATORS "{}/";
	const char *open = start + strcspn(start, ends);
	const char *close = *open == '/' ? end_of_terms(parser, open + 1) :
					   NULL;
	struct spelling *event;
	char *text;

	parser->at = close ? close + strcspn(close, SEPARATORS "{}") : open;
	if (parser->at == start || *parser->at == '{')
		die_of_syntax(parser, "a brace is out of place");
	parser->events = resize(parser->events, parser->count + 1,
				sizeof(*parser->events));
	event = &parser->events[parser->count++];
	text = format_text("%.*s", (int)(parser->at - start), start);
	*event = (struct spelling){ .label = format_text("%s", text),
				    .group_modifiers = "",
				    .group = group };
	if (close) {
		char *letters = text + (close + 1 - start);

		text[open - start] = text[close - start] = '\0';
		parse_pmu_terms(text, text + (open + 1 - start), event);
		apply_modifiers(letters + (*letters == ':'), event);
	} else {
		parse_name(text, event);
	}
	free(text);
}

/* Passes separators, and returns the character after them. */
static char next(struct parser *parser)
{
	parser->at += strspn(parser->at, SEPARATORS);
	return *parser->at;
}

static void parse_group(struct parser *parser)
{
	static int groups;
	int first = parser->count, length;
	const char *modifiers;

	groups++;
	parser->at = strchr(parser->at, '{') + 1;
	while (next(parser) != '}') {
		if (!*parser->at)
			die_of_syntax(parser, "a closing } is missing");
		parse_event(parser, groups);
	}
	length = (int)strcspn(++parser->at, SEPARATORS);
	modifiers = format_text("%.*s", length, parser->at);
	parser->at += length;
	if (length && *modifiers != ':')
		die_of_syntax(parser, "a comma or colon must follow }");
	for (int i = first; length && i < parser->count; i++) {
		parser->events[i].group_modifiers = modifiers;
		apply_modifiers(modifiers + 1, &parser->events[i]);
	}
}

int parse_event_list(const char *list, struct spelling **spellings)
{
	struct parser parser = { .list = list, .at = list };

	while (next(&parser)) {
		/* A group may have a name, which nothing shows. */
		if (parser.at[strcspn(parser.at, SEPARATORS "{}/")] == '{')
			parse_group(&parser);
		else
			parse_event(&parser, 0);
	}
	*spellings = parser.events;
	return parser.count;
}
