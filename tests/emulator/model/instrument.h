/* SPDX-License-Identifier: GPL-2.0 */
/* Generates the calls into the caches; with none, these generate nothing. */
#ifndef PMU_INSTRUMENT_H
#define PMU_INSTRUMENT_H

#include "exec/memopidx.h"
#include "exec/translator.h"
#include "tcg/tcg.h"

/* For translate.c. A refused block gets no further than the first. */
void gen_caches_between_blocks(void);
void gen_caches_enter_block(DisasContextBase *db);
void gen_caches_instruction_end(DisasContextBase *db, unsigned int marks);
void gen_caches_block_end(unsigned int last_marks);

/* For TCG's loads and stores, and for the decoders. */
void gen_caches_before_access(TCGv address);
void gen_caches_after_access(MemOpIdx operation, bool store);
void gen_caches_prefetch(TCGv address, int mmu_idx);

/* In tcg/tcg.c. */
struct TCGHelperInfo;
void tcg_add_helper(const struct TCGHelperInfo *info);

#endif
