/* SPDX-License-Identifier: ((GPL-2.0 WITH Linux-syscall-note) OR BSD-3-Clause) */
/*
 * /dev/pmuctr: the whole contract between the module and user space.
 *
 * Contexts
 * --------
 * A context is a set of 64-bit virtual counters that follows one target: the
 * calling thread, another task, a task and its descendants, or a CPU. One
 * descriptor holds any number of contexts. It serves only the address space
 * that opened it; after fork or exec, open another (EPERM). Context numbers
 * are unique on the machine, so a number is never valid on the wrong
 * descriptor (ENOENT). Contexts last until PMUCTR_IOC_CLOSE, or until the
 * descriptor and its mappings are gone.
 *
 *   OPEN -> stopped -CONFIGURE-> counting -STOP, or parked-> stopped
 *
 * Counters and kinds
 * ------------------
 * User space chooses the hardware counter of each event, and must know which
 * events need certain counters, a pair or another register. General counters
 * are numbered from 0, dedicated ones from PMUCTR_FIXED: Intel's fixed counter
 * n is PMUCTR_FIXED + n, and Arm's cycle counter is PMUCTR_FIXED. A counter
 * serves one context per task. A context on a CPU also keeps its counters from
 * the contexts of all tasks, as any task may come to run there.
 *
 * CPUs with the same PMU form a kind; most machines have one. Each event names
 * the kinds that it is meant for and rests on the others. Time is reported per
 * kind, so a reader can tell whether a count is partial.
 *
 * Reading without a system call
 * -----------------------------
 * A PMUCTR_TARGET_SELF context has a read-only struct pmuctr_page: map one
 * page at offset (context number * page size). The counted thread, and no
 * other, reads event i like this:
 *
 *	outer = hint->reading;
 *	hint->reading = 1;
 *	do {
 *		sequence = page->sequence;
 *		if (sequence & 1)
 *			break;		   // use PMUCTR_IOC_READ instead
 *		fence();		   // isb or lfence
 *		value = page->offset[i] + (__s32)read_counter(counter of i);
 *	} while (page->sequence != sequence);
 *	hint->reading = outer;
 *
 * read_counter() is rdpmc or mrs. Only its low 32 bits matter, whatever the
 * width of the hardware: the module starts each counter below zero and folds
 * it into the offset when it crosses zero. The page changes only while the
 * thread is not executing, so the compiler must keep this order but no memory
 * barrier is needed.
 *
 * The sequence advances at every context switch. It is even only while the
 * context counts, was configured with PMUCTR_CONFIG_USER_READ, and none of the
 * following holds:
 *  - the administrator had turned rdpmc off when the module took the PMU
 *    (turning it off under a reader makes the read fault, as with perf_event);
 *  - PMUCTR_INFO_FOREIGN is set: those counts would be readable too;
 *  - its counts have PMUCTR_STATUS_GUEST;
 *  - one of its counters is missing on some kind;
 *  - the thread has run on a kind where one of its events rests;
 *  - since it was configured, someone has counted a CPU, or the kernel mode of
 *    a task other than their own thread: those counts would be readable too;
 *  - the thread has shared its thread-local storage with a child, by vfork
 *    (until the thread's next ioctl on the context) or by CLONE_VM without
 *    CLONE_SETTLS (for good).
 *
 * Parking
 * -------
 * With PMUCTR_CONFIG_USER_READ a thread can leave its counters running between
 * measurements and take differences. The module parks (stops) such a context
 * when its hint says that it is unwanted, and either it has been so for a
 * quarter of a second or its counters are needed. So make the epoch odd first,
 * then look at the sequence, and configure again if that is odd.
 *
 * Overflow
 * --------
 * Each time an event with a period has counted that many, the module advances
 * page->overflow[i].count and sends the configured signal to the thread.
 * Signals carry no data and may merge; the page has the full account. When
 * interrupts come too fast the module spaces them out and adds the periods
 * that it passed over to page->overflow[i].lost. Counts stay exact. No signal
 * is sent after STOP or CLOSE returns. If the descriptor is close-on-exec, an
 * exec discards the pending signal of a context that is still open.
 *
 * Errors and growth
 * -----------------
 * An ioctl that fails changes nothing, with one exception: EFAULT for the
 * address of a result is found only after the work is done. Unknown flags and
 * nonzero reserved fields give EINVAL, unknown requests ENOTTY. The argument
 * of a request may grow at its end: its size is part of the request number,
 * and bytes that the module does not know must be zero (E2BIG). All layouts
 * are the same for 32-bit callers.
 */
