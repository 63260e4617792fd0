// SPDX-License-Identifier: BSD-3-Clause
/* Tells when dlclose() takes away a library that leaves its events behind. */
#include <link.h>
#include <sys/param.h>

#include "counter.h"

struct search {
	uintptr_t address;
	uint64_t object;
	struct dl_phdr_info found; /* it has no segments if there is none */
};

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
int __cxa_atexit(void (*hook)(void *argument), void *argument, void *handle);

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
		search->found.dlpi_addr = info->dlpi_addr;
		search->found.dlpi_phdr = info->dlpi_phdr;
		search->found.dlpi_phnum = info->dlpi_phnum;
		return 1;
	}
	return 0;
}

static struct search search_for(uintptr_t address)
{
	struct search search = { .address = address };

	dl_iterate_phdr(look_in, &search);
	return search;
}

uint64_t sde_object_of(uintptr_t address)
{
	return search_for(address).object;
}

bool sde_is_static(uintptr_t address)
{
	return search_for(address).found.dlpi_phnum;
}

/*
 * A library that goes calls __cxa_finalize() with its __dso_handle (Itanium C++
 * ABI, 3.3.6). That symbol is hidden, but it is a word that holds its own
 * address. Any other such word only makes exit() call the hook once more.
 */
__attribute__((no_sanitize("address", "thread"))) void
sde_before_unloading(uintptr_t address, void (*hook)(void *argument),
		     void *argument)
{
	const struct dl_phdr_info library = search_for(address).found;

	for (int i = 0; i < library.dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &library.dlpi_phdr[i];
		uintptr_t start = library.dlpi_addr + segment->p_vaddr;
		uintptr_t end = start + segment->p_filesz;

		if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_W))
			continue;
		for (uintptr_t at = roundup(start, sizeof(at));
		     at + sizeof(at) <= end; at += sizeof(at))
			if (*(const uintptr_t *)at == at)
				__cxa_atexit(hook, argument, (void *)at);
	}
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
