// SPDX-License-Identifier: BSD-3-Clause
/* The PRESET and EVENT lines of an event file. */
#include <string.h>

#include "events/codes.h"
#include "system/system.h"

#define MAX_BASES PAPI_MAX_INFO_TERMS
#define TEXT_KEYS "LDESC SDESC NOTE"

struct type {
	const char *name;
	unsigned int least, most; /* base events */
	/* The line has its own formula, or this one, or a chain of signs. */
	bool (*parse)(const char *text, unsigned int operands, double hertz,
		      struct pc_formula *formula, struct pc_text *why);
	const char *formula;
	char sign;
};

static const struct type types[] = {
	{ "NOT_DERIVED", 1, 1, .formula = "N0" },
	{ "DERIVED_CMPD", 1, MAX_BASES, .formula = "N0" },
	{ "DERIVED_ADD", 2, MAX_BASES, .sign = '+' },
	{ "DERIVED_SUB", 2, MAX_BASES, .sign = '-' },
	{ "DERIVED_PS", 2, 2, .formula = "N1 * # / N0" },
	{ "DERIVED_ADD_PS", 3, 3, .formula = "(N1 + N2) * # / N0" },
	{ "DERIVED_POSTFIX", 1, MAX_BASES, .parse = pc_parse_postfix },
	{ "DERIVED_INFIX", 1, MAX_BASES, .parse = pc_parse_infix },
};

static const struct type *find_type(struct pc_entry *entry, const char *name)
{
	char known[PAPI_2MAX_STR_LEN];
	struct pc_text names = pc_text_start(known, sizeof(known));

	for (size_t i = 0; i < sizeof(types) / sizeof(*types); i++) {
		if (pc_name_equal(name, types[i].name))
			return &types[i];
		pc_text_add(&names, " %s", types[i].name);
	}
	pc_entry_refuse(entry, "its type is \"%s\", but must be one of%s", name,
			known);
	return NULL;
}

static bool is_text_key(const char *field)
{
	return pc_word_in(field, strlen(field), TEXT_KEYS);
}

static void take_texts(struct pc_entry *entry, char *const *fields,
		       unsigned int count)
{
	for (unsigned int i = 0; i < count; i += 2) {
		const char *text = i + 1 < count ? fields[i + 1] : "";

		if (pc_name_equal(fields[i], "LDESC"))
			pc_entry_set(entry, &entry->description, text);
		else if (pc_name_equal(fields[i], "SDESC"))
			pc_entry_set(entry, &entry->summary, text);
		else if (pc_name_equal(fields[i], "NOTE"))
			pc_entry_add_note(entry, text);
		else if (*fields[i] || *text)
			pc_entry_refuse(
				entry,
				"\"%s\" stands where LDESC, SDESC or NOTE should; put a text with commas in quotes",
				fields[i]);
	}
}

static const struct pc_entry *find_base(struct pc_entry *entry,
					const char *name)
{
	char nearest[PAPI_2MAX_STR_LEN];
	struct pc_entry *base;
	const char *why;
	int error = pc_entry_named(name, &base, &why);

	if (!error && !base->refusal)
		return base;
	if (!error)
		pc_entry_refuse(entry, "%s is not available: %s", name,
				base->refusal);
	else if (error == PAPI_ENOMEM)
		entry->out_of_memory = true;
	else if (why)
		pc_entry_refuse(entry, "no event is called \"%s\": %s", name,
				why);
	else if (pc_nearest_names(name, nearest, sizeof(nearest)))
		pc_entry_refuse(entry,
				"no event is called %s; did you mean %s?", name,
				nearest);
	else
		pc_entry_refuse(
			entry,
			"no event is called %s; one of your own must be defined before it is used",
			name);
	return NULL;
}

static bool has_enough_bases(struct pc_entry *entry, const struct type *type,
			     unsigned int count)
{
	if (count >= type->least && count <= type->most)
		return true;
	pc_entry_refuse(
		entry, "%s takes %s %u event%s%s, not %u", type->name,
		type->least == type->most ? "exactly" :
		count < type->least	  ? "at least" :
					    "at most",
		count < type->least ? type->least : type->most,
		(count < type->least ? type->least : type->most) > 1 ? "s" : "",
		type->parse ? " after its formula" : "", count);
	return false;
}

static bool parse_formula(struct pc_entry *entry, const struct type *type,
			  const char *text, unsigned int bases,
			  struct pc_formula *formula)
{
	char reason[PAPI_2MAX_STR_LEN], buffer[PAPI_MAX_STR_LEN];
	struct pc_text why = pc_text_start(reason, sizeof(reason));
	struct pc_text chain = pc_text_start(buffer, sizeof(buffer));
	double hertz = 0;

	if (type->sign) {
		pc_text_add(&chain, "N0");
		for (unsigned int i = 1; i < bases; i++)
			pc_text_add(&chain, "%cN%u", type->sign, i);
		text = buffer;
	}
	if (strchr(text, '#')) {
		hertz = pc_cpu_max_mhz() * 1e6;
		if (hertz <= 0) {
			pc_entry_refuse(
				entry,
				"it needs the clock rate, which this machine does not report; divide by perf::TASK-CLOCK instead");
			return false;
		}
	}
	if ((type->parse ?: pc_parse_infix)(text, bases, hertz, formula, &why))
		return true;
	pc_entry_refuse(entry, "%s", reason);
	return false;
}

static void push_formula(struct pc_entry *entry, const struct type *type,
			 const char *text, char *const *names,
			 unsigned int count)
{
	const struct pc_entry *bases[MAX_BASES];
	struct pc_formula formula;

	if (!has_enough_bases(entry, type, count) ||
	    !parse_formula(entry, type, text, count, &formula))
		return;
	for (unsigned int i = 0; i < count; i++) {
		bases[i] = find_base(entry, names[i]);
		if (!bases[i])
			return;
	}
	for (unsigned int i = 0; i < formula.count; i++) {
		struct pc_step step = formula.steps[i];

		if (step.operation == PC_STEP_TERM)
			pc_entry_push_entry(entry, bases[step.index]);
		else
			pc_entry_push(entry, step);
	}
	if (!entry->event.kinds)
		pc_entry_refuse(entry, "its formula uses none of its events");
}

void pc_entry_derive(struct pc_entry *entry, char *const *fields,
		     unsigned int count)
{
	const struct type *type = find_type(entry, count ? fields[0] : "");
	unsigned int first, texts;

	if (!type)
		return;
	first = type->parse && count > 1 ? 2 : 1;
	for (texts = first; texts < count && !is_text_key(fields[texts]);
	     texts++)
		;
	take_texts(entry, fields + texts, count - texts);
	/* A spreadsheet may keep the texts in columns of their own. */
	while (texts > first && !*fields[texts - 1])
		texts--;
	push_formula(entry, type, first == 2 ? fields[1] : type->formula,
		     fields + first, texts - first);
}