#ifndef _UAPI_LINUX_PMUCTR_H
#define _UAPI_LINUX_PMUCTR_H

#include <linux/ioctl.h>
#include <linux/types.h>

#define PMUCTR_DEVICE "/dev/pmuctr"

/* Rises when something is added. Nothing is ever changed or taken away. */
#define PMUCTR_ABI_VERSION 2

#define PMUCTR_MAX_EVENTS 32
#define PMUCTR_MAX_KINDS 8
#define PMUCTR_FIXED 32
#define PMUCTR_MAX_COUNTERS 64

enum pmuctr_vendor {
	PMUCTR_VENDOR_INTEL = 1,
	PMUCTR_VENDOR_AMD = 2,
	PMUCTR_VENDOR_ARM = 3,
};

/**
 * struct pmuctr_kind - the PMU of one kind of CPU
 * @id: Arm: MIDR_EL1. Intel: CPUID.1AH:EAX on a hybrid part. Otherwise 0.
 * @version: Intel: the architectural version. AMD: 2 with PerfMonV2, 1 with
 *	the six core counters, else 0. Arm: ID_AA64DFR0_EL1.PMUVer.
 * @counters: the usable counters, one bit each
 * @events: the architectural events that are implemented. Arm: bit n of word 0
 *	is event n, of word 1 event 0x4000 + n. Intel: word 0 is CPUID.0AH:EBX
 *	inverted. AMD: none.
 * @code_mask: the bits that &pmuctr_event.code may hold on a general counter
 */
struct pmuctr_kind {
	__u32 id;
	__u32 version;
	__aligned_u64 counters;
	__aligned_u64 events[2];
	__aligned_u64 code_mask;
};

#define PMUCTR_INFO_KERNEL (1U << 0) /* the caller may count kernel mode */
#define PMUCTR_INFO_CPU (1U << 1) /* the caller may count a CPU */
#define PMUCTR_INFO_PAIRS (1U << 2) /* PMUCTR_EVENT_PAIR is available */
#define PMUCTR_INFO_LEASED (1U << 3) /* the module holds the PMU just now */
/* It does so beside counters that firmware, or a writer of MSRs, has running. */
#define PMUCTR_INFO_FOREIGN (1U << 4)

/**
 * struct pmuctr_info - what this machine offers; all fields are results
 * @abi_version: the module's PMUCTR_ABI_VERSION
 * @flags: PMUCTR_INFO_*
 * @vendor: an &enum pmuctr_vendor
 * @kind_count: how many of @kinds are filled. It grows if a CPU of a new kind
 *	comes online; kinds are never renumbered.
 * @tick_hz: the rate of rdtsc or CNTVCT_EL0; 0 if it is not constant
 * @kinds: the kinds of CPU
 */
struct pmuctr_info {
	__u32 abi_version;
	__u32 flags;
	__u32 vendor;
	__u32 kind_count;
	__aligned_u64 tick_hz;
	struct pmuctr_kind kinds[PMUCTR_MAX_KINDS];
};

/**
 * struct pmuctr_cpu_kind - which kind a CPU is
 * @cpu: its number
 * @kind: result, an index into &pmuctr_info.kinds
 *
 * ENODEV: the CPU has not been online since the module was loaded.
 */
struct pmuctr_cpu_kind {
	__u32 cpu;
	__u32 kind;
};

