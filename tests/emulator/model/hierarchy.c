// SPDX-License-Identifier: GPL-2.0
/*
 * Caches and TLBs. A line that comes in is put in every level, and each level
 * evicts by itself. Only L1 has sets, which an offset within a page chooses,
 * so no count depends on the physical pages that a program is given.
 */
#include "qemu/osdep.h"
#include "qemu/units.h"
#include "pmu/core.h"

#define L1_LINES (32 * KiB >> LINE_BITS)
#define L1_WAYS 8
#define L2_LINES (256 * KiB >> LINE_BITS)
#define L3_LINES (2 * MiB >> LINE_BITS)
#define FIRST_TLB_PAGES 64
#define SECOND_TLB_PAGES 1024
#define TLB_PAGE_BITS 12

static struct lru l3;

void hierarchy_init(struct Core *core)
{
	lru_init(&core->l1_code, L1_LINES, L1_WAYS);
	lru_init(&core->l1_data, L1_LINES, L1_WAYS);
	lru_init(&core->l2, L2_LINES, L2_LINES);
	lru_init(&core->code_tlb, FIRST_TLB_PAGES, FIRST_TLB_PAGES);
	lru_init(&core->data_tlb, FIRST_TLB_PAGES, FIRST_TLB_PAGES);
	lru_init(&core->second_tlb, SECOND_TLB_PAGES, SECOND_TLB_PAGES);
	if (!l3.ways)
		lru_init(&l3, L3_LINES, L3_LINES);
}

/* A dirty line leaves @level, from 1, for the next one that holds it. */
static void write_back(struct Core *core, int level, uint64_t line)
{
	struct way *below = NULL;

	for (; level <= 3 && !below; level++) {
		note_incident(core, L1_WRITE_BACK << (level - 1));
		if (level < 3)
			below = lru_find(level == 1 ? &core->l2 : &l3, line);
	}
	if (below)
		below->dirty = true;
}

static struct way *fill(struct Core *core, struct lru *cache, int level,
			uint64_t line)
{
	const struct way *victim = lru_victim(cache, line);

	if (victim->dirty)
		write_back(core, level, victim->key);
	return lru_add(cache, line);
}

/* A writer takes the line away, and a reader leaves it clean. */
static enum outcome snoop_cache(struct lru *cache, uint64_t line, bool write)
{
	struct way *way = lru_find(cache, line);
	enum outcome outcome;

	if (!way)
		return 0;
	outcome = way->dirty ? FROM_DIRTY_PEER : FROM_CLEAN_PEER;
	way->dirty = false;
	if (write)
		lru_remove(cache, way);
	return outcome;
}

/* Returns 0 if no other core has the line. */
static enum outcome snoop(struct Core *core, uint64_t line, bool write)
{
	unsigned int found = 0;
	CPUState *cs;

	CPU_FOREACH(cs) {
		struct Core *peer = core_of_cpu(cs);

		if (peer != core)
			found |= snoop_cache(&peer->l1_data, line, write) |
				 snoop_cache(&peer->l2, line, write);
	}
	return found & FROM_DIRTY_PEER ?: found;
}

static enum outcome bring_to_l2(struct Core *core, uint64_t line, bool write)
{
	enum outcome outcome = snoop(core, line, write);
	struct way *shared = lru_use(&l3, line);

	outcome = outcome ?: shared ? FROM_L3 : FROM_MEMORY;
	shared = shared ?: fill(core, &l3, 3, line);
	shared->dirty |= outcome == FROM_DIRTY_PEER;
	fill(core, &core->l2, 2, line);
	return outcome;
}

static enum outcome find_line(struct Core *core, enum request request,
			      uint64_t line)
{
	struct lru *l1 = request == FETCH ? &core->l1_code : &core->l1_data;
	struct way *way = lru_use(l1, line);
	enum outcome outcome = way ? FROM_L1 : FROM_L2;
	bool write = request == STORE;

	if (!way && !lru_use(&core->l2, line))
		outcome = bring_to_l2(core, line, write);
	else if (write && !(way && way->dirty))
		outcome = snoop(core, line, true) ?: outcome;
	way = way ?: fill(core, l1, 1, line);
	way->dirty |= write;
	return outcome;
}

static enum outcome find_page(struct Core *core, enum request request,
			      uint64_t page)
{
	struct lru *first = request == FETCH ? &core->code_tlb :
					       &core->data_tlb;

	if (lru_use(first, page))
		return FROM_TLB_1;
	lru_add(first, page);
	if (lru_use(&core->second_tlb, page))
		return FROM_TLB_2;
	lru_add(&core->second_tlb, page);
	return FROM_WALK;
}

void hierarchy_request(struct Core *core, enum request request,
		       target_ulong address, uintptr_t place)
{
	/* With both its addresses for a key, no entry needs to be flushed. */
	uint64_t page = address >> TLB_PAGE_BITS ^
			rol64(place >> TLB_PAGE_BITS, 36);

	note_outcome(core, request, find_page(core, request, page));
	note_outcome(core, request,
		     find_line(core, request, place >> LINE_BITS));
}
