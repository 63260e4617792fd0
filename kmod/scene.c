// SPDX-License-Identifier: GPL-2.0
/* The call chain, the registers and the stack of an interrupted task. */
#include <linux/ptrace.h>
#include <linux/sched/task_stack.h>
#include <linux/stacktrace.h>
#include <linux/uaccess.h>

#include "compat/mm.h"
#include "compat/sched.h"
#include "frame.h"
#include "scene.h"

/* An NMI may come before the entry code has saved the user's registers. */
static bool is_past_entry(struct pt_regs *regs)
{
	unsigned long sp = kernel_stack_pointer(regs);

	if (!in_nmi() || hardirq_count() > HARDIRQ_OFFSET ||
	    in_serving_softirq())
		return true;
	return sp >= (unsigned long)current->stack &&
	       sp <= (unsigned long)task_pt_regs(current);
}

/* Until an exec ends, nothing has asked whether the new program may be seen. */
static struct pt_regs *saved_registers(struct pt_regs *regs)
{
	struct pt_regs *saved = task_pt_regs(current);
	unsigned long pc = instruction_pointer(saved);

	if (!current->mm || current->flags & PF_KTHREAD || current->in_execve ||
	    !is_past_entry(regs))
		return NULL;
	/* The threads of io_uring and vhost have never been in user mode. */
	return user_mode(saved) && pc && pc < TASK_SIZE_MAX ? saved : NULL;
}

/*
 * An exec that fails too late to return reaches no probe, and its task dies in
 * the memory of a program that may be privileged. No event of user mode skids so
 * far.
 */
static bool may_read_memory(const struct pmuctr_setting *setting)
{
	return !setting->in_kernel || setting->shows_kernel ||
	       current_is_dumpable();
}

void pmuctr_scene_in_kernel(struct pmuctr_scene *scene, struct pt_regs *regs,
			    const struct pmuctr_setting *setting)
{
	scene->kernel = setting->shows_kernel ? regs : NULL;
	scene->user = saved_registers(regs);
	scene->readable = scene->user && may_read_memory(setting) &&
			  pmuctr_user_memory_is_mapped(scene->user);
}

/* Modules can unwind only from here, so we pass over the interrupt's own frames. */
static noinline u64 *walk_kernel(struct pmuctr_writer *writer,
				 struct pt_regs *regs, u64 *to, const u64 *end)
{
#ifdef pmuctr_walk_kernel
	return pmuctr_walk_kernel(regs, to, end);
#else
	unsigned long pc = instruction_pointer(regs);
	unsigned int count, i = 0;

	count = stack_trace_save(writer->trace, end - to + PMUCTR_OWN_FRAMES,
				 0);
	while (i < count && writer->trace[i] != pc)
		i++;
	*to++ = pc;
	while (++i < count && to < end)
		*to++ = writer->trace[i];
	return to;
#endif
}

/* With page faults off. */
static __always_inline bool read_frame(unsigned long frame, bool narrow,
				       unsigned long *caller,
				       unsigned long *address)
{
	unsigned long words = pmuctr_frame_words(frame, narrow);
	const u32 __user *short_words = (const u32 __user *)words;
	const u64 __user *long_words = (const u64 __user *)words;

	if (!IS_ALIGNED(words, narrow ? sizeof(u32) : sizeof(u64)) ||
	    !user_access_begin(long_words, 2 * sizeof(u64)))
		return false;
	if (narrow) {
		unsafe_get_user(*caller, short_words, fault);
		unsafe_get_user(*address, short_words + PMUCTR_RETURN_WORD_32,
				fault);
	} else {
		unsafe_get_user(*caller, long_words, fault);
		unsafe_get_user(*address, long_words + 1, fault);
	}
	user_access_end();
	return true;
fault:
	user_access_end();
	return false;
}

static __always_inline u64 *walk_frames(unsigned long frame, bool narrow,
					u64 *to, const u64 *end)
{
	unsigned long caller, address;

	/* No frame lies in the first page, and a fault is slow to tell that. */
	while (to < end && frame >= PAGE_SIZE &&
	       read_frame(frame, narrow, &caller, &address)) {
		address = pmuctr_return_address(address);
		/* The program must not forge the kernel's part of a chain. */
		if ((long)address <= 0)
			break;
		*to++ = address;
		if (caller == frame)
			break;
		frame = caller;
	}
	return to;
}

static u64 *walk_user(const struct pmuctr_scene *scene, u64 *to, const u64 *end)
{
	unsigned long frame = pmuctr_frame_pointer(scene->user);

	*to++ = instruction_pointer(scene->user);
	if (!scene->readable)
		return to;
#ifdef pmuctr_leave_leaf
	if (to < end) {
		long address = pmuctr_leave_leaf(scene->user, &frame);

		if (address > 0)
			*to++ = address;
	}
#endif
	if (unlikely(pmuctr_is_32_bit(scene->user)))
		return walk_frames((u32)frame, true, to, end);
	return walk_frames(frame, false, to, end);
}

/* The marks that say whose addresses follow do not count toward the depth. */
static u64 *write_chain(const struct pmuctr_scene *scene,
			struct pmuctr_writer *writer, u64 *count)
{
	u64 *to = count + 1, *end = to + writer->recorder->options.chain_depth;

	if (scene->kernel) {
		*to++ = PERF_CONTEXT_KERNEL;
		to = walk_kernel(writer, scene->kernel, to, ++end);
	}
	if (scene->user && to < end) {
		*to++ = PERF_CONTEXT_USER;
		to = walk_user(scene, to, ++end);
	}
	*count = to - (count + 1);
	return to;
}

static noinline u64 *write_registers(struct pt_regs *regs, u64 wanted, u64 *to)
{
	if (!regs) {
		*to++ = PERF_SAMPLE_REGS_ABI_NONE;
		return to;
	}
	*to++ = pmuctr_is_32_bit(regs) ? PERF_SAMPLE_REGS_ABI_32 :
					 PERF_SAMPLE_REGS_ABI_64;
	for (; wanted; wanted &= wanted - 1)
		*to++ = pmuctr_user_register(regs, __ffs64(wanted));
	return to;
}

/*
 * Page by page, as a copy that faults may stop short of the fault. The raw one,
 * since a hardened kernel's check of the others takes a lock.
 */
static size_t copy_stack(void *to, unsigned long from, size_t size)
{
	size_t done = 0;

	while (done < size) {
		const void __user *next = (const void __user *)(from + done);
		size_t part = min_t(size_t, size - done,
				    PAGE_SIZE - offset_in_page(from + done));

		if (!access_ok(next, part) ||
		    raw_copy_from_user(to + done, next, part))
			break;
		done += part;
	}
	return round_down(done, sizeof(u64));
}

static noinline u64 *write_stack(const struct pmuctr_scene *scene, size_t size,
				 u64 *to)
{
	size = scene->readable ?
		       copy_stack(to + 1, user_stack_pointer(scene->user),
				  size) :
		       0;
	*to++ = size;
	if (!size)
		return to;
	to += size / sizeof(u64);
	*to++ = size;
	return to;
}

u64 *pmuctr_scene_write(const struct pmuctr_scene *scene,
			struct pmuctr_writer *writer, u64 *to)
{
	const struct pmuctr_recording *options = &writer->recorder->options;

	pagefault_disable();
	if (options->chain_depth)
		to = write_chain(scene, writer, to);
	if (options->registers)
		to = write_registers(scene->user, options->registers, to);
	if (options->stack_size)
		to = write_stack(scene, options->stack_size, to);
	pagefault_enable();
	return to;
}