enum pmuctr_target {
	PMUCTR_TARGET_SELF = 0, /* the calling thread, until it execs */
	PMUCTR_TARGET_TASK = 1, /* any one thread, the caller included */
	PMUCTR_TARGET_CPU = 2, /* all that runs on a CPU; needs CAP_PERFMON */
};

/* Also count the threads and processes that the task creates from now on. */
#define PMUCTR_OPEN_INHERIT (1U << 0)
/* Keep ended tasks apart, for &pmuctr_read.task. They count toward EUSERS. */
#define PMUCTR_OPEN_KEEP_TASKS (1U << 1)

/**
 * struct pmuctr_hint - what a thread tells the module, in its own memory
 * @reading: nonzero while the thread may be inside the read loop. The module
 *	takes the right to execute read_counter() away only while this is zero,
 *	or when the context is closed.
 * @epoch: odd while the counts are wanted; advance it at each change
 *
 * The module pins the page and only reads it; a huge page counts toward EUSERS
 * with all its pages. A false hint cannot make another's count wrong. It can
 * keep counters, as counting would, and cause the EAGAIN of a configuration.
 */
struct pmuctr_hint {
	__u32 reading;
	__u32 epoch;
};

/**
 * struct pmuctr_open - create a stopped context
 * @target: an &enum pmuctr_target
 * @flags: PMUCTR_OPEN_*, for PMUCTR_TARGET_TASK only
 * @id: the thread id or the CPU number; 0 for PMUCTR_TARGET_SELF
 * @proof: for a task of another process, a descriptor of /proc/@id/auxv that
 *	the caller opened under its present credentials. Opening that file ran
 *	the kernel's whole ptrace check, security modules included. Else -1.
 * @hint: for PMUCTR_TARGET_SELF, the 8-byte aligned address of a writable
 *	&struct pmuctr_hint, or 0 to do without PMUCTR_CONFIG_USER_READ
 * @context: result, the number of the context
 * @reserved: 0
 *
 * A task leaves the context when it exits, or executes a program that raises
 * its privileges or that it may not read. Its counts so far are kept.
 *
 * ESRCH: no such task. ENODEV: no such CPU online. EACCES: not allowed.
 * EUSERS: the user's limit of counted tasks. EMLINK: the target's limit of
 * contexts.
 */
struct pmuctr_open {
	__u32 target;
	__u32 flags;
	__s32 id;
	__s32 proof;
	__aligned_u64 hint;
	__u32 context;
	__u32 reserved;
};

#define PMUCTR_EVENT_USER (1U << 0)
/* Needs CAP_PERFMON, unless the module's allow_kernel parameter is set. */
#define PMUCTR_EVENT_KERNEL (1U << 1)
/* AMD: an even counter, with the next one merged in for large increments. */
#define PMUCTR_EVENT_PAIR (1U << 2)

/**
 * struct pmuctr_event - one thing to count
 * @code: x86: the event, unit mask, edge, invert and counter mask fields of
 *	the event select register, in place. Arm: the event number. On a
 *	dedicated counter: 0.
 * @period: events between overflows, below 2^62; 0 for none.
 *	PMUCTR_TARGET_SELF only.
 * @counter: the hardware counter. Events may share one if their kinds do not
 *	overlap.
 * @kinds: the kinds on which it counts, one bit each; each needs @counter
 * @flags: PMUCTR_EVENT_*, with at least one of the two modes
 * @reserved: 0
 */
struct pmuctr_event {
	__aligned_u64 code;
	__aligned_u64 period;
	__u8 counter;
	__u8 kinds;
	__u16 flags;
	__u32 reserved;
};

/* Allow reads from the page, and parking. The context needs a hint. */
#define PMUCTR_CONFIG_USER_READ (1U << 0)
/* Take the counters now but start at the task's next exec. */
#define PMUCTR_CONFIG_ON_EXEC (1U << 1)

