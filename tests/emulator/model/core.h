/* SPDX-License-Identifier: GPL-2.0 */
/* What the parts behind caches.h share. All run on the one thread of -icount. */
#ifndef PMU_CORE_H
#define PMU_CORE_H

#include "pmu/caches.h"
#include "pmu/lru.h"
#include "pmu/retire.h"

#define LINE_BITS 6
#define TRUTHS 10

/* The branch that ends the running block. */
struct branch {
	unsigned int marks; /* of translate.h; 0 if there is none */
	uintptr_t place; /* in the host, and so as good as a physical address */
	target_ulong next;
	uint64_t not_taken; /* the tally before it */
};

struct Core {
	CPUState *cs;
	bool (*in_user_mode)(CPUState *cs);
	unsigned int width;

	struct lru l1_code, l1_data, l2, code_tlb, data_tlb, second_tlb;
	struct predictor *predictor;
	struct branch branch;
	uint64_t last_fetch, last_access;

	/* Indexed by the number of the enum's bit. */
	uint64_t outcomes[REQUESTS][OUTCOMES];
	uint64_t incidents[INCIDENTS];
	uint64_t stalls[USES];

	uint64_t all_stalls;
	uint64_t time_owed; /* stalls that the guest's clock has yet to show */
	uint64_t alarm; /* misses and incidents until the next update, or 0 */

	bool user;
	uint64_t truth[TRUTHS], truth_seen[TRUTHS];
};

static inline struct Core *core_of_cpu(CPUState *cs)
{
	return retire_of(cs)->core;
}

/* pipeline.c */
void note_outcome(struct Core *core, enum request request,
		  enum outcome outcome);
void note_incident(struct Core *core, enum incident incident);
void note_mode(struct Core *core, bool user);

/* hierarchy.c */
void hierarchy_init(struct Core *core);
void hierarchy_request(struct Core *core, enum request request,
		       target_ulong address, uintptr_t place);

/* predictor.c */
void predictor_init(struct Core *core);
void predictor_judge(struct Core *core, bool taken, target_ulong target);

/* caches.c: what translated code calls, around a block's charge and after. */
void caches_between_blocks(CPUArchState *env, uint32_t user);
void caches_enter_block(CPUArchState *env, const TranslationBlock *tb,
			void *place, uint32_t marks);
void caches_prefetch(CPUArchState *env, target_ulong address, int mmu_idx);

#endif
