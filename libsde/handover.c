// SPDX-License-Identifier: BSD-3-Clause
/*
 * Under pmuctr stat: counts the events that it wants, as a set that runs for
 * the life of the process would, and hands over their final values.
 */
#include <fcntl.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "counter.h"
#include "sde/handover.h"

struct wanted {
	struct sde_receipt *receipt; /* this process's; NULL until it needs one */
	long long dropped; /* of a recorder's count: records, less the parent's */
};

struct sde_handover *sde_handover;

static struct sde_counter *counters[SDE_HANDOVER_EVENTS];
static struct wanted wanted[SDE_HANDOVER_EVENTS];
static int wanted_count;
static struct sde_bases bases;
static void *watched; /* a tree of the objects whose unloading we will see */
static bool exiting;

static void set_state(int event, enum sde_receipt_state state)
{
	struct wanted *own = &wanted[event];

	if (!own->receipt) {
		unsigned int at = sde_handover->receipt_count;

		if (at > SDE_HANDOVER_RECEIPTS ||
		    (at = sde_handover->receipt_count++) >=
			    SDE_HANDOVER_RECEIPTS)
			return;
		own->receipt = &sde_handover->receipts[at];
		own->receipt->event = event;
	}
	own->receipt->state = state;
}

static enum sde_merger merger_of(const struct sde_counter *counter)
{
	if (counter->is.kind == SDE_RECORD_COUNT ||
	    !(counter->nature & PC_INSTANT))
		return SDE_ADD;
	return counter->is.operation == PAPI_SDE_MIN ? SDE_LEAST : SDE_GREATEST;
}

/* A child that cannot tell its own part stays SDE_INHERITED. */
static void hand_over(int event, bool readable)
{
	struct sde_counter *counter = counters[event];
	struct sde_receipt *receipt = wanted[event].receipt;
	long long value;

	if (!receipt)
		return;
	if (counter->nature & PC_ADDRESS) {
		receipt->state = SDE_NO_NUMBER;
	} else if (readable && sde_final_value(&bases, counter, &value)) {
		receipt->value = value + wanted[event].dropped;
		receipt->real = counter->nature & PC_REAL;
		receipt->merger = merger_of(counter);
		receipt->state = SDE_FINAL;
	} else if (receipt->state != SDE_INHERITED) {
		receipt->state = SDE_UNSAFE;
	}
}

/* The heap or a stack may have been given back without a word to us. */
static bool may_dangle(const struct sde_counter *counter)
{
	return counter->is.address &&
	       !sde_is_static((uintptr_t)counter->is.address);
}

static bool calls_back(const struct sde_counter *counter)
{
	return counter->is.kind == SDE_CALLBACK;
}

/* NOLINTNEXTLINE(misc-no-recursion): once for each level of groups */
static bool reads_one_that(bool (*test)(const struct sde_counter *counter),
			   const struct sde_counter *counter)
{
	for (size_t i = 0; i < counter->members.count; i++)
		if (reads_one_that(test, counter->members.items[i]))
			return true;
	return counter->alive_as && test(counter);
}

/*
 * Runs as exit() begins, while callbacks still have what they need, and again
 * after the destructors, for what those have counted.
 */
static void hand_over_living(void)
{
	/* A signal handler has called exit() within libsde. */
	if (!sde_lock_unless_locking())
		return;
	for (int i = 0; i < wanted_count; i++) {
		const struct sde_counter *counter = counters[i];
		const struct sde_receipt *receipt = wanted[i].receipt;
		bool once_is_enough = exiting && receipt &&
				      receipt->state == SDE_FINAL &&
				      reads_one_that(calls_back, counter);

		if (counter->alive_as && !once_is_enough)
			hand_over(i, !reads_one_that(may_dangle, counter));
	}
	exiting = true;
	sde_unlock();
}

__attribute__((destructor(101))) static void finish(void)
{
	if (sde_handover)
		hand_over_living();
}

