/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A thread's log: its entries in the journal. Only that thread writes them, but
 * it may be killed at any instruction, or still be running when another exits
 * and reads them. So nothing moves, and each word that makes something count is
 * stored last, with release order.
 */
#pragma once

#include <string.h>

#include "base/lock.h"
#include "highlevel/journal.h"

#pragma GCC visibility push(hidden)

/* A row of values holds the two clocks, then the events. */
enum {
	PC_HL_CYCLES,
	PC_HL_NSEC,
	PC_HL_FIRST_EVENT
};

enum pc_hl_kind {
	PC_HL_UNUSED, /* the rest of the block */
	PC_HL_NAME,
	PC_HL_BEGUN, /* a record that has no values */
	PC_HL_ENDED,
	PC_HL_READING,
};

/* A thread's entries are numbered from 1. Zero refers to none. */
struct pc_hl_entry {
	_Atomic uint32_t kind;
	uint32_t size;
	uint32_t name;
	/* The enclosing record, or name; for a reading, its own record. */
	uint32_t parent;
};

/* One execution of a region, or one reading. */
struct pc_hl_record {
	struct pc_hl_entry entry;
	long long values[];
};

struct pc_hl_sum {
	long long total, min, max;
};

/*
 * All executions of one name. Each value's sum is kept twice, and the parity of
 * @ended chooses the valid copy: one store then adds a whole execution. The name
 * follows, as a JSON string.
 */
struct pc_hl_sums {
	struct pc_hl_entry entry;
	_Atomic uint64_t ended, begun, lost;
	struct pc_hl_sum values[][2];
};

/* The thread's own way to a name's entry. */
struct pc_hl_name {
	const char *text;
	struct pc_hl_sums *sums;
	struct pc_hl_name *follower; /* what was begun next, the last time */
	uint32_t number;
};

struct pc_hl_log {
	_Atomic(struct pc_hl_log *) next;
	_Atomic(struct pc_hl_block *) first_block;
	_Atomic uint32_t entries;

	/* The rest is private to the thread. */
	uint32_t thread;
	uint32_t record_size;
	uint32_t allowance; /* records that it may add without asking */
	uint32_t grant; /* how many it asked for last */
	bool only_sums;
	struct pc_hl_process *process;
	struct pc_hl_name *last_name;
	void *names; /* a tree of tsearch() */
	struct pc_hl_block *last_block;
	char *room; /* the unused part of that block */
	size_t room_size;
};

/* A forked child finds this zeroed. */
struct pc_hl_process {
	_Atomic(struct pc_hl_log *) logs;
	_Atomic uint32_t threads;
	_Atomic uint64_t granted; /* records, to all threads */
	const struct pc_hl_settings *settings;
	pid_t id;

	struct pc_lock lock; /* for the rest; exit never takes it */
	struct pc_hl_log *last_log;
	struct pc_hl_journal journal;
};

/* The process's first log opens its journal. False is lack of memory. */
bool pc_hl_log_open(struct pc_hl_log *log, struct pc_hl_process *process,
		    const struct pc_hl_settings *settings);

struct pc_hl_name *pc_hl_find_name(struct pc_hl_log *log, const char *text,
				   const struct pc_hl_name *parent);
bool pc_hl_make_room_for_record(struct pc_hl_log *log);

static inline size_t pc_hl_num_values(const struct pc_hl_settings *settings)
{
	return PC_HL_FIRST_EVENT + (size_t)settings->num_events;
}

static inline char *pc_hl_quoted_name(const struct pc_hl_settings *settings,
				      const struct pc_hl_sums *sums)
{
	return (char *)sums->values[pc_hl_num_values(settings)];
}

/* Enters a name that is new, under @parent. NULL is lack of memory. */
PC_INLINE struct pc_hl_name *pc_hl_name(struct pc_hl_log *log, const char *text,
					const struct pc_hl_name *parent)
{
	/* Programs repeat themselves, so the search is seldom needed. */
	struct pc_hl_name *name = log->last_name->follower;

	if (pc_unlikely(!name || strcmp(name->text, text) != 0))
		return pc_hl_find_name(log, text, parent);
	log->last_name = name;
	return name;
}

/* Only the thread itself adds, so no atomic addition is needed. */
PC_INLINE void pc_hl_count(_Atomic uint64_t *count)
{
	atomic_store_explicit(
		count, atomic_load_explicit(count, memory_order_relaxed) + 1,
		memory_order_release);
}

/* Enters what has been prepared in the room. Returns its number. */
PC_INLINE uint32_t pc_hl_enter(struct pc_hl_log *log, enum pc_hl_kind kind,
			       uint32_t size, uint32_t name, uint32_t parent)
{
	struct pc_hl_entry *entry = (void *)log->room;
	uint32_t number =
		atomic_load_explicit(&log->entries, memory_order_relaxed) + 1;

	log->room += size;
	log->room_size -= size;
	entry->size = size;
	entry->name = name;
	entry->parent = parent;
	atomic_store_explicit(&entry->kind, kind, memory_order_release);
	atomic_store_explicit(&log->entries, number, memory_order_release);
	return number;
}

/* Room for a record, to be entered; or NULL, and the sums must do. */
PC_INLINE struct pc_hl_record *pc_hl_new_record(struct pc_hl_log *log)
{
	if (pc_unlikely(!log->allowance || log->record_size > log->room_size) &&
	    (log->only_sums || !pc_hl_make_room_for_record(log)))
		return NULL;
	log->allowance--;
	return (void *)log->room;
}

/* The executions of a name that are open in the caller's thread. */
PC_INLINE uint64_t pc_hl_num_open(const struct pc_hl_sums *sums)
{
	return atomic_load_explicit(&sums->begun, memory_order_relaxed) -
	       atomic_load_explicit(&sums->lost, memory_order_relaxed) -
	       atomic_load_explicit(&sums->ended, memory_order_relaxed);
}

/* Adds an execution that went from @start to @now. Its values go in @results. */
PC_INLINE void pc_hl_add_to_sums(struct pc_hl_sums *sums, size_t count,
				 const long long *start, const long long *now,
				 long long *results)
{
	uint64_t ended =
		atomic_load_explicit(&sums->ended, memory_order_relaxed);
	const struct pc_hl_sum *old = &sums->values[0][ended & 1];
	struct pc_hl_sum *new = &sums->values[0][~ended & 1];
	size_t i = 0;

	/* A reader of the spare copy must see by @ended that it is stale. */
	atomic_thread_fence(memory_order_release);
	do {
		long long value = now[i] - start[i];

		results[i] = value;
		new->total = (long long)((uint64_t)old->total + value);
		new->min = value < old->min ? value : old->min;
		new->max = value > old->max ? value : old->max;
		old += 2;
		new += 2;
	} while (++i < count);
	atomic_store_explicit(&sums->ended, ended + 1, memory_order_release);
}

/* For another thread: steps through the entries that a log had at the start. */
struct pc_hl_walk {
	const struct pc_hl_block *block;
	size_t offset;
	uint32_t number, last;
};

struct pc_hl_walk pc_hl_walk(const struct pc_hl_log *log);
const struct pc_hl_entry *pc_hl_step(struct pc_hl_walk *walk);

/* For another thread: copies @count sums, and returns their executions. */
uint64_t pc_hl_copy_sums(const struct pc_hl_sums *sums, size_t count,
			 struct pc_hl_sum *copy);

#pragma GCC visibility pop
