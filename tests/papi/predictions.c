// SPDX-License-Identifier: GPL-2.0
#include "predictions.h"

#include <string.h>

#include "emulator.h"

#define PEERS (AT(IN_CLEAN_PEER) | AT(IN_DIRTY_PEER))
#define L3_HITS (AT(IN_L3) | PEERS)
#define PAST_L2 (L3_HITS | AT(IN_MEMORY))
#define PAST_L1 (AT(IN_L2) | PAST_L2)
#define ANYWHERE (AT(IN_L1) | PAST_L1)
#define DATA(places) (LOADS(places) | STORES(places))
#define ALL(places) (DATA(places) | FETCHES(places))
#define CONDITIONAL (TAKES_BRANCH | FALLS_THROUGH | CHOOSES)
#define COUNT(array) (sizeof(array) / sizeof(*(array)))

/* A level's presets are named by whose accesses they count, and how they end. */
static uint64_t cache_meaning(int level, const char *letters)
{
	static const uint64_t reaching[] = { ANYWHERE, PAST_L1, PAST_L2,
					     AT(IN_MEMORY) };
	const uint64_t accesses = reaching[level - 1], misses = reaching[level];
	const struct {
		const char *letters;
		uint64_t facts;
	} meanings[] = {
		{ "DCA", DATA(accesses) },
		{ "DCH", DATA(accesses & ~misses) },
		{ "DCM", DATA(misses) },
		{ "DCR", LOADS(accesses) },
		{ "DCW", STORES(accesses) },
		{ "ICA", FETCHES(accesses) },
		{ "ICH", FETCHES(accesses & ~misses) },
		{ "ICM", FETCHES(misses) },
		{ "ICR", FETCHES(accesses) },
		{ "TCA", ALL(accesses) },
		{ "TCH", ALL(accesses & ~misses) },
		{ "TCM", ALL(misses) },
		{ "TCR", LOADS(accesses) | FETCHES(accesses) },
		{ "TCW", STORES(accesses) },
		{ "LDM", LOADS(misses) },
		{ "STM", STORES(misses) },
	};

	for (size_t i = 0; i < COUNT(meanings); i++)
		if (!strcmp(letters, meanings[i].letters))
			return meanings[i].facts;
	return 0;
}

struct meaning {
	const char *name;
	uint64_t facts;
	uint64_t halves, less_halves; /* these count in every second step */
};

static struct meaning meaning_of(const char *name)
{
	static const struct meaning meanings[] = {
		{ "CA_SHR", .facts = STORES(AT(IN_CLEAN_PEER)) },
		{ "CA_CLN", .facts = STORES(PAST_L2 & ~AT(IN_DIRTY_PEER)) },
		{ "CA_INV", .facts = STORES(PEERS) },
		{ "CA_ITV", .facts = ALL(AT(IN_DIRTY_PEER)) },
		{ "PRF_DM", .facts = PREFETCHES(PAST_L1) },
		{ "TLB_DM", .facts = DATA(AT(IN_PAGE_TABLE)) },
		{ "TLB_IM", .facts = FETCHES(AT(IN_PAGE_TABLE)) },
		{ "TLB_TL", .facts = ALL(AT(IN_PAGE_TABLE)) },
		{ "BTAC_M", .facts = JUMPS_UNFORESEEN },
		{ "BR_INS", .facts = CONDITIONAL | JUMPS },
		{ "BR_UCN", .facts = JUMPS },
		{ "BR_CN", .facts = CONDITIONAL },
		{ "BR_TKN", .facts = TAKES_BRANCH, .halves = CHOOSES },
		{ "BR_NTK", .facts = FALLS_THROUGH, .halves = CHOOSES },
		{ "BR_MSP", .halves = CHOOSES_AT_RANDOM },
		{ "BR_PRC", .facts = CONDITIONAL,
		  .less_halves = CHOOSES_AT_RANDOM },
	};

	if (name[0] == 'L' && name[1] >= '1' && name[1] <= '3')
		return (struct meaning){
			name, .facts = cache_meaning(name[1] - '0', name + 3)
		};
	for (size_t i = 0; i < COUNT(meanings); i++)
		if (!strcmp(name, meanings[i].name))
			return meanings[i];
	return (struct meaning){};
}

/* Words of a preset's note, and the facts that they add or take away. */
static const struct {
	const char *presets, *words;
	uint64_t facts;
} departures[] = {
	{ "BR_PRC", "branches of every sort", JUMPS },
	{ "PRF_DM", "misses of L2", PREFETCHES(AT(IN_L2)) },
	{ "CA_CLN", "another core has changed", STORES(AT(IN_DIRTY_PEER)) },
	{ "TLB_DM TLB_TL", "first TLB level", DATA(AT(IN_SECOND_TLB)) },
	{ "TLB_IM TLB_TL", "first TLB level", FETCHES(AT(IN_SECOND_TLB)) },
	{ "L2_DCA L2_DCR", "instruction fetches", FETCHES(PAST_L1) },
	{ "L2_DCH", "instruction fetches", FETCHES(AT(IN_L2)) },
	{ "L2_DCM L2_LDM L3_DCA L3_DCR", "instruction fetches",
	  FETCHES(PAST_L2) },
	{ "L3_DCH", "instruction fetches", FETCHES(L3_HITS) },
	{ "L3_DCM", "instruction fetches", FETCHES(AT(IN_MEMORY)) },
	{ "L2_DCA L2_DCH L2_DCW L2_TCA L2_TCH L2_TCW", "write-backs from L1",
	  L1_WRITES_BACK },
	{ "L3_DCA L3_DCH L3_DCW L3_TCA L3_TCH L3_TCW", "write-backs from L2",
	  L2_WRITES_BACK },
	{ "L3_DCW L3_TCW", "not store instructions", STORES(PAST_L2) },
	{ "L3_DCR L3_TCR", "store's miss is a read", STORES(PAST_L2) },
};

static bool note_holds(const char *note, const char *words, int cpu)
{
	bool efficient = emulator_has("pmu-hybrid=on") && cpu % 2;

	return strstr(note, words) &&
	       (efficient || !strstr(note, "efficient cores include"));
}

int predict_two_steps(const char *preset, const char *note, int cpu,
		      uint64_t facts)
{
	const char *name = preset + strlen("PAPI_");
	struct meaning meaning = meaning_of(name);

	if (!meaning.facts && !meaning.halves)
		return -1;
	for (size_t i = 0; i < COUNT(departures); i++)
		if (strstr(departures[i].presets, name) &&
		    note_holds(note, departures[i].words, cpu))
			meaning.facts ^= departures[i].facts;
	/* A step that skips its instruction fetches its line a second time. */
	if (meaning.facts & FETCHES(AT(IN_L1)))
		meaning.halves |= CHOOSES;
	return 2 * __builtin_popcountll(facts & meaning.facts) +
	       __builtin_popcountll(facts & meaning.halves) -
	       __builtin_popcountll(facts & meaning.less_halves);
}
