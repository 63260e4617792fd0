/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where an interrupt found the running task. All of this may run in an NMI, as
 * may these parts of the back end's frame.h:
 *
 *   PMUCTR_USER_REGISTERS		those of <asm/perf_regs.h> that it has
 *   pmuctr_user_register(regs, number)
 *   pmuctr_is_32_bit(regs)		of user mode; its frames are then narrow
 *   pmuctr_frame_pointer(regs)
 *   pmuctr_frame_words(frame, narrow)	the address of the caller's frame pointer.
 *					The next word is the return address,
 *   PMUCTR_RETURN_WORD_32		or in a narrow frame the one with this index
 *   pmuctr_return_address(word)	without any signature
 *   pmuctr_user_memory_is_mapped(regs)	in kernel mode: is it the task's own?
 *   pmuctr_system_call(regs)		the number of the call that is ending; for
 *					a 32-bit one, of its like in mappings.c
 *
 * These are optional, and where they exist are macros too:
 *
 *   pmuctr_leave_leaf(regs, &frame)	if the first frame lacks its return address,
 *					passes over it and returns that; else 0
 *   pmuctr_walk_kernel(regs, to, end)	in place of the kernel's unwinder
 */
#ifndef PMUCTR_SCENE_H
#define PMUCTR_SCENE_H

#include "ring.h"

struct pmuctr_scene {
	struct pt_regs
		*kernel; /* NULL in user mode, or if it is not to be seen */
	struct pt_regs *user; /* NULL if the task has none to be seen */
	bool readable; /* the user's memory is */
};

/* For the @regs of an interrupt in kernel mode. */
void pmuctr_scene_in_kernel(struct pmuctr_scene *scene, struct pt_regs *regs,
			    const struct pmuctr_setting *setting);

/* Writes the chain, registers and stack that are wanted; returns their end. */
u64 *pmuctr_scene_write(const struct pmuctr_scene *scene,
			struct pmuctr_writer *writer, u64 *to);

#endif