static int by_address(const void *a, const void *b)
{
	return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

/* The shared library is about to go. exit() calls this too. */
static void before_unloading(void *argument)
{
	uint64_t object = (uintptr_t)argument;

	if (!sde_lock_unless_locking())
		return;
	for (struct sde_counter *each = sde_first_counter; !exiting && each;
	     each = each->next)
		if (each->alive_as && each->object == object &&
		    each->is.kind != SDE_RECORDER)
			sde_retire(each, may_dangle(each));
	tdelete(argument, &watched, by_address);
	sde_unlock();
}

void sde_note_life(const struct sde_counter *counter, uintptr_t anchor)
{
	void *object = (void *)(uintptr_t)counter->object;
	bool needs_handler = false;

	if (object && !tfind(object, &watched, by_address) &&
	    tsearch(object, &watched, by_address)) {
		sde_before_unloading(anchor, before_unloading, object);
		needs_handler = true;
	}
	for (int i = 0; i < wanted_count; i++) {
		if (counters[i] != counter)
			continue;
		needs_handler |= !wanted[i].receipt;
		set_state(i, SDE_OWED);
	}
	/* The handler that is added last runs first. */
	if (needs_handler && !exiting)
		atexit(hand_over_living);
}

void sde_note_retirement(const struct sde_counter *counter)
{
	for (int i = 0; i < wanted_count; i++)
		if (counters[i] == counter)
			hand_over(i, true);
}

void sde_note_reset(struct sde_counter *counter, long long dropped)
{
	for (int i = 0; i < wanted_count; i++)
		if (counters[i]->is.kind == SDE_RECORD_COUNT &&
		    counters[i]->is.recorder == counter)
			wanted[i].dropped += dropped;
	if (!(counter->nature & PC_INSTANT) &&
	    !sde_add_to_count(&bases, counter, dropped))
		counter->lost_at = ++counter->retirements;
}

/*
 * A child counts from the fork. No callback is made here, as its library may
 * hold a lock across the fork.
 */
static void rebase_in_child(struct sde_counter *counter)
{
	const struct sde_request reset = { SDE_RESET, &bases, &counter, 1,
					   NULL };

	if (counter->is.kind == SDE_GROUP || counter->nature & PC_INSTANT)
		return;
	if (reads_one_that(calls_back, counter) ||
	    reads_one_that(may_dangle, counter) || sde_serve(&reset))
		counter->lost_at = ++counter->retirements;
}

static void begin_child(void)
{
	for (struct sde_counter *each = sde_first_counter; each;
	     each = each->next)
		rebase_in_child(each);
	for (int i = 0; i < wanted_count; i++) {
		const struct sde_counter *counter = counters[i];

		wanted[i] = (struct wanted){};
		if (!counter->alive_as)
			continue;
		if (counter->is.kind == SDE_RECORD_COUNT)
			wanted[i].dropped = -counter->is.recorder->value;
		set_state(i, SDE_INHERITED);
	}
}

static bool is_file(const struct stat *file, uintmax_t device, uintmax_t inode)
{
	return file->st_dev == device && file->st_ino == inode &&
	       file->st_size == sizeof(struct sde_handover);
}

static void *map_if_file(int descriptor, uintmax_t device, uintmax_t inode)
{
	struct stat file;

	if (fstat(descriptor, &file) || !is_file(&file, device, inode))
		return MAP_FAILED;
	return mmap(NULL, file.st_size, PROT_READ | PROT_WRITE, MAP_SHARED,
		    descriptor, 0);
}

/* A launcher may have closed the descriptor, or given its number to a file. */
static void *map_handover(const char *place)
{
	uintmax_t device, inode;
	int pid, descriptor;
	struct stat file;
	char path[64];
	void *memory;

	/* NOLINTNEXTLINE(cert-err34-c): a wrong number finds no such file */
	if (sscanf(place, SDE_HANDOVER_FORMAT, &pid, &descriptor, &device,
		   &inode) != 4)
		return MAP_FAILED;
	memory = map_if_file(descriptor, device, inode);
	snprintf(path, sizeof(path), "/proc/%d/fd/%d", pid, descriptor);
	if (memory != MAP_FAILED || stat(path, &file) ||
	    !is_file(&file, device, inode))
		return memory;
	descriptor = open(path, O_RDWR | O_CLOEXEC | O_NOCTTY);
	memory = map_if_file(descriptor, device, inode);
	close(descriptor);
	return memory;
}

static bool start_counting(const struct sde_handover *handover)
{
	unsigned int count = handover->event_count;
	const struct sde_request start = { SDE_START, &bases, counters,
					   (int)count, NULL };
	char name[SDE_HANDOVER_NAME] = "";

	if (count > SDE_HANDOVER_EVENTS)
		return false;
	for (unsigned int i = 0; i < count; i++) {
		memcpy(name, handover->names[i], sizeof(name) - 1);
		counters[i] = pmuctr_sde_1.find(name);
		if (!counters[i])
			return false;
	}
	wanted_count = start.count;
	return !sde_serve(&start) && !pthread_atfork(NULL, NULL, begin_child);
}

void sde_join_handover(void)
{
	const char *place = secure_getenv(SDE_HANDOVER_VARIABLE);
	void *memory = place ? map_handover(place) : MAP_FAILED;

	if (memory != MAP_FAILED && start_counting(memory))
		sde_handover = memory;
	else if (place)
		fprintf(stderr,
			"libsde: process %d cannot reach pmuctr stat, which will lack its events; keep its descriptors open, or unset " SDE_HANDOVER_VARIABLE
			"\n",
			getpid());
}
