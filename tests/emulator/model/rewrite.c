// SPDX-License-Identifier: GPL-2.0
/*
 * QEMU 7.2 drops the translations of some code just before a store to it. A
 * parallel CPU that is translating at that moment keeps the old bytes for ever.
 * When those hold the int3 with which Linux patches a tracepoint, the guest
 * hangs or panics.
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "exec/cputlb.h"
#include "exec/exec-all.h"
#include "exec/ram_addr.h"
#include "pmu/rewrite.h"

#define STORES_FOR_A_SWEEP 256

struct range {
	ram_addr_t start, end;
};

static bool cpus_run_at_once(void)
{
	return qemu_tcg_mttcg_enabled() && CPU_NEXT(first_cpu);
}

/* QEMU would watch the page for stores only once the translation is done. */
void rewrite_before_translation(ram_addr_t address)
{
	if (cpus_run_at_once())
		tlb_protect_code(address & TARGET_PAGE_MASK);
}

static void drop_translations(CPUState *cs, run_on_cpu_data data)
{
	g_autofree struct range *range = data.host_ptr;

	tb_invalidate_phys_range(range->start, range->end);
}

/*
 * A freed page of code that now holds data keeps the translations that no store
 * happens to hit, and they make every store to it slow. Sweeping at each store
 * would be slower still on a page that holds both.
 */
static void sweep_now_and_then(ram_addr_t address)
{
	static __thread unsigned int stores;
	ram_addr_t page = address & TARGET_PAGE_MASK;

	if (++stores % STORES_FOR_A_SWEEP == 0)
		tb_invalidate_phys_range(page, page + TARGET_PAGE_SIZE);
}

/* Drops them again at the end of the storing block, with all CPUs at rest. */
void rewrite_before_store(CPUState *cs, ram_addr_t address, unsigned int size)
{
	struct range *range;

	sweep_now_and_then(address);
	if (!cpus_run_at_once())
		return;
	range = g_new(struct range, 1);
	*range = (struct range){ address, address + size };
	async_safe_run_on_cpu(cs, drop_translations,
			      RUN_ON_CPU_HOST_PTR(range));
}

/* Another CPU may have asked for a watch just before this one dropped its own. */
void rewrite_after_unwatching(CPUState *cs, ram_addr_t address)
{
	void *page;

	if (!cpu_physical_memory_is_clean(address))
		return;
	page = qemu_map_ram_ptr(NULL, address & TARGET_PAGE_MASK);
	tlb_reset_dirty(cs, (uintptr_t)page, TARGET_PAGE_SIZE);
}
