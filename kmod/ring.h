/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The module's side of a recording and of its rings. Only a ring's own CPU writes
 * to it, between pmuctr_cpu_enter() and _leave() or in its PMU interrupt, so
 * writers never nest and take no lock.
 */
#ifndef PMUCTR_RING_H
#define PMUCTR_RING_H

#include <linux/irq_work.h>
#include <linux/pid_namespace.h>
#include <linux/pmuctr_ring.h>
#include <linux/wait.h>
#include <linux/workqueue.h>
#include <uapi/linux/perf_event.h>

#include "overflow.h"

/* More than lie between an interrupt's entry and our look at the stack. */
#define PMUCTR_OWN_FRAMES 32
/* Samples leave one part in so many to the records that make sense of them. */
#define PMUCTR_NOTES_SHARE 8

struct pmuctr_recorder {
	struct pmuctr_recording options;
	u32 largest_sample;
	bool machine_wide; /* it is told of all tasks */
	bool awaited; /* a poll has come since the last wake-up */
	struct pid_namespace *namespace;
	struct pmuctr_backlog *backlog;
	struct list_head link; /* among those that are machine-wide */
	unsigned long charge; /* to the user's account, in KiB */
	wait_queue_head_t readers;
	struct work_struct wake;
	struct pmuctr_writer *writers[]; /* by CPU; NULL if it was not present */
};

struct pmuctr_writer {
	struct pmuctr_recorder *recorder;
	struct pmuctr_ring *shown; /* only its tail is ever read */
	void *data; /* twice in a row */
	u64 head;
	u64 untold; /* lost records that no LOST has told of */
	u64 lost, throttled, waited;
	u32 cpu;
	struct irq_work kick;
	struct page **pages; /* as they are mapped */
	struct pmuctr_overflows overflows[PMUCTR_MAX_EVENTS];
	char path[PATH_MAX]; /* for a probe, with preemption off */
	unsigned long trace[]; /* the chain's depth, and our own frames */
};

struct pmuctr_ids {
	u32 pid, tid;
};

/* A record that is no sample: its fixed part, then any text. */
struct pmuctr_note {
	u32 type;
	u16 misc;
	u16 size;
	const void *body;
	const char *text;
	struct pmuctr_ids ids;
	u64 time;
	u64 identifier;
};

static inline struct pmuctr_writer *
pmuctr_writer_here(const struct pmuctr_recorder *recorder)
{
	return recorder->writers[smp_processor_id()];
}

/* In any context. */
static inline struct pmuctr_ids
pmuctr_ids_of(const struct pmuctr_recorder *recorder, struct task_struct *task)
{
	struct pid_namespace *namespace = recorder->namespace;

	if (likely(!namespace->level))
		return (struct pmuctr_ids){ task->tgid, task->pid };
	return (struct pmuctr_ids){
		__task_pid_nr_ns(task, PIDTYPE_TGID, namespace),
		__task_pid_nr_ns(task, PIDTYPE_PID, namespace),
	};
}

/* More than the size if the reader has scribbled on its tail. */
static inline u64 pmuctr_ring_used(const struct pmuctr_writer *writer)
{
	/* Pairs with the reader's release: it is done with what we overwrite. */
	return READ_ONCE(writer->head) - smp_load_acquire(&writer->shown->tail);
}

void pmuctr_ring_kick(struct pmuctr_writer *writer);
void pmuctr_ring_lose(struct pmuctr_writer *writer);
void *pmuctr_ring_reserve_slowly(struct pmuctr_writer *writer, u32 size);

/* Where to write a record that leaves room for @size in all; NULL if it is lost. */
static inline void *pmuctr_ring_reserve(struct pmuctr_writer *writer, u32 size)
{
	u32 capacity = writer->recorder->options.size;
	u64 used = pmuctr_ring_used(writer);

	if (unlikely(used >= writer->recorder->options.watermark))
		pmuctr_ring_kick(writer);
	if (unlikely(writer->untold || used > capacity - size))
		return pmuctr_ring_reserve_slowly(writer, size);
	return writer->data + (writer->head & (capacity - 1));
}

static inline void pmuctr_ring_commit(struct pmuctr_writer *writer, u32 size)
{
	WRITE_ONCE(writer->head, writer->head + size);
	/* Pairs with the reader's acquire. */
	smp_store_release(&writer->shown->head, writer->head);
}

void pmuctr_ring_note(struct pmuctr_writer *writer,
		      const struct pmuctr_note *note);
/* From a task, outside pmuctr_cpu_enter(). Without a @note, one is lost. */
void pmuctr_note_here(struct pmuctr_recorder *recorder,
		      const struct pmuctr_note *note);

struct pmuctr_writer *pmuctr_writer_create(struct pmuctr_recorder *recorder,
					   unsigned int cpu);
/* Once nothing writes. It may have queued the recorder's wake-up. */
void pmuctr_writer_destroy(struct pmuctr_writer *writer);
int pmuctr_writer_map(struct pmuctr_writer *writer, struct vm_area_struct *vma);

#endif
