// SPDX-License-Identifier: BSD-3-Clause
/*
 * Counter assignment. Taking the first free counter nearly always works. When
 * it does not, a search decides, pruned by a bipartite matching on each kind.
 * With one kind and no pairs the matching is exact and nothing is ever undone.
 */
#include "events/machine.h"

#define DEDICATED_COUNTERS (~0ULL << PMUCTR_FIXED)

struct search {
	const struct pc_term *terms;
	unsigned int count;
	bool from_top;
	uint8_t kinds; /* of any term */
	uint8_t order[PMUCTR_MAX_EVENTS]; /* pairs first */
	uint8_t counter[PMUCTR_MAX_EVENTS];
	uint64_t busy[PMUCTR_MAX_KINDS];
};

struct matching {
	unsigned int count;
	uint64_t wanted[2 * PMUCTR_MAX_EVENTS];
	uint64_t matched;
	uint8_t holder[PMUCTR_MAX_COUNTERS];
};

#define for_each_bit(bit, mask)                                         \
	for (uint64_t bit##_left = (mask), bit;                         \
	     bit##_left && ((bit) = __builtin_ctzll(bit##_left), true); \
	     bit##_left &= bit##_left - 1)

static bool is_pair(const struct pc_term *term)
{
	return term->flags & PMUCTR_EVENT_PAIR;
}

static uint64_t choices_beside(const struct pc_term *term, uint64_t busy)
{
	return term->counters & ~(is_pair(term) ? busy | busy >> 1 : busy);
}

static uint64_t choices(const struct search *search, const struct pc_term *term)
{
	uint64_t busy = 0;

	for_each_bit(kind, term->kinds) busy |= search->busy[kind];
	return choices_beside(term, busy);
}

static unsigned int favourite(const struct search *search, uint64_t counters)
{
	if (counters & DEDICATED_COUNTERS)
		return __builtin_ctzll(counters & DEDICATED_COUNTERS);
	if (search->from_top)
		return 63 - __builtin_clzll(counters);
	return __builtin_ctzll(counters);
}

/* Takes the counter for the term, or gives it back. */
static void toggle(struct search *search, unsigned int index,
		   unsigned int counter)
{
	const struct pc_term *term = &search->terms[index];

	search->counter[index] = counter;
	for_each_bit(kind, term->kinds)
		search->busy[kind] ^= (is_pair(term) ? 3ULL : 1ULL) << counter;
}

static void clear(struct search *search, uint64_t taken)
{
	for (int kind = 0; kind < PMUCTR_MAX_KINDS; kind++)
		search->busy[kind] = taken;
}

static bool place_greedily(struct search *search)
{
	for (unsigned int i = 0; i < search->count; i++) {
		uint64_t counters = choices(search, &search->terms[i]);

		if (!counters)
			return false;
		toggle(search, i, favourite(search, counters));
	}
	return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): once for each counter at most */
static bool augment(struct matching *matching, unsigned int demand,
		    uint64_t *visited)
{
	uint64_t counters;

	while ((counters = matching->wanted[demand] & ~*visited)) {
		uint64_t vacant = counters & ~matching->matched;
		unsigned int counter = __builtin_ctzll(vacant ?: counters);

		*visited |= 1ULL << counter;
		if (vacant ||
		    augment(matching, matching->holder[counter], visited)) {
			matching->matched |= 1ULL << counter;
			matching->holder[counter] = demand;
			return true;
		}
	}
	return false;
}

/* Whether one kind, taken alone, has room for the terms from @depth on. */
__attribute__((noinline)) static bool kind_has_room(const struct search *search,
						    unsigned int depth,
						    unsigned int kind)
{
	struct matching matching = { 0 };

	for (; depth < search->count; depth++) {
		const struct pc_term *term =
			&search->terms[search->order[depth]];
		uint64_t counters = choices(search, term);

		if (!(term->kinds >> kind & 1))
			continue;
		matching.wanted[matching.count++] = counters;
		if (is_pair(term))
			matching.wanted[matching.count++] = counters << 1;
	}
	for (unsigned int demand = 0; demand < matching.count; demand++) {
		uint64_t visited = 0;

		if (!augment(&matching, demand, &visited))
			return false;
	}
	return true;
}

/* The counters that no term from @depth on can tell from @counter. */
static uint64_t twins(const struct search *search, unsigned int depth,
		      unsigned int counter)
{
	uint64_t alike = ~0ULL;

	if (is_pair(&search->terms[search->order[depth]]))
		return 1ULL << counter;
	for (; depth < search->count; depth++) {
		uint64_t counters =
			choices(search, &search->terms[search->order[depth]]);

		alike &= counters >> counter & 1 ? counters : ~counters;
	}
	return alike;
}

/* NOLINTNEXTLINE(misc-no-recursion): once for each term */
static bool place_from(struct search *search, unsigned int depth)
{
	unsigned int index;
	uint64_t counters;

	if (depth == search->count)
		return true;
	for_each_bit(kind,
		     search->kinds) if (!kind_has_room(search, depth,
						       kind)) return false;

	index = search->order[depth];
	counters = choices(search, &search->terms[index]);
	while (counters) {
		unsigned int counter = favourite(search, counters);

		toggle(search, index, counter);
		if (place_from(search, depth + 1))
			return true;
		toggle(search, index, counter);
		counters &= ~twins(search, depth, counter);
	}
	return false;
}

static bool place_by_search(struct search *search)
{
	unsigned int pairs = 0, others = search->count;

	search->kinds = 0;
	for (unsigned int i = search->count; i--;) {
		search->kinds |= search->terms[i].kinds;
		if (is_pair(&search->terms[i]))
			search->order[pairs++] = i;
		else
			search->order[--others] = i;
	}
	return place_from(search, 0);
}

static struct pmuctr_event on_counter(const struct pc_term *term,
				      unsigned int counter, unsigned int modes)
{
	return (struct pmuctr_event){
		.code = counter < PMUCTR_FIXED ? term->code : 0,
		.counter = counter,
		.kinds = term->kinds,
		.flags = term->flags | (term->flags & PC_MODES ? 0 : modes),
	};
}

__attribute__((noinline)) static enum pc_fit
place_anywhere(const struct pc_term *terms, unsigned int count, uint64_t taken,
	       bool from_top, unsigned int modes, struct pmuctr_event *events)
{
	unsigned int flags = 0;
	struct search search;

	search.terms = terms;
	search.count = count;
	search.from_top = from_top;
	clear(&search, taken);
	if (!place_greedily(&search)) {
		clear(&search, taken);
		if (!place_by_search(&search))
			return PC_NO_FIT;
	}
	for (unsigned int i = 0; i < count; i++) {
		events[i] = on_counter(&terms[i], search.counter[i], modes);
		flags |= terms[i].flags;
	}
	if ((flags & PMUCTR_EVENT_SECOND) &&
	    !pc_assign_seconds(terms, count, taken, events))
		return PC_NO_FIT;
	return PC_FIT;
}

enum pc_fit pc_assign(const struct pc_term *terms, unsigned int count,
		      uint64_t taken, enum pc_placement placement,
		      unsigned int modes, struct pmuctr_event *events)
{
	if (count > PMUCTR_MAX_EVENTS)
		return PC_NO_FIT;
	if (placement == PC_PLACE_FROM_TOP)
		return place_anywhere(terms, count, taken, true, modes, events);

	for (unsigned int i = 0; i < count; i++) {
		if (!(choices_beside(&terms[i], taken) >> i & 1) ||
		    ((terms[i].flags &
		      (PMUCTR_EVENT_PAIR | PMUCTR_EVENT_SECOND)) &&
		     (!is_pair(&terms[i]) || i + 1 < count)))
			return place_anywhere(terms, count, taken, false, modes,
					      events);
		events[i] = on_counter(&terms[i], i, modes);
	}
	return PC_FIT_IN_ORDER;
}

uint64_t pc_counters_used(const struct pmuctr_event *events, unsigned int count)
{
	uint64_t used = 0;

	for (const struct pmuctr_event *e = events; e < events + count; e++) {
		used |= (e->flags & PMUCTR_EVENT_PAIR ? 3ULL : 1ULL)
			<< e->counter;
		if (e->select)
			used |= 1ULL << (PMUCTR_SECOND +
					 pc_second_number(e->kinds, e->select));
	}
	return used;
}