/**
 * struct pmuctr_config - count these events from zero, in place of any others
 * @context: the context
 * @flags: PMUCTR_CONFIG_*
 * @event_count: at most PMUCTR_MAX_EVENTS; with 0, only time and the software
 *	counts advance
 * @signal: the overflow signal if an event has a period, else 0
 * @events: the address of an array of &struct pmuctr_event
 * @spare: more counters to hold unused, so that a later configuration within
 *	them cannot meet ENOSPC
 * @previous: 0, or the address of a &struct pmuctr_counts that receives the
 *	last counts of the configuration that is replaced. No event falls
 *	between the two.
 * @taken: result with ENOSPC, the counters that others hold
 *
 * Any thread of the process may configure any of its contexts.
 *
 * EINVAL: a bit outside &pmuctr_kind.code_mask, an absent counter, or a counter
 * used twice. EOPNOTSUPP: the event would disturb or see another's, or is
 * AMD's FLOP event without a pair. EACCES: kernel mode or a CPU without the
 * privilege, which is checked on each call. ENOSPC: another context holds a
 * counter, or firmware or a program that writes MSRs has it running.
 * EADDRINUSE: those have every general counter running. EBUSY: perf_event holds
 * the PMU. ENOLCK: the NMI watchdog does, and may not or could not be paused.
 * EREMOTE: a KVM guest with a mediated PMU does.
 * EIO: the counters ignore writes, as under some hypervisors. EAGAIN: the
 * counts must be hidden from a thread that is stalled inside its read loop.
 * ESRCH: every task has left the context.
 */
struct pmuctr_config {
	__u32 context;
	__u32 flags;
	__u32 event_count;
	__u32 signal;
	__aligned_u64 events;
	__aligned_u64 spare;
	__aligned_u64 previous;
	__aligned_u64 taken;
};

enum pmuctr_software {
	PMUCTR_MINOR_FAULTS = 0,
	PMUCTR_MAJOR_FAULTS = 1,
	PMUCTR_SWITCHES = 2,
	PMUCTR_MIGRATIONS = 3,
	PMUCTR_SOFTWARE_COUNTS = 4,
};

#define PMUCTR_STATUS_COUNTING (1U << 0) /* configured, not stopped or parked */
#define PMUCTR_STATUS_ENDED (1U << 1) /* every task has left */
#define PMUCTR_STATUS_REVOKED (1U << 2) /* by a privileged exec, perf or KVM */
#define PMUCTR_STATUS_MISSED (1U << 3) /* a child could not be counted */
#define PMUCTR_STATUS_GUEST (1U << 4) /* a KVM guest was counted too */

/**
 * struct pmuctr_counts - what was counted since the last configuration
 * @status: PMUCTR_STATUS_*. REVOKED and MISSED mean that counts are short,
 *	and GUEST that they include a guest's events. That is for want of a filter,
 *	as on Intel; AMD and Arm leave those out of a task's counts.
 * @tid: for a single task, its id in the reader's namespace; else 0
 * @name: for a single task, its name, ended by a zero byte
 * @time: nanoseconds that the tasks ran, on each kind; for a CPU, all its
 *	time but deep idle and suspend
 * @software: indexed by &enum pmuctr_software; 0 for a CPU
 * @value: the count of each event
 */
struct pmuctr_counts {
	__u32 status;
	__s32 tid;
	char name[16];
	__aligned_u64 time[PMUCTR_MAX_KINDS];
	__aligned_u64 software[PMUCTR_SOFTWARE_COUNTS];
	__aligned_u64 value[PMUCTR_MAX_EVENTS];
};

/**
 * struct pmuctr_read - fetch counts, from any thread of the process
 * @context: the context
 * @task: 0 for the sum. With PMUCTR_OPEN_KEEP_TASKS, n for the nth task in the
 *	order of their creation; ESRCH past the last.
 * @counts: the address of a &struct pmuctr_counts
 *
 * While the context counts, this interrupts each of its tasks or finds it
 * switched out, and so is a memory barrier on them, as membarrier(2) is.
 *
 * PMUCTR_IOC_STOP takes the same argument, with @task 0 and @counts optional.
 * It gives the counters back; the counts stay readable.
 */
