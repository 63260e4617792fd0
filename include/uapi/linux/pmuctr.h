/* SPDX-License-Identifier: ((GPL-2.0 WITH Linux-syscall-note) OR BSD-3-Clause) */
/*
 * /dev/pmuctr: the contract between the module and user space. The recording of
 * samples is in <linux/pmuctr_ring.h>, and the kernel's own regions are in
 * <linux/pmuctr_survey.h>.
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
 * n is PMUCTR_FIXED + n, and Arm's cycle counter is PMUCTR_FIXED. On RISC-V
 * counter n is hpmcounter(n + 3), cycle is PMUCTR_FIXED and instret is
 * PMUCTR_FIXED + 2. A counter serves one context per task. A context on a CPU
 * also keeps its counters from the contexts of all tasks, as any task may come
 * to run there.
 *
 * CPUs with the same PMU form a kind; most machines have one. Each event names
 * the kinds that it is meant for and rests on the others. Time is reported per
 * kind, so a reader can tell whether a count is partial.
 *
 * Second registers
 * ----------------
 * Some of Intel's events take a value in a second register, which their code
 * chooses. Such a register is held like a counter, and has the number
 * PMUCTR_SECOND + n in sets of counters. Events of one group share it if their
 * values are equal. Each model takes only certain bits (EINVAL). An event that
 * needs the register and is given no value counts by whatever that holds.
 *
 * Reading without a system call
 * -----------------------------
 * A PMUCTR_TARGET_SELF context has a read-only struct pmuctr_page: map one
 * page at offset (context number * page size). The counted thread, and no
 * other, reads event i like this:
 *
 *	outer = hint->reading;
 *	hint->reading = 1;
 *	sequence = page->sequence;
 *	if (!(sequence & 1)) {
 *		fence();		   // isb or lfence
 *		value = page->origin[i].offset +
 *			(read_counter(counter of i) ^ page->origin[i].flip);
 *		time = page->time_offset + (ticks() * page->tick_scale >> 32);
 *	}
 *	valid = !(sequence & 1) && page->sequence == sequence;
 *	hint->reading = outer;
 *
 * If the read is not valid, try once more and then use PMUCTR_IOC_READ: under a
 * debugger's single steps no attempt ever is. On Arm, read_counter() is mrs and
 * ticks() is CNTVCT_EL0; on RISC-V, csrr and rdtime, with no fence. On x86 they
 * are the low 48 bits of rdpmc, with their sign extended, and rdtsc; the flip is
 * always 0 there. The product has 128 bits. The page changes only while the
 * thread is not executing, so the compiler must keep this order but no memory
 * barrier is needed.
 *
 * The sequence advances at every context switch. It is even only while the
 * context counts, was configured with PMUCTR_CONFIG_USER_READ, and none of the
 * following holds:
 *  - the administrator has turned user access off. A read that this interrupts
 *    is not valid; only on PREEMPT_RT does it fault;
 *  - PMUCTR_INFO_FOREIGN is set, or AMD's L3 or fabric counters run: those
 *    counts would be readable too;
 *  - an event has a period, on x86 counters of fewer than 48 bits;
 *  - its ledger is longer than the page's;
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
 * Turns
 * -----
 * A configuration may divide its events into groups, which take turns on the
 * counters as a &struct pmuctr_rota says. Each task plays the rota in its own
 * run time, a child from a turn that is drawn by chance. What the turns count
 * goes into the context's ledger, an array of __u64. That has, for one group
 * after the other, its time in nanoseconds and then the count of each of its
 * events. A second array of the same shape follows: for each event, how much of
 * its group's time it waited (see PMUCTR_CONFIG_GIVE_WAY). Where a turn ends
 * while its task runs, the setting up of the next is in no group's time.
 *
 * On the page, the ledger has the turns that are over, and only its first
 * array. The origins are those of the present group, and count from the
 * beginning of its turn.
 *
 * Overflow
 * --------
 * Each time an event with a period has counted that many, the module advances
 * page->overflow[i].count and sends the configured signal to the thread.
 * Signals carry no data and may merge; the page has the full account. When
 * interrupts come too fast the module spaces them out and adds the periods
 * that it passed over to page->overflow[i].lost. Counts stay exact. No signal
 * is sent after STOP or CLOSE returns, nor with PMUCTR_CONFIG_USER_READ once the
 * hint's epoch has left the value that it had at the configuration. If the descriptor is close-on-exec, an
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

/*
 * Rises at each change. One that would mislead an older program also changes the
 * numbers of the requests, so that the program's first fails with ENOTTY.
 */
