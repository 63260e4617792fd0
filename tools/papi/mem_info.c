// SPDX-License-Identifier: BSD-3-Clause
#include "common/events.h"
#include "common/output.h"
#include "papi/utilities.h"
#include "api/commands.h"

static const char *type_name(int type)
{
	switch (PAPI_MH_CACHE_TYPE(type)) {
	case PAPI_MH_TYPE_INST:
		return "Instruction";
	case PAPI_MH_TYPE_DATA:
		return "Data";
	case PAPI_MH_TYPE_UNIFIED:
		return "Unified";
	default:
		return "Other";
	}
}

static void print_associativity(int ways)
{
	if (ways == PC_FULLY_ASSOCIATIVE)
		puts("  Associativity:       Full\n");
	else if (ways > 0)
		printf("  Associativity:     %6d\n\n", ways);
	else
		puts("  Associativity:    Unknown\n");
}

static void print_tlb(int level, const PAPI_mh_tlb_info_t *tlb)
{
	if (tlb->type == PAPI_MH_TYPE_EMPTY)
		return;
	printf("L%d %s TLB:\n", level, type_name(tlb->type));
	printf("  Page Size:         %6d KB\n", tlb->page_size >> 10);
	printf("  Number of Entries: %6d\n", tlb->num_entries);
	print_associativity(tlb->associativity);
}

static void print_cache(int level, const PAPI_mh_cache_info_t *cache)
{
	if (cache->type == PAPI_MH_TYPE_EMPTY)
		return;
	printf("L%d %s Cache:\n", level, type_name(cache->type));
	if (!cache->size) {
		puts("  The firmware gives no size.\n");
		return;
	}
	printf("  Total size:        %6d KB\n", cache->size >> 10);
	printf("  Line size:         %6d B\n", cache->line_size);
	printf("  Number of Lines:   %6d\n", cache->num_lines);
	print_associativity(cache->associativity);
}

static int run(int argc, char **argv)
{
	const PAPI_mh_info_t *memory;

	expect_no_arguments(argc, argv);
	start_library(NULL);
	memory = &PAPI_get_hardware_info()->mem_hierarchy;

	puts("Memory Cache and TLB Hierarchy Information.");
	print_rule('-', 72);
	puts("TLB Information.\n"
	     "  A level has one entry for each page size that it serves.\n");
	for (int level = 0; level < memory->levels; level++)
		for (int i = 0; i < PAPI_MH_MAX_LEVELS; i++)
			print_tlb(level + 1, &memory->level[level].tlb[i]);
	puts("\nCache Information.\n");
	for (int level = 0; level < memory->levels; level++)
		for (int i = 0; i < PAPI_MH_MAX_LEVELS; i++)
			print_cache(level + 1, &memory->level[level].cache[i]);
	if (!memory->levels)
		puts("Neither the processor nor the kernel describes any.");
	return 0;
}

const struct command papi_mem_info = {
	.name = "papi_mem_info",
	.help = "Usage: papi_mem_info\n"
		"Describe this machine's TLBs and caches.\n",
	.run = run,
};
