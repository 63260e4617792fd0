// SPDX-License-Identifier: BSD-3-Clause
/* Tells when dlclose() has taken away a library that left its events behind. */
#include <link.h>

#include "counter.h"

struct search {
	uintptr_t address;
	uint64_t object;
};

static int look_in(struct dl_phdr_info *info, size_t size, void *argument)
{
	struct search *search = argument;

	for (int i = 0; i < info->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
		uintptr_t start = info->dlpi_addr + segment->p_vaddr;

		if (segment->p_type != PT_LOAD ||
		    search->address - start >= segment->p_memsz)
			continue;
		/* Another may come to the same place. The program has no name. */
		for (const char *c = info->dlpi_name; *c; c++)
			search->object = search->object * 0x100000001b3 + *c +
					 info->dlpi_addr;
		return 1;
	}
	return 0;
}

uint64_t sde_object_of(uintptr_t address)
{
	struct search search = { .address = address };

	dl_iterate_phdr(look_in, &search);
	return search.object;
}

static int count_unloads(struct dl_phdr_info *info, size_t size, void *count)
{
	*(unsigned long long *)count = info->dlpi_subs;
	return 1;
}

bool sde_objects_have_gone(void)
{
	static unsigned long long unloads;
	unsigned long long before = unloads;

	dl_iterate_phdr(count_unloads, &unloads);
	return unloads != before;
}
