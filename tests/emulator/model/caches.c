// SPDX-License-Identifier: GPL-2.0
/* Follows the running code, and hands its fetches, accesses and branches on. */
#include "qemu/osdep.h"
#include "qapi/error.h"
#include "exec/cpu_ldst.h"
#include "exec/exec-all.h"
#include "sysemu/cpu-timers.h"
#include "pmu/core.h"
#include "pmu/translate.h"

static bool wanted;
static bool (*mode_test)(CPUState *cs);

static void set_wanted(Object *cpu, bool value, Error **errp)
{
	wanted = value;
}

void caches_init(CPUState *cs, bool (*in_user_mode)(CPUState *cs))
{
	mode_test = in_user_mode;
	object_property_add_bool(OBJECT(cs), "pmu-caches", NULL, set_wanted);
}

bool caches_are_on(void)
{
	return wanted;
}

bool caches_realize(CPUState *cs, unsigned int width, Error **errp)
{
	struct Core *core;

	if (!wanted)
		return true;
	if (!icount_enabled()) {
		error_setg(errp, "pmu-caches needs -icount");
		return false;
	}
	core = g_new0(struct Core, 1);
	core->cs = cs;
	core->in_user_mode = mode_test;
	core->width = width;
	hierarchy_init(core);
	predictor_init(core);
	retire_of(cs)->core = core;
	return true;
}

/* Between blocks, the program counter shows where the last branch went. */
static void finish_branch(struct Core *core)
{
	CPUState *cs = core->cs;
	bool taken;

	if (!core->branch.marks)
		return;
	taken = cpu_neg(cs)->tally[RETIRE_NOT_TAKEN] == core->branch.not_taken;
	if (!(core->branch.marks & MARK_FAR))
		predictor_judge(core, taken, cs->cc->get_pc(cs));
	if (taken)
		core->last_fetch = 0;
	core->branch.marks = 0;
}

void caches_leave_block(CPUState *cs)
{
	if (wanted)
		finish_branch(core_of_cpu(cs));
}

void caches_abandon_block(CPUState *cs)
{
	if (wanted) {
		core_of_cpu(cs)->branch.marks = 0;
		note_incident(core_of_cpu(cs), CLEAR);
	}
}

void caches_between_blocks(CPUArchState *env, uint32_t user)
{
	struct Core *core = core_of_cpu(env_cpu(env));

	finish_branch(core);
	if (user != core->user)
		note_mode(core, user);
}

/* A fetch takes a whole line, which serves until the code jumps or leaves it. */
static void fetch(struct Core *core, target_ulong pc, uintptr_t place,
		  unsigned int size)
{
	/* The tail of an instruction on a further page lies elsewhere. */
	uintptr_t end = place + MIN(size, -(pc | TARGET_PAGE_MASK));

	for (uint64_t line = place >> LINE_BITS; line << LINE_BITS < end;
	     line++) {
		if (line != core->last_fetch)
			hierarchy_request(core, FETCH, pc, line << LINE_BITS);
		core->last_fetch = line;
	}
}

/* A nanosecond is a cycle, so stalls come out of the CPU's turn. */
static void pass_time(struct Core *core)
{
	uint16_t *budget = &cpu_neg(core->cs)->icount_decr.u16.low;
	uint16_t paid = MIN(*budget, core->time_owed);

	*budget -= paid;
	core->time_owed -= paid;
}

void caches_enter_block(CPUArchState *env, const TranslationBlock *tb,
			void *place, uint32_t marks)
{
	CPUState *cs = env_cpu(env);
	struct Core *core = core_of_cpu(cs);
	target_ulong pc = cs->cc->get_pc(cs);

	fetch(core, pc, (uintptr_t)place, tb->size);
	pass_time(core);
	core->last_access = 0;
	core->branch = (struct branch){
		.marks = marks,
		.place = (uintptr_t)place + tb->size,
		.next = pc + tb->size,
		.not_taken = cpu_neg(cs)->tally[RETIRE_NOT_TAKEN],
	};
}

void caches_access(CPUArchState *env, target_ulong address, int mmu_idx,
		   enum request request)
{
	struct Core *core = core_of_cpu(env_cpu(env));
	/* The access has just left its page in QEMU's own TLB. */
	const CPUTLBEntry *entry = tlb_entry(env, mmu_idx, address);
	target_ulong tag = request == STORE ? entry->addr_write :
					      entry->addr_read;
	uintptr_t place = address + entry->addend;
	uint64_t access = (place >> LINE_BITS) * REQUESTS + request;

	/* QEMU makes several accesses of an instruction's wide one. */
	if (!core || !tlb_hit(tag, address) || tag & TLB_MMIO ||
	    access == core->last_access)
		return;
	core->last_access = access;
	hierarchy_request(core, request, address, place);
}

void caches_prefetch(CPUArchState *env, target_ulong address, int mmu_idx)
{
	if (tlb_vaddr_to_host(env, address, MMU_DATA_LOAD, mmu_idx))
		caches_access(env, address, mmu_idx, PREFETCH);
}
