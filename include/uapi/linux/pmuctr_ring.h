/* SPDX-License-Identifier: ((GPL-2.0 WITH Linux-syscall-note) OR BSD-3-Clause) */
/*
 * /dev/pmuctr: recording samples. <linux/pmuctr.h> has the rest.
 *
 * Recordings
 * ----------
 * PMUCTR_IOC_RECORDING gives a descriptor its one recording: a ring for each
 * CPU, which lasts as long as the descriptor and its mappings. A context of
 * that descriptor, with any target, records once it is configured with
 * PMUCTR_CONFIG_RECORD. Each overflow of an event with a period then puts a
 * sample into the ring of the CPU where it happened.
 *
 * Reading a ring
 * --------------
 * Map (page size + 2 * size) bytes, shared and writable, at the offset
 * (PMUCTR_RING_PAGE + CPU number) * page size. ENODEV: the CPU was not present
 * when the recording was made; a context that runs there all the same gets
 * PMUCTR_STATUS_MISSED. The first page is a &struct pmuctr_ring. The data
 * follow twice over, so that what wraps round is in one piece:
 *
 *	head = load_acquire(&ring->head);
 *	consume(data + ring->tail % size, head - ring->tail);
 *	store_release(&ring->tail, head);
 *
 * poll() gives POLLIN while any ring holds the watermark or more, and is woken
 * by the next record. Nothing is overwritten: a record that finds no room is lost,
 * and counted. Samples leave an eighth of a ring to the other records. The module
 * reads nothing but the tail, and takes one that cannot be true for a full ring.
 * When PMUCTR_IOC_STOP returns, all of its context's records are there.
 *
 * Records
 * -------
 * They are laid out as <linux/perf_event.h> says, for an attribute that has
 * sample_id_all, mmap2, comm_exec, task, the clock CLOCK_MONOTONIC and
 * &pmuctr_recording.sample_type. Task ids are those of the pid namespace in
 * which the recording was made, and 0 for a task outside it.
 *
 * SAMPLE	The identifier is the event's index in its configuration, plus 1.
 *		The period is what the sample stands for: a stretch of the task's
 *		events, within which it was taken. How far within differs from
 *		child to child, so that short tasks get their share. The stack's
 *		size is cut to what could be read.
 * MMAP2	Memory has become executable, or such memory has moved: by exec
 *		(the program, its interpreter and the vdso), mmap, mprotect, mremap
 *		or shmat. It may come after later records, but has its true time.
 * COMM		A task has a new name. An exec's comes before its mappings.
 * FORK, EXIT	A task has begun or ended.
 * LOST		So many records, of any type, found no room just before this one.
 * THROTTLE, UNTHROTTLE
 *		From here on this CPU spaces the event's samples out, or no longer
 *		does. Their periods grow to match, so that shares stay right.
 *
 * The identifier of all but samples and those last two is 0. MMAP2, COMM, FORK
 * and EXIT tell of the tasks that are being recorded; once a CPU has been, of
 * all tasks. What was there before, and the kernel's own mappings, are in /proc.
 *
 * Addresses
 * ---------
 * A sample in kernel mode has its address there, and the kernel's part of the
 * chain, only if its event has PMUCTR_EVENT_KERNEL and its configuration was
 * granted PMUCTR_CONFIG_KERNEL_ADDRESSES. Any other is a sample of user mode, at
 * the place where the task entered the kernel; or if there is no such place, of
 * kernel mode at address 0.
 *
 * Nothing is recorded of a task's user mode during its exec, and nothing at all
 * once it has left its context by a privileged one. An event of kernel mode without
 * kernel addresses reads no memory there of a task that is not dumpable.
 */
#ifndef _UAPI_LINUX_PMUCTR_RING_H
#define _UAPI_LINUX_PMUCTR_RING_H

#include <linux/pmuctr.h>

#define PMUCTR_RING_PAGE (1U << 19)
#define PMUCTR_MIN_RING_SIZE (1U << 16)
#define PMUCTR_MAX_RING_SIZE (1U << 30)
#define PMUCTR_MAX_CHAIN 1024
#define PMUCTR_MAX_FREQUENCY 1000000

/**
 * struct pmuctr_recording - make the descriptor's rings
 * @size: of each ring's data, in bytes: a power of two within the limits above,
 *	and at least twice the largest sample
 * @watermark: in bytes, from 1 to half of @size
 * @frequency: 0 for fixed periods. Else the period of a hardware event is only
 *	its first, and each task adjusts it toward so many samples in a second
 *	of its run time. A clock keeps its period.
 * @chain_depth: 0, or the most addresses in a sample's call chain, its own
 *	included. User mode's are found by frame pointers, so the caller of a
 *	function that has made no frame is missing.
 * @stack_size: 0, or the most bytes to copy from the top of the user's stack; a
 *	multiple of 8. As a result, cut so that a sample stays below 64 KiB.
 * @reserved: 0
 * @registers: the user-mode registers to copy, one bit each as in
 *	<asm/perf_regs.h>. As a result, without those that the module lacks.
 * @sample_type: result. PERF_SAMPLE_IDENTIFIER, _IP, _TID, _TIME, _CPU and
 *	_PERIOD; and _CALLCHAIN, _REGS_USER and _STACK_USER as asked.
 *
 * EEXIST: the descriptor has a recording. EDQUOT: the user's rings would be more
 * than the module's parameter max_ring_kib for each CPU.
 */
struct pmuctr_recording {
	__u32 size;
	__u32 watermark;
	__u32 frequency;
	__u32 chain_depth;
	__u32 stack_size;
	__u32 reserved;
	__aligned_u64 registers;
	__aligned_u64 sample_type;
};

/**
 * struct pmuctr_ring - the first page of a ring; all count from its creation
 * @head: the bytes that the module has written
 * @lost: the records that found no room, whether or not a LOST has told of them
 * @throttled: the periods that passed with no sample of their own. With a
 *	frequency it is a lower bound, as only some samples are timed.
 * @waited: nanoseconds in which tasks ran here while an event of theirs gave way
 * @reserved: keeps the next in a cache line of its own
 * @tail: the bytes that the reader has consumed; it alone writes this
 */
struct pmuctr_ring {
	__aligned_u64 head;
	__aligned_u64 lost;
	__aligned_u64 throttled;
	__aligned_u64 waited;
	__aligned_u64 reserved[12];
	__aligned_u64 tail;
};

#define PMUCTR_IOC_RECORDING \
	_IOWR(PMUCTR_IOC_MAGIC, 0x19, struct pmuctr_recording)

#endif /* _UAPI_LINUX_PMUCTR_RING_H */
