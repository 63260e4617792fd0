// SPDX-License-Identifier: GPL-2.0
#include "qemu/osdep.h"
#include "tcg/tcg-op.h"
#include "tcg/tcg-internal.h"
#include "pmu/instrument.h"
#include "pmu/translate.h"

#define NEG_OFFSET(field) \
	((intptr_t)offsetof(ArchCPU, neg.field) - offsetof(ArchCPU, env))

/* The block that this thread is translating. */
static __thread struct {
	TCGOp *charge;
	TCGLabel *refuse;
	unsigned int marks;
	unsigned int last_marks; /* of the last whole instruction */
	int length;
	TCGOp *start[TCG_MAX_INSNS];
	uint64_t packed[TCG_MAX_INSNS];
} block;

static intptr_t tally_offset(enum retire_event event)
{
	return NEG_OFFSET(tally) + event * sizeof(uint64_t);
}

static void gen_add_to_tally(enum retire_event event, int64_t amount)
{
	TCGv_i64 tally = tcg_temp_new_i64();

	tcg_gen_ld_i64(tally, cpu_env, tally_offset(event));
	tcg_gen_addi_i64(tally, tally, amount);
	tcg_gen_st_i64(tally, cpu_env, tally_offset(event));
	tcg_temp_free_i64(tally);
}

void gen_retire_add(enum retire_event event, unsigned int amount)
{
	assert(event >= RETIRE_PACKED && event < RETIRE_TALLIED);
	gen_add_to_tally(event, amount);
}

void retire_mark(unsigned int marks)
{
	block.marks |= marks;
}

/* Also serves after the last instruction, where A32 puts a failed condition. */
void gen_retire_not_taken(void)
{
	if ((block.marks | block.last_marks) & MARK_BRANCH) {
		gen_retire_add(RETIRE_NOT_TAKEN, 1);
		retire_mark(MARK_CONDITIONAL);
	}
}

static unsigned int gen_marks_of_op(TCGOp *op)
{
	const char *helper;

	switch (op->opc) {
	case INDEX_op_qemu_ld_i32:
	case INDEX_op_qemu_ld_i64:
		return MARK_LOAD;
	case INDEX_op_qemu_st_i32:
	case INDEX_op_qemu_st8_i32:
	case INDEX_op_qemu_st_i64:
		return MARK_STORE;
	case INDEX_op_call:
		helper = tcg_call_info(op)->name;
		if (g_str_has_prefix(helper, "atomic_"))
			return MARK_LOAD | MARK_STORE;
		return gen_retire_helper(helper);
	default:
		return 0;
	}
}

/* Marks the instruction by the code made for it. Returns its first op. */
static TCGOp *gen_marks_of_code(void)
{
	TCGOp *op = tcg_last_op();

	for (; op->opc != INDEX_op_insn_start; op = QTAILQ_PREV(op, link))
		block.marks |= gen_marks_of_op(op);
	return op;
}

/* A repeated instruction makes no access at all when its count is zero. */
void gen_retire_string_pass(void)
{
	gen_marks_of_code();
	if (block.marks & MARK_LOAD)
		gen_retire_add(RETIRE_REPEATED_LOADS, 1);
	if (block.marks & MARK_STORE)
		gen_retire_add(RETIRE_REPEATED_STORES, 1);
	retire_mark(MARK_NO_LOAD | MARK_NO_STORE);
}

void gen_retire_block_start(DisasContextBase *db)
{
	TCGv_i64 word = tcg_temp_new_i64();

	block.length = 0;
	block.marks = 0;
	block.last_marks = 0;
	block.refuse = NULL;
	gen_caches_between_blocks();

	/* The amount is filled in at the end of the block. */
	tcg_gen_ld_i64(word, cpu_env, tally_offset(RETIRE_CYCLES));
	tcg_gen_add_i64(word, word, tcg_constant_i64(0));
	block.charge = tcg_last_op();
	tcg_gen_st_i64(word, cpu_env, tally_offset(RETIRE_CYCLES));
	if (!(tb_cflags(db->tb) & CF_NOIRQ)) {
		block.refuse = gen_new_label();
		tcg_gen_brcondi_i64(TCG_COND_LT, word, 0, block.refuse);
	}
	tcg_temp_free_i64(word);
	gen_caches_enter_block(db);
}

static uint64_t pack(unsigned int marks)
{
	uint64_t packed = RETIRE_ONE(RETIRE_CYCLES);

	if (marks & MARK_FAULT)
		return 0;
	if (marks & MARK_BRANCH)
		packed += RETIRE_ONE(RETIRE_BRANCHES);
	if (marks & MARK_LOAD && !(marks & MARK_NO_LOAD))
		packed += RETIRE_ONE(RETIRE_LOADS);
	if (marks & MARK_STORE && !(marks & MARK_NO_STORE))
		packed += RETIRE_ONE(RETIRE_STORES);
	return packed;
}

void gen_retire_instruction_end(DisasContextBase *db)
{
	/* The x86 decoder drops an instruction that crosses into a new page. */
	if (db->num_insns > block.length) {
		block.start[block.length] = gen_marks_of_code();
		block.packed[block.length++] = pack(block.marks);
		block.last_marks = block.marks;
		gen_caches_instruction_end(db, block.marks);
#ifdef TARGET_I386
		if (block.marks == (MARK_LOAD | MARK_STORE))
			gen_retire_add(RETIRE_LOAD_STORES, 1);
#endif
	}
	block.marks = 0;
}

static void gen_refusal(DisasContextBase *db, uint64_t charged)
{
	gen_set_label(block.refuse);
	gen_add_to_tally(RETIRE_CYCLES, -charged);
	if (tb_cflags(db->tb) & CF_USE_ICOUNT) {
		intptr_t budget = NEG_OFFSET(icount_decr.u16.low);
		TCGv_i32 left = tcg_temp_new_i32();

		tcg_gen_ld16u_i32(left, cpu_env, budget);
		tcg_gen_addi_i32(left, left, db->num_insns);
		tcg_gen_st16_i32(left, cpu_env, budget);
		tcg_temp_free_i32(left);
	}
	tcg_gen_exit_tb(db->tb, TB_EXIT_REQUESTED);
}

void gen_retire_block_end(DisasContextBase *db)
{
	uint64_t rest = 0;

	for (int i = block.length - 1; i >= 0; i--) {
		rest += block.packed[i];
		tcg_set_insn_start_param(block.start[i],
					 TARGET_INSN_START_OWN_WORDS, rest);
	}
	tcg_set_insn_param(block.charge, 2,
			   tcgv_i64_arg(tcg_constant_i64(rest)));
	gen_caches_block_end(block.last_marks | block.marks);
	if (block.refuse)
		gen_refusal(db, rest);
}
