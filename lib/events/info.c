// SPDX-License-Identifier: BSD-3-Clause
/* Puts an event into words. */
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/library.h"
#include "events/codes.h"

#define COPY(field, text) snprintf(field, sizeof(field), "%s", (text) ?: "")

/* PAPI numbers operands, not terms: the software sources come after those. */
static unsigned int operand_number(const struct pc_event *event,
				   const struct pc_step *step)
{
	if (step->operation == PC_STEP_TERM)
		return step->index;
	return event->term_count +
	       __builtin_popcount(event->software & ((1U << step->index) - 1));
}

static const char *operand_name(const struct pc_entry *entry,
				const struct pc_step *step)
{
	if (step->operation == PC_STEP_TERM)
		return entry->texts[step->index].name;
	return pc_software_name(step->index);
}

static bool is_count(const struct pc_step *step)
{
	return step->operation == PC_STEP_TERM ||
	       step->operation == PC_STEP_SOFTWARE;
}

/* Writes a constant of up to 15 digits by hand, as "%g" follows the locale. */
static void add_constant(struct pc_text *text, double constant)
{
	unsigned long long scale = 1, digits;
	int decimals = 0;

	for (;; scale *= 10, decimals++) {
		digits = (unsigned long long)(constant * (double)scale + 0.5);
		if ((double)digits / (double)scale == constant ||
		    decimals == 15)
			break;
	}
	pc_text_add(text, "%llu", digits / scale);
	if (decimals)
		pc_text_add(text, ".%0*llu", decimals, digits % scale);
}

/* Whether the formula is N0 @sign N1 @sign N2 and so on. */
static bool is_chain(const struct pc_entry *entry, int sign)
{
	for (unsigned int i = 0; i < entry->step_count; i++) {
		const struct pc_step *step = &entry->steps[i];

		if (i && i % 2 == 0) {
			if (step->operation != sign)
				return false;
		} else if (!is_count(step) ||
			   operand_number(&entry->event, step) != (i + 1) / 2) {
			return false;
		}
	}
	return true;
}

static const char *derivation(const struct pc_entry *entry)
{
	if (is_chain(entry, '+'))
		return entry->step_count == 1 ? "NOT_DERIVED" : "DERIVED_ADD";
	return is_chain(entry, '-') ? "DERIVED_SUB" : NULL;
}

static void write_postfix(const struct pc_entry *entry, PAPI_event_info_t *info)
{
	struct pc_text text =
		pc_text_start(info->postfix, sizeof(info->postfix));

	for (const struct pc_step *step = entry->steps; step->operation;
	     step++) {
		if (is_count(step))
			pc_text_add(&text, "N%u",
				    operand_number(&entry->event, step));
		else if (pc_step_is_operand(step))
			add_constant(&text, step->constant);
		else
			pc_text_add(&text, "%c", step->operation);
		pc_text_add(&text, "|");
	}
}

static int list_operands(const struct pc_entry *entry, PAPI_event_info_t *info)
{
	for (const struct pc_step *step = entry->steps; step->operation;
	     step++) {
		unsigned int number;
		struct pc_entry *native;
		const char *why;
		int error;

		if (!is_count(step))
			continue;
		number = operand_number(&entry->event, step);
		if (number >= PAPI_MAX_INFO_TERMS)
			continue;
		error = pc_native_named(operand_name(entry, step), &native,
					&why);
		if (error)
			return error;
		info->code[number] = native->event.code;
		COPY(info->name[number], operand_name(entry, step));
		if (number >= info->count)
			info->count = number + 1;
	}
	return PAPI_OK;
}

static int describe_formula(const struct pc_entry *entry,
			    PAPI_event_info_t *info)
{
	const char *simple = derivation(entry);

	COPY(info->derived, simple ? simple : "DERIVED_POSTFIX");
	if (!simple)
		write_postfix(entry, info);
	return list_operands(entry, info);
}

static const char *name_of(const struct pc_entry *entry)
{
	int code = entry->event.code;

	/* An event file may spell a preset in another case. */
	if (IS_PRESET(code))
		return pc_string(pc_standards[code & PAPI_UE_AND_MASK].names);
	return entry->name;
}

