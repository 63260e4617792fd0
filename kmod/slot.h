/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A slot is one context's share of one task or CPU: its virtual counters.
 *
 * While a slot is loaded, only the CPU that loaded it may touch it, between
 * pmuctr_cpu_enter() and _leave() or in its PMU interrupt. Otherwise its lock
 * rules. pmuctr_slot_change() and _look() of load.h take care of both.
 */
#ifndef PMUCTR_SLOT_H
#define PMUCTR_SLOT_H

#include <linux/hash.h>
#include <linux/llist.h>
#include <linux/math64.h>
#include <linux/rculist.h>
#include <linux/sched.h>
#include <linux/timex.h>

#include "cpu.h"
#include "program.h"
#include "turns.h"

#define PMUCTR_NOWHERE (-1)
#define PMUCTR_TICK_SHIFT 32
#define PMUCTR_TABLE_BITS 14
/* Bounds the work of one context switch. */
#define PMUCTR_SLOTS_PER_TARGET 16

enum pmuctr_slot_state {
	PMUCTR_SLOT_STOPPED,
	PMUCTR_SLOT_WAITING, /* for exec */
	PMUCTR_SLOT_COUNTING,
	PMUCTR_SLOT_ENDED, /* final; its context may be gone */
};

struct pmuctr_tally {
	struct pmuctr_setting setting;
	u64 count; /* up to when the counter held @start */
	s64 start;
	/* An event of a rota has no period. */
	union {
		u64 next_overflow; /* as a count */
		u64 entered; /* the count when the ledger was last updated */
	};
	union {
		u64 waited; /* since then */
		u64 unwanted; /* a signalling clock's periods in a mode that it lacks */
		/* Of one that is recorded; see sample.c. */
		struct {
			u32 sampled_at; /* in its slot's time; 0 if unknown */
			u32 spacing; /* the throttle's, at that sample */
		};
	};
};

struct pmuctr_slot {
	struct hlist_node table_link;
	const void *target; /* the task, or the struct pmuctr_cpu */
	struct task_struct *task;
	struct pmuctr_slot *next_loaded;
	struct pmuctr_page *page; /* written, never read */
	struct pmuctr_tally *events_end;
	struct pmuctr_schedule *schedule; /* NULL unless it has a rota */
	u64 viewer; /* who has user access through it, or 0 */
	raw_spinlock_t lock;
	int loaded_on;
	u32 sequence; /* odd; the page shows one more while it is readable */
	u8 state;
	u8 event_count;
	u8 running_kind; /* one bit while the counters run, else 0 */
	u8 readable_kinds; /* where the page may be used */
	struct pmuctr_manner manner;
	bool vforked;
	bool shares_tls;
	bool in_guest; /* its task is in a KVM guest, or between two entries */
	u8 status; /* PMUCTR_STATUS_GUEST and _WAITED */
	u64 counters; /* those that it has in use */
	u64 blocked; /* those that it gives way on, while it runs */
	u64 started_at; /* by pmuctr_clock() */
	u64 runtime_at_start; /* the scheduler's; 0 if started in mid-slice */
	u64 ran; /* the sum of @time */
	struct pmuctr_progress progress;

	struct pmuctr_context *context;
	struct pid *pid;
	int home; /* the CPU of a slot without a task */
	u32 generation; /* of its configuration */
	u64 time[PMUCTR_MAX_KINDS];
	/* While counting, less the task's totals at the start. */
	u64 software[PMUCTR_SOFTWARE_COUNTS];
	struct list_head family_link;
	struct llist_node ended_link;
	struct rcu_head rcu;

	struct pmuctr_tally events[PMUCTR_MAX_EVENTS];
};

/* Every slot that has not ended, by target. Readers use RCU. */
extern struct hlist_head pmuctr_table[1 << PMUCTR_TABLE_BITS];

static inline struct hlist_head *pmuctr_bucket(const void *target)
{
	return &pmuctr_table[hash_ptr(target, PMUCTR_TABLE_BITS)];
}

static inline struct pmuctr_slot *pmuctr_match(struct hlist_node *node,
					       const void *target)
{
	for (; node; node = rcu_dereference_raw(hlist_next_rcu(node))) {
		struct pmuctr_slot *slot =
			hlist_entry(node, struct pmuctr_slot, table_link);

		if (slot->target == target)
			return slot;
	}
	return NULL;
}

static inline struct pmuctr_slot *pmuctr_first_slot(const void *target)
{
	return pmuctr_match(
		rcu_dereference_raw(hlist_first_rcu(pmuctr_bucket(target))),
		target);
}

static inline struct pmuctr_slot *pmuctr_next_slot(struct pmuctr_slot *slot)
{
	return pmuctr_match(
		rcu_dereference_raw(hlist_next_rcu(&slot->table_link)),
		slot->target);
}

/* Within an RCU read section, or with interrupts off. */
#define for_each_slot_of(slot, target)               \
	for (slot = pmuctr_first_slot(target); slot; \
	     slot = pmuctr_next_slot(slot))

static inline bool pmuctr_is_running(const struct pmuctr_slot *slot,
				     const struct pmuctr_tally *event)
{
	return event->setting.unblocked_kinds & slot->running_kind;
}

/* It would be running, but gives way. */
static inline bool pmuctr_is_waiting(const struct pmuctr_slot *slot,
				     const struct pmuctr_tally *event)
{
	return event->setting.kinds & slot->running_kind &&
	       !pmuctr_is_running(slot, event);
}

#define for_each_tally(event, slot) \
	for (event = (slot)->events; event != (slot)->events_end; event++)

extern u64 pmuctr_tick_scale;

/* In nanoseconds, as a reader of the page works them out. */
static inline u64 pmuctr_clock(void)
{
	return mul_u64_u64_shr(get_cycles(), pmuctr_tick_scale,
			       PMUCTR_TICK_SHIFT);
}

/* Of a slot whose counters run. */
static inline u64 pmuctr_time_since_start(const struct pmuctr_slot *slot)
{
	return max_t(s64, pmuctr_clock() - slot->started_at, 0);
}

typedef void pmuctr_slot_fn(struct pmuctr_slot *slot, void *argument);

void pmuctr_slots_init(void);

/* @task is NULL for a CPU. Takes references that pmuctr_slot_put() drops. */
void pmuctr_slot_init(struct pmuctr_slot *slot, struct pmuctr_context *context,
		      struct task_struct *task, int cpu);
void pmuctr_slot_put(struct pmuctr_slot *slot);
int pmuctr_slot_insert(struct pmuctr_slot *slot);

/* For the callbacks of a change; some are callbacks themselves. */
void pmuctr_slot_take_events(struct pmuctr_slot *slot,
			     const struct pmuctr_setting *settings,
			     unsigned int count);
void pmuctr_slot_clear(struct pmuctr_slot *slot);
void pmuctr_slot_begin(struct pmuctr_slot *slot);
pmuctr_slot_fn pmuctr_slot_stop;
pmuctr_slot_fn pmuctr_slot_end;
/* For either kind of callback: adds to a struct pmuctr_counts and the ledger. */
pmuctr_slot_fn pmuctr_slot_sum;

#endif
