// SPDX-License-Identifier: BSD-3-Clause
/* Intel's second registers: which ones a term may have, and sharing them out. */
#include "events/machine.h"

#define EVENT_AND_MASK 0xffffU

#define for_each_use(use, core)                               \
	for (const struct pc_second *(use) = (core)->seconds; \
	     (use) && (use)->code; (use)++)

const struct pc_second *pc_second_of(unsigned int kind, uint64_t code)
{
	for_each_use(use, pc_machine.cores[kind])
		if (use->code == (code & EVENT_AND_MASK))
			return use;
	return NULL;
}

const char *pc_term_add_second(unsigned int kind, const struct pc_second *use,
			       uint64_t value, struct pc_term *term)
{
	uint64_t present = pc_machine.pmu.kinds[kind].events[1];
	unsigned int willing = 0;
	uint32_t select = 0;

	if (!use)
		return "this event has no second register to take that value";
	if (!value)
		return "it needs a value for its second register; use its name, or add one as in r1b7:offcore_rsp=0x10001";
	if (term->code > UINT32_MAX)
		return "an event with a second register has no second unit mask";
	/* Whichever way it was named, it gets one code, and so is one term. */
	for_each_use(way, pc_machine.cores[kind]) {
		if (way->family != use->family || (value & ~way->valid))
			continue;
		willing |= 1U << way->number;
		select = select ?: (term->code & ~EVENT_AND_MASK) | way->code;
	}
	if (!willing)
		return "the value for its second register has bits that this processor does not take";
	if (!(willing & present))
		return "it needs a second register, which this PMU lacks; hypervisors do not pass those on";
	term->flags |= PMUCTR_EVENT_SECOND;
	term->seconds = willing & present;
	term->select = select;
	term->code = value;
	return NULL;
}

static const struct pc_second *use_by(unsigned int kinds, uint32_t select)
{
	return pc_second_of(__builtin_ctz(kinds), select);
}

unsigned int pc_second_number(unsigned int kinds, uint32_t select)
{
	return use_by(kinds, select)->number;
}

const char *pc_second_modifier(const struct pc_term *term)
{
	unsigned int number = pc_second_number(term->kinds, term->select);

	if (number == PMUCTR_SECOND_FRONTEND)
		return "frontend";
	return number < PMUCTR_SECOND_FRONTEND ? "offcore_rsp" : "snoop_rsp";
}

/* Whether an event before events[@at] has that register, with another value. */
static bool clashes(const struct pmuctr_event *events, unsigned int at,
		    unsigned int number, bool *shares)
{
	for (unsigned int i = 0; i < at; i++) {
		if (!(events[i].flags & PMUCTR_EVENT_SECOND) ||
		    !(events[i].kinds & events[at].kinds) ||
		    pc_second_number(events[i].kinds, events[i].select) !=
			    number)
			continue;
		if (events[i].code != events[at].code)
			return true;
		*shares = true;
	}
	return false;
}

/* NOLINTNEXTLINE(misc-no-recursion): once for each such term */
static bool assign_from(const struct pc_term *terms, unsigned int at,
			unsigned int count, unsigned int vacant,
			struct pmuctr_event *events)
{
	const struct pc_term *term;
	unsigned int family;

	while (at < count && !(terms[at].flags & PMUCTR_EVENT_SECOND))
		at++;
	if (at == count)
		return true;
	term = &terms[at];
	family = use_by(term->kinds, term->select)->family;
	for_each_use(way, pc_machine.cores[__builtin_ctz(term->kinds)]) {
		bool shares = false;

		if (way->family != family ||
		    !((term->seconds & vacant) >> way->number & 1) ||
		    clashes(events, at, way->number, &shares))
			continue;
		events[at].select = (term->select & ~EVENT_AND_MASK) |
				    way->code;
		if (assign_from(terms, at + 1, count, vacant, events))
			return true;
		/* It took nothing from the others, so no other way is better. */
		if (shares)
			break;
	}
	return false;
}

bool pc_assign_seconds(const struct pc_term *terms, unsigned int count,
		       uint64_t taken, struct pmuctr_event *events)
{
	return assign_from(terms, 0, count, ~(taken >> PMUCTR_SECOND), events);
}