static void describe(const struct pc_entry *entry, PAPI_event_info_t *info)
{
	const char *summary = entry->summary, *description = entry->description;
	struct pc_text text;

	if (IS_PRESET(entry->event.code)) {
		const struct pc_standard *standard =
			&pc_standards[entry->event.code & PAPI_UE_AND_MASK];

		summary = summary ?: pc_string(standard->summary);
		description = description ?: pc_string(standard->description);
		info->event_type = standard->categories;
	}
	info->event_code = entry->event.code;
	info->component_index = entry->event.component;
	COPY(info->symbol, name_of(entry));
	COPY(info->short_descr, summary ?: description);
	COPY(info->units, entry->units);
	COPY(info->note, entry->refusal ?: entry->note);

	/* A mask's text follows "masks:", which PAPI's utilities look for. */
	text = pc_text_start(info->long_descr, sizeof(info->long_descr));
	if (entry->unmasked)
		description = entry->unmasked->description;
	if (entry->unmasked || entry->mask_description)
		pc_text_add(&text, "%.500s, masks:%s", description ?: "",
			    entry->mask_description    ?:
				    entry->description ?:
							 "");
	else
		pc_text_add(&text, "%s", description ?: "");
}

/* Before init, presets have their names and descriptions, in @spare. */
static int find(int code, struct pc_entry **entry, struct pc_entry *spare)
{
	if (pc_events_ready)
		return pc_entry_with_code(code, entry);
	if (!IS_PRESET(code) || code >= PAPI_END)
		return PAPI_ENOINIT;
	*spare = (struct pc_entry){
		.event.code = code,
		.refusal = "the library is not initialised",
	};
	*entry = spare;
	return PAPI_OK;
}

int pc_events_describe(int event, PAPI_event_info_t *info)
{
	struct pc_entry *entry, spare;
	int error;

	if (!info)
		return pc_fail(PAPI_EINVAL);
	error = find(event, &entry, &spare);
	if (error)
		return pc_fail(error == PAPI_EINVAL ? PAPI_ENOTPRESET : error);
	memset(info, 0, sizeof(*info));
	pc_library_lock();
	describe(entry, info);
	if (!IS_NATIVE(event) && entry->refusal)
		COPY(info->derived, "NOT_DERIVED");
	else if (!IS_NATIVE(event))
		error = describe_formula(entry, info);
	pc_library_unlock();
	return error ? pc_fail(error) : PAPI_OK;
}

int PAPI_event_code_to_name(int event, char *name)
{
	struct pc_entry *entry, spare;
	size_t length;
	int error;

	if (!name)
		return pc_fail(PAPI_EINVAL);
	error = find(event, &entry, &spare);
	/* PAPI's two errors are swapped here, against PAPI_get_event_info(). */
	if (error == PAPI_EINVAL || error == PAPI_ENOEVNT)
		error = IS_PRESET(event) ? PAPI_ENOTPRESET : PAPI_ENOEVNT;
	if (error)
		return pc_fail(error);
	/* The name is not padded: callers may give less room than is due. */
	length = strnlen(name_of(entry), PAPI_MAX_STR_LEN - 1);
	*(char *)mempcpy(name, name_of(entry), length) = '\0';
	if (name_of(entry)[length])
		return pc_fail_because(
			PAPI_EBUF,
			"the name is longer than PAPI_MAX_STR_LEN; PAPI_get_event_info() gives all of it");
	return PAPI_OK;
}

const struct pc_term_text *pc_term_text(const struct pc_event *event,
					unsigned int index)
{
	return &pc_entry_of(event)->texts[index];
}

static int precedence(const struct pc_step *step)
{
	if (pc_step_is_operand(step))
		return 2;
	return step->operation == '*' || step->operation == '/';
}

/* The first step of the value that ends with @last. */
static const struct pc_step *start_of(const struct pc_step *last)
{
	for (int missing = 1;; last--) {
		missing += pc_step_is_operand(last) ? -1 : 1;
		if (!missing)
			return last;
	}
}

/* NOLINTNEXTLINE(misc-no-recursion): once for each operator */
static void write_infix(const struct pc_entry *entry,
			const struct pc_step *last, int outside,
			struct pc_text *text)
{
	int own = precedence(last);

	if (is_count(last)) {
		pc_text_add(text, "%s", operand_name(entry, last));
	} else if (pc_step_is_operand(last)) {
		add_constant(text, last->constant);
	} else {
		pc_text_add(text, "%s", own < outside ? "(" : "");
		write_infix(entry, start_of(last - 1) - 1, own, text);
		pc_text_add(text, " %c ", last->operation);
		write_infix(entry, last - 1, own + 1, text);
		pc_text_add(text, "%s", own < outside ? ")" : "");
	}
}

void pc_event_formula(const struct pc_event *event, char *buffer, size_t size)
{
	const struct pc_entry *entry = pc_entry_of(event);
	struct pc_text text = pc_text_start(buffer, size);

	write_infix(entry, &entry->steps[entry->step_count - 1], 0, &text);
}