#define PMUCTR_ABI_VERSION 4

#define PMUCTR_MAX_EVENTS 32 /* on the counters at once */
#define PMUCTR_MAX_GROUPS 192
#define PMUCTR_MAX_GROUPED_EVENTS 2048
#define PMUCTR_MAX_TURNS 1024
#define PMUCTR_MAX_KINDS 8
#define PMUCTR_FIXED 32
#define PMUCTR_SECOND 56
#define PMUCTR_MAX_COUNTERS 64

/* Intel's second registers. There are two of each, but for the front end. */
enum pmuctr_second {
	PMUCTR_SECOND_OFFCORE = 0,
	PMUCTR_SECOND_FRONTEND = 2,
	PMUCTR_SECOND_SNOOP = 3,
};

enum pmuctr_vendor {
	PMUCTR_VENDOR_INTEL = 1,
	PMUCTR_VENDOR_AMD = 2,
	PMUCTR_VENDOR_ARM = 3,
	PMUCTR_VENDOR_RISCV = 4,
};

/**
 * struct pmuctr_kind - the PMU of one kind of CPU
 * @id: Arm: MIDR_EL1. Intel: CPUID.1AH:EAX on a hybrid part. RISC-V: the low
 *	16 bits of mvendorid, above those of marchid ^ marchid >> 16. Otherwise 0.
 * @version: Intel: the architectural version. AMD: 2 with PerfMonV2, 1 with
 *	the six core counters, else 0. Arm: ID_AA64DFR0_EL1.PMUVer. RISC-V: 1
 *	with Sscofpmf, else 0.
 * @counters: the usable counters, one bit each
 * @events: the architectural events that are implemented. Arm: bit n of word 0
 *	is event n, of word 1 event 0x4000 + n. Intel: word 0 is CPUID.0AH:EBX
 *	inverted, and word 1 has the second registers. AMD and RISC-V: none.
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
/* The caller may count a CPU or a kernel thread, and see kernel addresses. */
#define PMUCTR_INFO_CPU (1U << 1)
#define PMUCTR_INFO_PAIRS (1U << 2) /* PMUCTR_EVENT_PAIR is available */
#define PMUCTR_INFO_LEASED (1U << 3) /* the module holds the PMU just now */
/* It does so beside counters that firmware, or a writer of MSRs, has running. */
#define PMUCTR_INFO_FOREIGN (1U << 4)
/* The kernel tells faults by mode: PMUCTR_USER_FAULTS and _KERNEL_FAULTS count. */
#define PMUCTR_INFO_FAULT_MODES (1U << 5)
/* The firmware decides which counters count what: see &struct pmuctr_fit. */
#define PMUCTR_INFO_FIT (1U << 6)

/**
 * struct pmuctr_info - what this machine offers; all fields are results
 * @abi_version: the module's PMUCTR_ABI_VERSION
 * @flags: PMUCTR_INFO_*
 * @vendor: an &enum pmuctr_vendor
 * @kind_count: how many of @kinds are filled. It grows if a CPU of a new kind
 *	comes online; kinds are never renumbered.
 * @tick_hz: the rate of rdtsc, CNTVCT_EL0 or rdtime; 0 if it is not constant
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

/**
 * struct pmuctr_fit - on which counters the firmware accepts an event
 * @code: as &pmuctr_event.code on a general counter
 * @kind: an index into &pmuctr_info.kinds
 * @reserved: 0
 * @counters: result, one bit each; 0 if it refuses the event
 *
 * ENOTTY: PMUCTR_INFO_FIT is not set. ENODEV: no CPU of the kind is online.
 * EBUSY: perf_event is counting on each of them.
 */
struct pmuctr_fit {
	__aligned_u64 code;
	__u32 kind;
	__u32 reserved;
	__aligned_u64 counters;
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
 *	A kernel thread needs none, but CAP_PERFMON.
 * @hint: for PMUCTR_TARGET_SELF, the 8-byte aligned address of a writable
 *	&struct pmuctr_hint, or 0 to do without PMUCTR_CONFIG_USER_READ
 * @page: 0, or for PMUCTR_TARGET_SELF the address at which the page of a closed
 *	context of this descriptor is mapped. It becomes the new context's page.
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
	__aligned_u64 page;
	__u32 context;
	__u32 reserved;
};

