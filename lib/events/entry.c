// SPDX-License-Identifier: BSD-3-Clause
#include "events/entry.h"

#include <inttypes.h>
#include <papi.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct pc_entry *pc_entry_new(const char *name)
{
	struct pc_entry *entry = calloc(1, sizeof(*entry));

	if (entry) {
		entry->pfm_event = -1;
		pc_entry_set(entry, &entry->name, name);
	}
	return entry;
}

void pc_entry_free(struct pc_entry *entry)
{
	if (!entry)
		return;
	for (unsigned int i = 0; i < entry->event.term_count; i++)
		free((char *)entry->texts[i].name);
	free(entry->terms);
	free(entry->texts);
	free(entry->steps);
	free(entry->name);
	free(entry->summary);
	free(entry->description);
	free(entry->note);
	free(entry->refusal);
	free(entry);
}

void pc_entry_set(struct pc_entry *entry, char **field, const char *text)
{
	if (*field || !text || !*text)
		return;
	*field = strdup(text);
	entry->out_of_memory |= !*field;
}

/* Whether @text has the sentence, if only as the start of a longer one. */
static bool says(const char *text, const char *sentence)
{
	size_t length = strlen(sentence);

	length -= sentence[length - 1] == '.';
	return text && memmem(text, strlen(text), sentence, length);
}

void pc_entry_add_note(struct pc_entry *entry, const char *note)
{
	char *both;

	if (!note || !*note || says(entry->note, note))
		return;
	if (!entry->note) {
		pc_entry_set(entry, &entry->note, note);
	} else if (asprintf(&both, "%s %s", entry->note, note) < 0) {
		entry->out_of_memory = true;
	} else {
		free(entry->note);
		entry->note = both;
	}
}

void pc_entry_refuse(struct pc_entry *entry, const char *format, ...)
{
	va_list arguments;

	if (entry->refusal)
		return;
	va_start(arguments, format);
	if (vasprintf(&entry->refusal, format, arguments) < 0) {
		entry->refusal = NULL;
		entry->out_of_memory = true;
	}
	va_end(arguments);
}

/* Makes room for @count elements; on failure the array stays as it is. */
static void *resized(struct pc_entry *entry, void *array, size_t count,
		     size_t size)
{
	void *larger = reallocarray(array, count, size);

	entry->out_of_memory |= !larger;
	return larger ? larger : array;
}

static bool has_failed(const struct pc_entry *entry)
{
	return entry->refusal || entry->out_of_memory;
}

void pc_entry_push(struct pc_entry *entry, struct pc_step step)
{
	if (entry->step_count == PC_MAX_STEPS)
		pc_entry_refuse(
			entry,
			"with those of the events that it uses, its formula has more than %d values and operators",
			PC_MAX_STEPS);
	entry->steps = resized(entry, entry->steps, entry->step_count + 2,
			       sizeof(step));
	if (has_failed(entry))
		return;
	entry->steps[entry->step_count++] = step;
	entry->steps[entry->step_count] =
		(struct pc_step){ .operation = PC_STEP_END };
	if (step.operation == PC_STEP_SOFTWARE) {
		entry->event.software |= 1U << step.index;
		entry->event.kinds |= pc_machine.kinds;
	}
}

static void add_term(struct pc_entry *entry, const struct pc_term *term,
		     struct pc_term_text text)
{
	unsigned int count = entry->event.term_count;
	char *name = NULL;

	if (count == PC_MAX_TERMS)
		pc_entry_refuse(entry, "it needs more than %d hardware events",
				PC_MAX_TERMS);
	entry->terms = resized(entry, entry->terms, count + 1, sizeof(*term));
	entry->texts = resized(entry, entry->texts, count + 1, sizeof(text));
	if (has_failed(entry))
		return;
	pc_entry_set(entry, &name, text.name);
	text.name = name;
	entry->terms[count] = *term;
	entry->texts[count] = text;
	entry->event.term_count++;
	entry->event.kinds |= term->kinds;
	entry->event.modes |= term->flags & PC_MODES;
	pc_entry_add_note(entry, text.note);
}

static void push_term(struct pc_entry *entry, const struct pc_term *term,
		      const struct pc_term_text *text)
{
	unsigned int index = 0;

	while (index < entry->event.term_count &&
	       !pc_term_equal(&entry->terms[index], term))
		index++;
	if (index == entry->event.term_count)
		add_term(entry, term, *text);
	pc_entry_push(entry, (struct pc_step){ PC_STEP_TERM, index, 0 });
}

void pc_entry_push_entry(struct pc_entry *entry, const struct pc_entry *other)
{
	for (unsigned int i = 0; i < other->step_count; i++) {
		struct pc_step step = other->steps[i];

		if (step.operation == PC_STEP_TERM)
			push_term(entry, &other->terms[step.index],
				  &other->texts[step.index]);
		else
			pc_entry_push(entry, step);
	}
}

static unsigned int first_kind(const struct pc_term *term)
{
	return __builtin_ctz(term->kinds);
}