struct pmuctr_read {
	__u32 context;
	__u32 task;
	__aligned_u64 counts;
};

/**
 * struct pmuctr_close - destroy a context
 * @context: the context. A mapping of its page stays valid, with an odd
 *	sequence.
 * @reserved: 0
 */
struct pmuctr_close {
	__u32 context;
	__u32 reserved;
};

/**
 * struct pmuctr_overflow - the overflows of one event since it was configured
 * @count: how many were signalled
 * @lost: how many periods passed without one, through throttling or skid
 * @pc: the user-mode address at the latest; never a kernel address
 */
struct pmuctr_overflow {
	__aligned_u64 count;
	__aligned_u64 lost;
	__aligned_u64 pc;
};

/**
 * struct pmuctr_page - the counter page
 * @sequence: see "Reading without a system call"
 * @closed: becomes 1 when the process closes a descriptor of this open file.
 *	While it is 0, the descriptor's number still means this device.
 * @offset: per event, what to add to the hardware counter
 * @overflow: per event, its overflows
 */
struct pmuctr_page {
	__u32 sequence;
	__u32 closed;
	__aligned_u64 offset[PMUCTR_MAX_EVENTS];
	struct pmuctr_overflow overflow[PMUCTR_MAX_EVENTS];
};

enum pmuctr_register_role {
	PMUCTR_REGISTER_GLOBAL = 0, /* concerns all counters, or several */
	PMUCTR_REGISTER_SELECT = 1, /* says what one counter counts */
	PMUCTR_REGISTER_COUNT = 2, /* is one counter */
};

/**
 * struct pmuctr_register - one hardware register
 * @name: the vendor's name for it, ended by a zero byte
 * @value: what it holds
 * @address: its MSR number; 0 on Arm
 * @role: an &enum pmuctr_register_role
 * @counter: the counter that it belongs to, unless it is global
 * @reserved: 0
 * @owner: the process whose context uses that counter, or 0
 * @target: the thread that it is counting, or 0
 */
struct pmuctr_register {
	char name[32];
	__aligned_u64 value;
	__u32 address;
	__u8 role;
	__u8 counter;
	__u16 reserved;
	__s32 owner;
	__s32 target;
};

#define PMUCTR_MAX_REGISTERS (2 * PMUCTR_MAX_COUNTERS + 8)

/**
 * struct pmuctr_registers - the live PMU registers of a CPU, whoever holds it
 * @cpu: the CPU
 * @count: the room in @registers; as a result, how many the CPU has
 * @registers: the address of an array of &struct pmuctr_register
 *
 * EACCES: needs CAP_SYS_ADMIN. ENODEV: no such CPU online.
 */
struct pmuctr_registers {
	__u32 cpu;
	__u32 count;
	__aligned_u64 registers;
};

#define PMUCTR_IOC_MAGIC 0xD9

#define PMUCTR_IOC_INFO _IOR(PMUCTR_IOC_MAGIC, 0, struct pmuctr_info)
#define PMUCTR_IOC_CPU_KIND _IOWR(PMUCTR_IOC_MAGIC, 1, struct pmuctr_cpu_kind)
#define PMUCTR_IOC_OPEN _IOWR(PMUCTR_IOC_MAGIC, 2, struct pmuctr_open)
#define PMUCTR_IOC_CONFIGURE _IOWR(PMUCTR_IOC_MAGIC, 3, struct pmuctr_config)
#define PMUCTR_IOC_READ _IOW(PMUCTR_IOC_MAGIC, 4, struct pmuctr_read)
#define PMUCTR_IOC_STOP _IOW(PMUCTR_IOC_MAGIC, 5, struct pmuctr_read)
#define PMUCTR_IOC_CLOSE _IOW(PMUCTR_IOC_MAGIC, 6, struct pmuctr_close)
#define PMUCTR_IOC_REGISTERS _IOWR(PMUCTR_IOC_MAGIC, 7, struct pmuctr_registers)

#endif /* _UAPI_LINUX_PMUCTR_H */