#define PMUCTR_EVENT_USER (1U << 0)
/* Needs CAP_PERFMON, unless the module's allow_kernel parameter is set. */
#define PMUCTR_EVENT_KERNEL (1U << 1)
/* AMD: an even counter, with the next one merged in for large increments. */
#define PMUCTR_EVENT_PAIR (1U << 2)
/*
 * No counter, but a timer: it overflows after each period of the target's time,
 * in nanoseconds. A period that ends in a mode which it lacks is neither told nor
 * lost. Its code, counter and kinds are 0, and its count is the time at which the
 * last period ended.
 */
#define PMUCTR_EVENT_CLOCK (1U << 3)
/* Intel: the code is in @select, and @code is the value of its second register. */
#define PMUCTR_EVENT_SECOND (1U << 4)

/* RISC-V: the rest of the code is the event_idx of a generic event of the SBI. */
#define PMUCTR_SBI_EVENT (1ULL << 56)

/**
 * struct pmuctr_event - one thing to count
 * @code: x86: the event, unit mask, edge, invert and counter mask fields of
 *	the event select register, in place. Arm: the event number. RISC-V: a raw
 *	event's 48 bits, or see PMUCTR_SBI_EVENT. On a dedicated counter: 0.
 * @period: events between overflows, below 2^62; 0 for none.
 *	For PMUCTR_TARGET_SELF, or with PMUCTR_CONFIG_RECORD.
 * @counter: the hardware counter. Events may share one if their kinds do not
 *	overlap.
 * @kinds: the kinds on which it counts, one bit each; each needs @counter
 * @flags: PMUCTR_EVENT_*, with at least one of the two modes
 * @select: 0 without PMUCTR_EVENT_SECOND
 */
struct pmuctr_event {
	__aligned_u64 code;
	__aligned_u64 period;
	__u8 counter;
	__u8 kinds;
	__u16 flags;
	__u32 select;
};

/**
 * struct pmuctr_turn - one entry of a rota
 * @group: whose turn it is
 * @weight: its length, in 128ths of the mean; not 0
 */
struct pmuctr_turn {
	__u8 group;
	__u8 weight;
};

#define PMUCTR_MEAN_WEIGHT 128
#define PMUCTR_SHORTEST_TURN_NS 20000

/**
 * struct pmuctr_rota - groups of events, and the turns that they take
 * @group_count: from 1 to PMUCTR_MAX_GROUPS. A lone group's turn never ends.
 * @turn_count: from 1 to PMUCTR_MAX_TURNS; after the last comes the first
 * @sizes: the address of a __u8 for each group: how many of the configuration's
 *	events, taken in order, are in it. At most PMUCTR_MAX_EVENTS.
 * @turns: the address of an array of &struct pmuctr_turn
 * @shortest_ns: the least mean length; PMUCTR_SHORTEST_TURN_NS or more
 * @longest_ns: the greatest; @shortest_ns or more
 * @run_divisor: within those, the mean is the task's run time divided by this,
 * @interval_divisor: or its run time since PMUCTR_IOC_PACE divided by this,
 *	whichever is less. Neither is 0.
 * @reserved: 0
 *
 * Each pass through @turns after the first is up to a sixteenth longer or
 * shorter, by chance, so that it keeps step with no program. A turn also lasts
 * longer where the timer's interrupts would otherwise take more than a quarter
 * of the CPU.
 */
struct pmuctr_rota {
	__u32 group_count;
	__u32 turn_count;
	__aligned_u64 sizes;
	__aligned_u64 turns;
	__u32 shortest_ns;
	__u32 longest_ns;
	__u16 run_divisor;
	__u16 interval_divisor;
	__u32 reserved;
};

/* Allow reads from the page, and parking. The context needs a hint. */
#define PMUCTR_CONFIG_USER_READ (1U << 0)
/* Take the counters now but start at the task's next exec. */
#define PMUCTR_CONFIG_ON_EXEC (1U << 1)
/*
 * Keep no counter from anyone. An event waits while another context on the same
 * task or CPU has its counter. Needs a rota or _RECORD, and excludes _USER_READ.
 */
#define PMUCTR_CONFIG_GIVE_WAY (1U << 2)
/* Kernel mode is also allowed if it was in an earlier configuration. */
#define PMUCTR_CONFIG_SAME_RIGHTS (1U << 3)
/* Count faults by mode, and a CPU's migrations. Every task pays a little. */
#define PMUCTR_CONFIG_TRACE (1U << 4)
/* Overflows go to the descriptor's recording. Excludes a signal and a rota. */
#define PMUCTR_CONFIG_RECORD (1U << 5)
/*
 * Events with PMUCTR_EVENT_KERNEL tell where in the kernel they overflowed. It is
 * granted with PMUCTR_INFO_CPU, and otherwise has no effect.
 */