static bool can_join(const struct pc_addend *a, const struct pc_addend *b)
{
	return a->factor == b->factor && a->term.code == b->term.code &&
	       a->term.flags == b->term.flags &&
	       a->term.select == b->term.select &&
	       a->term.seconds == b->term.seconds &&
	       !(a->term.kinds & b->term.kinds) &&
	       (a->term.counters & b->term.counters);
}

static void join(struct pc_addend *into, const struct pc_addend *other)
{
	into->term.kinds |= other->term.kinds;
	into->term.counters &= other->term.counters;
	if (into->text.name &&
	    !pc_name_equal(into->text.name, other->text.name))
		into->text.name = NULL;
}

/*
 * Joins the first addend with its equals, and gives those the factor 0. Kinds
 * of different cores join only if all do, so that the term has a native name.
 */
static void join_equals(struct pc_entry *entry, struct pc_addend *addends,
			unsigned int count)
{
	const struct pc_core *core =
		pc_machine.cores[first_kind(&addends->term)];
	struct pc_addend trial = addends[0];

	for (unsigned int i = 1; i < count; i++)
		if (can_join(&trial, &addends[i]))
			join(&trial, &addends[i]);
	for (unsigned int i = 1; i < count; i++) {
		if (!can_join(addends, &addends[i]) ||
		    (trial.term.kinds != pc_machine.kinds &&
		     pc_machine.cores[first_kind(&addends[i].term)] != core))
			continue;
		join(addends, &addends[i]);
		addends[i].factor = 0;
		pc_entry_add_note(entry, addends[i].text.note);
	}
}

static void push_addend(struct pc_entry *entry, const struct pc_addend *addend)
{
	static const char *const modes[] = { "", ":u", ":k", ":u:k" };
	const struct pc_term *term = &addend->term;
	struct pc_term_text text = addend->text;
	char buffer[PAPI_2MAX_STR_LEN];
	struct pc_text name = pc_text_start(buffer, sizeof(buffer));

	if (term->kinds != pc_machine.kinds)
		pc_text_add(&name, "%s::", pc_kind_name(first_kind(term)));
	if (text.name)
		pc_text_add(&name, "%s", text.name);
	else
		pc_text_add(&name, "r%04" PRIx64, pc_term_code(term));
	if (!text.name && pc_term_second(term))
		pc_text_add(&name, ":%s=%#" PRIx64, pc_second_modifier(term),
			    pc_term_second(term));
	pc_text_add(&name, "%s", modes[term->flags & PC_MODES]);
	text.name = buffer;
	push_term(entry, term, &text);

	if (abs(addend->factor) != 1) {
		pc_entry_push(entry, (struct pc_step){ PC_STEP_CONSTANT, 0,
						       abs(addend->factor) });
		pc_entry_push(entry, (struct pc_step){ .operation = '*' });
	}
}

void pc_entry_push_sum(struct pc_entry *entry, struct pc_addend *addends,
		       unsigned int count)
{
	for (unsigned int i = 0; i < count; i++) {
		struct pc_step sign = { .operation = addends[i].factor > 0 ?
							     '+' :
							     '-' };

		if (!addends[i].factor)
			continue;
		join_equals(entry, &addends[i], count - i);
		push_addend(entry, &addends[i]);
		if (i)
			pc_entry_push(entry, sign);
	}
}

static bool fits_the_counters(const struct pc_event *event)
{
	struct pmuctr_event events[PC_MAX_TERMS];

	return pc_assign(event->terms, event->term_count, 0, PC_PLACE_IN_ORDER,
			 PMUCTR_EVENT_USER, events) != PC_NO_FIT;
}

struct pc_entry *pc_entry_finish(struct pc_entry *entry)
{
	struct pc_event *event = &entry->event;

	event->terms = entry->terms;
	event->formula = entry->steps;
	if (!has_failed(entry) && !pc_formula_classify(event))
		pc_entry_refuse(entry,
				"its formula is nested more than %d deep",
				PC_MAX_DEPTH);
	if (!has_failed(entry) && !fits_the_counters(event))
		pc_entry_refuse(
			entry,
			"its %u hardware events do not fit this PMU's counters together",
			event->term_count);
	if (!entry->out_of_memory)
		return entry;
	pc_entry_free(entry);
	return NULL;
}

struct pc_entry *pc_entry_of_component(int component, const char *name,
				       uint64_t meaning)
{
	const struct pc_term term = { .code = meaning, .kinds = UINT8_MAX };
	const struct pc_term_text text = { name, "", "", "" };
	struct pc_entry *entry = pc_entry_new(name);

	if (!entry)
		return NULL;
	push_term(entry, &term, &text);
	entry->event.component = component;
	entry->event.linear = true;
	entry->event.terms = entry->terms;
	entry->event.formula = entry->steps;
	if (!entry->out_of_memory)
		return entry;
	pc_entry_free(entry);
	return NULL;
}
