/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * libsde keeps a counter for each name that a library has registered or a
 * program has asked for. None is ever freed, so handles and event sets cannot
 * dangle; one that is unregistered is retired, and may come to life again.
 *
 * Unless it says otherwise, all here needs the registry's lock.
 */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "sde/interface.h"

#pragma GCC visibility push(hidden)

enum sde_kind {
	SDE_UNKNOWN, /* it has never been registered */
	SDE_VARIABLE,
	SDE_CALLBACK,
	SDE_CREATED,
	SDE_GROUP,
	SDE_RECORDER,
	SDE_RECORD_COUNT,
	SDE_QUARTILE,
	SDE_COUNTING_SET,
};

/* Their sum. The parts stay apart, as a double holds only 53 bits. */
struct sde_amount {
	long long whole;
	double real;
};

struct sde_list {
	struct sde_counter **items;
	size_t count;
};

/* What a registration says. */
struct sde_definition {
	enum sde_kind kind;
	int mode, type;
	void *address; /* of a variable, or a callback's argument */
	papi_sde_fptr_t callback;
	uint32_t operation; /* of a group */
	size_t size; /* of a record */
	int (*compare)(const void *a, const void *b);
	struct sde_counter *recorder; /* of a count or a quartile */
	unsigned int quarters; /* 0 is the least record, and 4 the greatest */
};

struct sde_counter {
	const char *name; /* LIBRARY::NAME */
	size_t number;
	struct sde_counter *_Atomic next;

	/* These need no lock. The first is SDE_UNKNOWN unless it is alive. */
	_Atomic enum sde_kind alive_as;
	atomic_uint nature;
	atomic_llong value; /* of a created counter; a recorder's count */
	void (*_Atomic hook)(void *pc);

	struct sde_definition is;
	const struct sde_library *library;
	char *description;
	/* Until it is unregistered: PAPI's papi_native_avail unloads, then lists. */
	bool listed;
	struct sde_list members, groups;
	uint64_t object; /* sde_object_of() its variable or its code */

	/* Its count goes on from one life to the next. */
	struct sde_amount carried, latest;
	uint64_t sampled_for; /* the request that took @latest */
	bool in_a_set; /* now or earlier */
	unsigned int retirements;
	unsigned int lost_at; /* the last of those that took no final sample */

	/* A recorder's or a counting set's. Take it after the registry's. */
	pthread_mutex_t lock;
	void *contents;
	size_t room;
	/* The first records in order, under the registry's lock. */
	void *sorted;
	size_t sorted_count;
};

/* registry.c. The lock nests, as callbacks run under it. */
void sde_lock(void);
void sde_unlock(void);
void sde_lock_contents(struct sde_counter *counter);
void sde_unlock_contents(struct sde_counter *counter);
/* Whether the thread is between any of those; for a signal handler. */
bool sde_is_locking(void);
bool sde_lock_unless_locking(void);

extern struct sde_counter *_Atomic sde_first_counter;
extern size_t sde_counter_count;

/* These add what they do not find. NULL is lack of memory. */
struct sde_library *sde_library_named(const char *name);
struct sde_counter *sde_counter_named(const char *name);
/* The library's counter of @name with @suffix, if it is alive; or NULL. */
struct sde_counter *sde_living(const struct sde_library *library,
			       const char *name, const char *suffix);

/*
 * Brings a counter to life, and returns SDE_OK or an error. If one of that kind
 * is alive already, it stays as it is, and is the result.
 */
int sde_define(const struct sde_library *library, const char *name,
	       const char *suffix, const struct sde_definition *definition,
	       struct sde_counter **result);
/* With @unloaded, its variable and its code are gone. */
void sde_retire(struct sde_counter *counter, bool unloaded);

/* Says why, if PAPI_VERBOSE asks for that, and returns SDE_EINVAL. */
#define sde_refuse(...) (SDE_ERROR(__VA_ARGS__), SDE_EINVAL)

/* objects.c: names the shared library that has @address; 0 if none can go. */
uint64_t sde_object_of(uintptr_t address);
/* Whether any library has been unloaded since the last call. */
bool sde_objects_have_gone(void);
/* Whether @address is in the program's or a library's own memory. */
bool sde_is_static(uintptr_t address);
/* Has dlclose() of the library that has @address, or exit(), call @hook. */
void sde_before_unloading(uintptr_t address, void (*hook)(void *argument),
			  void *argument);

/* handover.c. The last three are only for a process that has a handover. */
extern struct sde_handover *sde_handover;
void sde_join_handover(void); /* without the lock */
void sde_note_life(const struct sde_counter *counter, uintptr_t anchor);
void sde_note_retirement(const struct sde_counter *counter);
/* What a created counter or a recorder drops stays in the run's count. */
void sde_note_reset(struct sde_counter *counter, long long dropped);

/* groups.c */
void sde_group_empty(struct sde_counter *group);
/* Gives the groups around @member the bits of its nature. */
void sde_groups_inherit(const struct sde_counter *member);

/* values.c: ends a life's count. Returns whether all of it is known. */
bool sde_carry_over(struct sde_counter *counter, bool unloaded);
/* The variable or callback of its last life is back, with a count of its own. */
void sde_resume(struct sde_counter *counter);
/* As a read, but a group keeps its retired members. False if it is short. */
bool sde_final_value(struct sde_bases *bases, struct sde_counter *counter,
		     long long *value);
/* For the set of @bases alone. False is lack of memory. */
bool sde_add_to_count(struct sde_bases *bases,
		      const struct sde_counter *counter, long long more);
int sde_serve(const struct sde_request *request); /* without the lock */
int sde_read(struct sde_counter *const *counters, long long *values, int count,
	     struct sde_bases *bases); /* likewise */

/*
 * recorder.c and counting_set.c: these lock the contents. The copies are what a
 * program reads and frees, of the first @count records; false is lack of memory.
 */
bool sde_copy_records(struct sde_counter *recorder, size_t count, void **copy);
bool sde_copy_quartile(const struct sde_counter *quartile, size_t count,
		       void **copy);
bool sde_copy_elements(struct sde_counter *set, void **copy);
void sde_drop_records(struct sde_counter *recorder);
void sde_drop_elements(struct sde_counter *set);
/* From recorder.c: retires its count and its quartiles. */
void sde_retire_summaries(const struct sde_counter *recorder, bool unloaded);

#pragma GCC visibility pop
