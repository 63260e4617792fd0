// SPDX-License-Identifier: GPL-2.0
#include "qemu/osdep.h"
#include "exec/exec-all.h"
#include "exec/helper-head.h"
#include "tcg/tcg-op.h"
#include "tcg/tcg-internal.h"
#include "pmu/core.h"
#include "pmu/instrument.h"
#include "pmu/translate.h"

#define HELPER_INFO(function, second, third, fourth)                           \
	{                                                                      \
		function, #function, TCG_CALL_NO_RWG,                          \
			dh_typemask(ptr, 1) | dh_typemask(second, 2) |         \
				dh_typemask(third, 3) | dh_typemask(fourth, 4) \
	}

/* Not in QEMU's own list, a change of which would rebuild most of it. */
static const TCGHelperInfo helpers[] = {
	HELPER_INFO(caches_between_blocks, i32, void, void),
	HELPER_INFO(caches_enter_block, ptr, ptr, i32),
	HELPER_INFO(caches_access, tl, s32, i32),
	HELPER_INFO(caches_prefetch, tl, s32, void),
};

static bool started;
/* Of the block being translated. */
static TCGOp *branch_marks;
static TCGv accessed;

/* The kernel boots without the caches, which would double that time. */
static void start(CPUState *cs)
{
	for (int i = 0; i < ARRAY_SIZE(helpers); i++)
		tcg_add_helper(&helpers[i]);
	tb_flush(cs);
	started = true;
}

#define gen_call(function, ...)                                      \
	do {                                                         \
		TCGTemp *arguments[] = { tcgv_ptr_temp(cpu_env),     \
					 __VA_ARGS__ };              \
                                                                     \
		tcg_gen_callN(function, NULL, ARRAY_SIZE(arguments), \
			      arguments);                            \
	} while (0)

static TCGTemp *number(int value)
{
	return tcgv_i32_temp(tcg_constant_i32(value));
}

static TCGTemp *pointer(const void *value)
{
	return tcgv_ptr_temp(tcg_constant_ptr(value));
}

void gen_caches_between_blocks(void)
{
	CPUState *cs = tcg_ctx->cpu;
	bool user;

	if (!caches_are_on())
		return;
	user = core_of_cpu(cs)->in_user_mode(cs);
	if (user && !started)
		start(cs);
	if (started)
		gen_call(caches_between_blocks, number(user));
}

void gen_caches_enter_block(DisasContextBase *db)
{
	TCGv_i32 marks;

	if (!started)
		return;
	/* Code in a device's memory is not cached. */
	branch_marks = NULL;
	if (!db->host_addr[0])
		return;
	/* The value is filled in at the end of the block. */
	marks = tcg_const_i32(0);
	branch_marks = tcg_last_op();
	gen_call(caches_enter_block, pointer(db->tb), pointer(db->host_addr[0]),
		 tcgv_i32_temp(marks));
	tcg_temp_free_i32(marks);
}

/* An access ends its block, so that a miss can overflow a counter at once. */
void gen_caches_instruction_end(DisasContextBase *db, unsigned int marks)
{
	if (started && marks & (MARK_LOAD | MARK_STORE | MARK_PREFETCH))
		db->max_insns = db->num_insns;
}

void gen_caches_block_end(unsigned int last_marks)
{
	if (!branch_marks)
		return;
	/* x86 has one opcode for indirect jumps and calls. */
	if (last_marks & MARK_STORE)
		last_marks |= MARK_CALL;
	if (last_marks & MARK_BRANCH)
		tcg_set_insn_param(branch_marks, 1,
				   tcgv_i32_arg(tcg_constant_i32(last_marks)));
}

/* A load may overwrite its own address. */
void gen_caches_before_access(TCGv address)
{
	if (started) {
		accessed = tcg_temp_new();
		tcg_gen_mov_tl(accessed, address);
	}
}

void gen_caches_after_access(MemOpIdx operation, bool store)
{
	if (started) {
		gen_call(caches_access, tcgv_i64_temp(accessed),
			 number(get_mmuidx(operation)),
			 number(store ? STORE : LOAD));
		tcg_temp_free(accessed);
	}
}

void gen_caches_prefetch(TCGv address, int mmu_idx)
{
	if (started) {
		gen_call(caches_prefetch, tcgv_i64_temp(address),
			 number(mmu_idx));
		retire_mark(MARK_PREFETCH);
	}
}
