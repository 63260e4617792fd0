// SPDX-License-Identifier: BSD-3-Clause
/* The memory hierarchy. Caches are CPU 0's, as the kernel describes them. */
#include <string.h>
#include <sys/param.h>

#include "system/sysfs.h"
#include "system/system.h"

#define CACHE_FILE PC_SYS_CPU "/cpu0/cache/index%d/%s"

struct keyword {
	const char *file;
	const char *word;
	int type;
};

static const struct keyword keywords[] = {
	{ "type", "Instruction", PAPI_MH_TYPE_INST },
	{ "type", "Data", PAPI_MH_TYPE_DATA },
	{ "type", "Unified", PAPI_MH_TYPE_UNIFIED },
	{ "write_policy", "WriteBack", PAPI_MH_TYPE_WB },
	{ "allocation_policy", "ReadAllocate", PAPI_MH_TYPE_RD_ALLOC },
	{ "allocation_policy", "WriteAllocate", PAPI_MH_TYPE_WR_ALLOC },
	{ "allocation_policy", "ReadWriteAllocate", PAPI_MH_TYPE_RW_ALLOC },
};

static PAPI_mh_level_t *use_level(PAPI_mh_info_t *hierarchy, int level)
{
	if (level < 1 || level > PAPI_MAX_MEM_HIERARCHY_LEVELS)
		return NULL;
	hierarchy->levels = MAX(hierarchy->levels, level);
	return &hierarchy->level[level - 1];
}

void pc_hierarchy_add_tlb(PAPI_mh_info_t *hierarchy, int level,
			  PAPI_mh_tlb_info_t tlb)
{
	PAPI_mh_level_t *at = tlb.num_entries ? use_level(hierarchy, level) :
						NULL;

	for (int i = 0; at && i < PAPI_MH_MAX_LEVELS; i++) {
		if (at->tlb[i].type == PAPI_MH_TYPE_EMPTY) {
			at->tlb[i] = tlb;
			return;
		}
	}
}

/* 0 where the firmware does not say, which is common on arm64. */
static int cache_number(int index, const char *file)
{
	long number = pc_sysfs_number(CACHE_FILE, index, file);

	return (int)MAX(number, 0);
}

static PAPI_mh_cache_info_t describe_cache(int index)
{
	int kib = cache_number(index, "size");
	PAPI_mh_cache_info_t cache = {
		.size = MIN(kib, INT_MAX / 1024) * 1024,
		.line_size = cache_number(index, "coherency_line_size"),
		.associativity = cache_number(index, "ways_of_associativity"),
	};
	char word[32];

	if (cache.line_size)
		cache.num_lines = cache.size / cache.line_size;
	if (cache_number(index, "number_of_sets") == 1)
		cache.associativity = PC_FULLY_ASSOCIATIVE;
	for (size_t i = 0; i < sizeof(keywords) / sizeof(keywords[0]); i++) {
		pc_sysfs_line(word, sizeof(word), CACHE_FILE, index,
			      keywords[i].file);
		if (!strcmp(word, keywords[i].word))
			cache.type |= keywords[i].type;
	}
	return cache;
}

void pc_hierarchy_add_caches(PAPI_mh_info_t *hierarchy)
{
	int used[PAPI_MAX_MEM_HIERARCHY_LEVELS + 1] = { 0 };
	int level;

	for (int index = 0; (level = cache_number(index, "level")); index++) {
		PAPI_mh_level_t *at = use_level(hierarchy, level);

		if (at && used[level] < PAPI_MH_MAX_LEVELS)
			at->cache[used[level]++] = describe_cache(index);
	}
}