#define PMUCTR_CONFIG_KERNEL_ADDRESSES (1U << 6)

/**
 * struct pmuctr_config - count these events from zero, in place of any others
 * @context: the context
 * @flags: PMUCTR_CONFIG_*
 * @event_count: at most PMUCTR_MAX_EVENTS, or with a rota
 *	PMUCTR_MAX_GROUPED_EVENTS. With 0, only time and the software counts
 *	advance.
 * @signal: the overflow signal if an event has a period and is not recorded,
 *	else 0
 * @events: the address of an array of &struct pmuctr_event
 * @rota: 0, or the address of a &struct pmuctr_rota. The context then holds the
 *	counters of all groups, and no event has a period. Each 4 KiB that the
 *	rota takes count as a task toward EUSERS.
 * @handler: 0, or what the calling thread's handler of @signal must be, with
 *	the signal not blocked (ENOMSG). It saves asking for both.
 * @taken: result with ENOSPC, and always with PMUCTR_CONFIG_GIVE_WAY: the
 *	counters that others hold
 * @refused: result with ENODATA, the index of the event
 * @reserved: 0
 *
 * Any thread of the process may configure any of its contexts.
 *
 * EINVAL: a bit outside &pmuctr_kind.code_mask, an absent counter, or a counter
 * used twice. EOPNOTSUPP: the event would disturb or see another's, or is
 * AMD's FLOP event without a pair. ENODATA: a hypervisor or the firmware keeps
 * the event from counting. EDOM: the counter has no filter, so the event needs
 * both modes. ETIME: it has no interrupt, so the event can have no period.
 * EACCES: kernel mode or a CPU without the privilege. ENOSPC: another
 * context holds a counter, or firmware or a program that writes MSRs has it
 * running. EADDRINUSE: those have every general counter running. EBUSY:
 * perf_event holds the PMU. ENOLCK: the NMI watchdog does, and may not or could
 * not be paused. EREMOTE: a KVM guest with a mediated PMU does.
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
	__aligned_u64 rota;
	__aligned_u64 handler;
	__aligned_u64 taken;
	__u32 refused;
	__u32 reserved;
};

/* Stop the rota's clock: the present group counts on until the next request. */
#define PMUCTR_PACE_HOLD (1U << 0)

/**
 * struct pmuctr_pace - say that an interval begins, or that none is measured
 * @context: a context with a rota (EINVAL) that is counting (ESTALE)
 * @flags: 0 to go on with short turns, or PMUCTR_PACE_HOLD
 */
struct pmuctr_pace {
	__u32 context;
	__u32 flags;
};

/* The last two, and a CPU's migrations, need PMUCTR_CONFIG_TRACE. */
enum pmuctr_software {
	PMUCTR_MINOR_FAULTS = 0,
	PMUCTR_MAJOR_FAULTS = 1,
	PMUCTR_SWITCHES = 2,
	PMUCTR_MIGRATIONS = 3,
	PMUCTR_USER_FAULTS = 4,
	PMUCTR_KERNEL_FAULTS = 5,
	PMUCTR_SOFTWARE_COUNTS = 6,
};

#define PMUCTR_STATUS_COUNTING (1U << 0) /* configured, not stopped or parked */
#define PMUCTR_STATUS_ENDED (1U << 1) /* every task has left */
/* By a privileged exec, perf, KVM, or something that wrote the registers. */
#define PMUCTR_STATUS_REVOKED (1U << 2)
#define PMUCTR_STATUS_MISSED (1U << 3) /* a child could not be counted */
#define PMUCTR_STATUS_GUEST (1U << 4) /* a KVM guest was counted too */
#define PMUCTR_STATUS_WAITED (1U << 5) /* an event gave way for a time */

/**
 * struct pmuctr_counts - what was counted since the last configuration
 * @status: PMUCTR_STATUS_*. REVOKED and MISSED mean that counts are short,
 *	and GUEST that they include a guest's events. That is for want of a filter,
 *	as on Intel; AMD and Arm leave those out of a task's counts.
 * @tid: for a single task, its id in the reader's namespace; else 0
 * @name: for a single task, its name, ended by a zero byte
 * @time: nanoseconds that the tasks ran, on each kind; for a CPU, all its
 *	time but deep idle and suspend
 * @software: indexed by &enum pmuctr_software
 * @value: the count of each event; with several groups, use the ledger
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
 * @ledger: the address of room for the ledger, which is of all tasks
 * @ledger_length: how many of its first elements to fetch; may be 0
 * @reserved: 0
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
	__aligned_u64 ledger;
	__u32 ledger_length;
	__u32 reserved;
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
 * @pc: the user-mode address at the latest; a kernel address only by
 *	PMUCTR_CONFIG_KERNEL_ADDRESSES
 */
struct pmuctr_overflow {
	__aligned_u64 count;
	__aligned_u64 lost;
	__aligned_u64 pc;
};

/**
 * struct pmuctr_origin - what makes a hardware counter an event's count
 * @offset: to be added
 * @flip: the top bit of a counter that wraps, to be flipped first; else 0
 */
struct pmuctr_origin {
	__aligned_u64 offset;
	__aligned_u64 flip;
};

#define PMUCTR_PAGE_LEDGER 344

/**
 * struct pmuctr_page - the counter page; see "Reading without a system call"
 * @sequence: even while the page may be used
 * @closed: becomes 1 when the process closes a descriptor of this open file.
 *	While it is 0, the descriptor's number still means this device.
 * @origin: for each event
 * @time_offset: makes the ticks the sum of &pmuctr_counts.time
 * @tick_scale: nanoseconds for 2^32 ticks
 * @overflow: for each event, its overflows
 * @group: with a rota, whose turn it is
 * @reserved: 0
 * @turn_began: the time at which that turn began
 * @ledger: see "Turns"
 */
struct pmuctr_page {
	__u32 sequence;
	__u32 closed;
	struct pmuctr_origin origin[PMUCTR_MAX_EVENTS];
	__aligned_u64 time_offset;
	__aligned_u64 tick_scale;
	struct pmuctr_overflow overflow[PMUCTR_MAX_EVENTS];
	__u32 group;
	__u32 reserved;
	__aligned_u64 turn_began;
	__aligned_u64 ledger[PMUCTR_PAGE_LEDGER];
};

enum pmuctr_register_role {
	PMUCTR_REGISTER_GLOBAL = 0, /* concerns all counters, or several */
	PMUCTR_REGISTER_SELECT = 1, /* says what one counter counts */
	PMUCTR_REGISTER_COUNT = 2, /* is one counter */
	PMUCTR_REGISTER_SECOND = 3, /* its counter is PMUCTR_SECOND + n */
};

#define PMUCTR_OWNER_KERNEL (-1)

/**
 * struct pmuctr_register - one hardware register
 * @name: the vendor's name for it, ended by a zero byte
 * @value: what it holds
 * @address: its MSR or CSR number; 0 on Arm
 * @role: an &enum pmuctr_register_role
 * @counter: the counter that it belongs to, unless it is global
 * @reserved: 0
 * @owner: the process whose context uses that counter, PMUCTR_OWNER_KERNEL, or 0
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

#define PMUCTR_IOC_INFO _IOR(PMUCTR_IOC_MAGIC, 0x10, struct pmuctr_info)
#define PMUCTR_IOC_CPU_KIND \
	_IOWR(PMUCTR_IOC_MAGIC, 0x11, struct pmuctr_cpu_kind)
#define PMUCTR_IOC_OPEN _IOWR(PMUCTR_IOC_MAGIC, 0x12, struct pmuctr_open)
#define PMUCTR_IOC_CONFIGURE _IOWR(PMUCTR_IOC_MAGIC, 0x13, struct pmuctr_config)
#define PMUCTR_IOC_READ _IOW(PMUCTR_IOC_MAGIC, 0x14, struct pmuctr_read)
#define PMUCTR_IOC_STOP _IOW(PMUCTR_IOC_MAGIC, 0x15, struct pmuctr_read)
#define PMUCTR_IOC_CLOSE _IOW(PMUCTR_IOC_MAGIC, 0x16, struct pmuctr_close)
#define PMUCTR_IOC_REGISTERS \
	_IOWR(PMUCTR_IOC_MAGIC, 0x17, struct pmuctr_registers)
#define PMUCTR_IOC_PACE _IOW(PMUCTR_IOC_MAGIC, 0x18, struct pmuctr_pace)
#define PMUCTR_IOC_FIT _IOWR(PMUCTR_IOC_MAGIC, 0x2e, struct pmuctr_fit)

#endif /* _UAPI_LINUX_PMUCTR_H */
