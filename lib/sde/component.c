// SPDX-License-Identifier: BSD-3-Clause
/* Software-defined events: sde:::LIBRARY::NAME. libsde keeps their values. */
#include <dlfcn.h>
#include <string.h>

#include "base/error.h"
#include "sde/interface.h"
#include "sde/sde.h"
#include "set/ambient.h"
#include "set/handle.h"

#define PREFIX "sde:::"

/* It is there if the program links libsde, even statically. */
#pragma weak pmuctr_sde_1

struct part {
	struct pc_ambient_part ambient;
	struct sde_bases bases;
	struct sde_counter *counters[PC_SET_MAX_EVENTS];
};

static PAPI_component_info_t component_info = {
	.name = "sde",
	.short_name = "sde",
	.description =
		"Software-defined events, from libraries that use libsde",
	.CmpIdx = PC_SDE_COMPONENT,
	PC_AMBIENT_INFO,
};

/* Never NULL once an event has been found, as libsde cannot be unloaded. */
static _Atomic(const struct sde_interface *) libsde;

static void *open_libsde(bool load)
{
	/* To link dlopen() would give every static program a warning. */
	__typeof__(dlopen) *open = dlsym(RTLD_DEFAULT, "dlopen");
	void *library = open ? open(PC_SDE_SONAME, RTLD_LAZY | RTLD_NOLOAD) :
			       NULL;

	/*
	 * Ours is beside libpapi.so, on the path of one that has libpapi.a, or in
	 * the prefix of our commands.
	 */
	if (open && load && !library)
		library = open("$ORIGIN/" PC_SDE_SONAME, RTLD_LAZY) ?:
				  open(PC_SDE_SONAME, RTLD_LAZY)    ?:
				  open("$ORIGIN/../lib/" PC_SDE_SONAME,
				       RTLD_LAZY);
	return library;
}

/*
 * Returns NULL, or why there is no libsde. With @load, it comes ahead of the
 * library that is to use it. No lock may be held: constructors call PAPI.
 */
static const char *connect_libsde(bool load)
{
	const struct sde_interface *found = libsde ?: &pmuctr_sde_1;
	void *library;

	if (!found) {
		library = open_libsde(load);
		if (!library)
			return load ? "cannot load " PC_SDE_SONAME
				      "; install pmuctr's, or put it in LD_LIBRARY_PATH" :
				      "no library in this process has any; papi_native_avail -sde FILE lists those of a library";
		found = dlsym(library, PC_SDE_SYMBOL);
	}
	if (!found)
		return "the " PC_SDE_SONAME
		       " that is loaded does not go with this libpapi; put pmuctr's first in LD_LIBRARY_PATH";
	libsde = found;
	return NULL;
}

static int require_libsde(void)
{
	const char *problem = connect_libsde(true);

	return problem ? pc_fail_because(PAPI_ECMP_DISABLED, "%s", problem) :
			 PAPI_OK;
}

static void refresh(void)
{
	const char *problem = connect_libsde(false);
	const struct sde_counter *each = NULL;
	int count = 0;

	while (!problem && (each = libsde->next(each)))
		count++;
	pc_ambient_publish(&component_info, count,
			   problem ? PAPI_ECMP : PAPI_OK, problem ?: "");
}

int pc_sde_fill_table(papi_sde_fptr_struct_t *table)
{
	int error = require_libsde();

	if (!error)
		libsde->fill_table(table);
	return error;
}

static struct sde_counter *counter_of(const struct pc_event *event)
{
	return (void *)(uintptr_t)event->terms->code;
}

static int enter(const struct sde_counter *counter, int *event)
{
	char name[PAPI_HUGE_STR_LEN];

	snprintf(name, sizeof(name), PREFIX "%s", libsde->name(counter));
	return pc_events_enter(PC_SDE_COMPONENT, name, (uintptr_t)counter,
			       event);
}

/* Any name of the right form will do, as its library may register it later. */
static int find(const char *name, bool prefixed, int *event)
{
	const char *colons = strstr(name, "::");
	struct sde_counter *counter;
	int error;

	if (!prefixed)
		return PC_NOT_MINE;
	if (!colons || colons == name || !colons[2] ||
	    strlen(name) >= PAPI_HUGE_STR_LEN - strlen(PREFIX))
		return pc_fail_because(
			PAPI_ENOEVNT,
			"no event is called " PREFIX
			"%.200s; software-defined ones look like " PREFIX
			"LIBRARY::NAME, and have at most %d characters",
			name, PAPI_HUGE_STR_LEN - 1);
	error = require_libsde();
	if (error)
		return error;
	counter = libsde->find(name);
	return counter ? enter(counter, event) : pc_fail(PAPI_ENOMEM);
}

static int next(const struct pc_event *after, int *event)
{
	const struct sde_counter *counter = NULL;

	if (!connect_libsde(false))
		counter = libsde->next(after ? counter_of(after) : NULL);
	return counter ? enter(counter, event) : PAPI_EINVAL;
}

static unsigned int nature(const struct pc_event *event)
{
	return libsde->nature(counter_of(event));
}

static void event_info(const struct pc_event *event, PAPI_event_info_t *info)
{
	libsde->describe(counter_of(event), info->long_descr,
			 sizeof(info->long_descr));
	if (nature(event) & PC_UNSETTLED)
		strcpy(info->note, "No library has registered it.");
}

static int explained(int error)
{
	if (error == PAPI_ECLOST)
		return pc_fail_because(
			error,
			"the values are short: a library was unloaded with its events still registered; it should call papi_sde_shutdown() first");
	if (error == PAPI_EISRUN)
		return pc_fail_because(
			error,
			"a signal handler cannot read software-defined events while it interrupts libsde; try at the next signal");
	return error ? pc_fail(error) : PAPI_OK;
}

static int serve(struct pc_set *set, enum sde_action action, long long *values)
{
	struct part *part = set->parts[PC_SDE_COMPONENT];
	const struct sde_request request = { action, &part->bases,
					     part->counters, set->event_count,
					     values };

	return explained(libsde->serve(&request));
}

static struct pc_set *running(void)
{
	return pc_ambient_armed(PC_SDE_COMPONENT);
}

/* The thread has added to an armed counter. Other threads wait for a tick. */
static void look_for_overflow(void *pc)
{
	struct pc_set *set;

	pc_check_fork();
	set = running();
	if (!set || pc_in_call())
		return;
	pc_set_lock(set);
	if (set->watcher)
		set->watcher->poll(set, pc);
	pc_set_unlock(set);
}

static int start(struct pc_set *set)
{
	struct part *part = set->parts[PC_SDE_COMPONENT];

	for (int i = 0; i < set->event_count; i++) {
		part->counters[i] = counter_of(set->events[i].event);
		if (set->watcher)
			libsde->watch(part->counters[i], look_for_overflow);
	}
	return serve(set, SDE_START, NULL);
}

static int read_values(struct pc_set *set, long long *values, bool reset)
{
	struct part *part = set->parts[PC_SDE_COMPONENT];
	int error;

	if (reset)
		return serve(set, SDE_RESET, values);
	error = libsde->read(part->counters, values, set->event_count,
			     &part->bases);
	return error ? explained(error) : PAPI_OK;
}

static int totals(struct pc_set *set, long long *values)
{
	return serve(set, SDE_TOTALS, values);
}

static int write_values(struct pc_set *set, const long long *values)
{
	return serve(set, SDE_WRITE, (long long *)values);
}

static int stop(struct pc_set *set, long long *values)
{
	return serve(set, SDE_STOP, values);
}

const struct pc_component pc_sde_component = {
	.info = &component_info,
	.refresh = refresh,
	.find = find,
	.next = next,
	.nature = nature,
	.event_info = event_info,
	.part_size = sizeof(struct part),
	.start = start,
	.read = read_values,
	.totals = totals,
	.write = write_values,
	.stop = stop,
	.running = running,
	PC_AMBIENT_OPERATIONS,
};

/*
 * PAPI's libpapi exports these for a libsde to look up, so they are part of the
 * sonames' interface. An armed set's timer runs from its start.
 */
#pragma GCC visibility push(default)
void papi_sde_check_overflow_status(unsigned int counter, long long value);
int papi_sde_set_timer_for_overflow(void);
#pragma GCC visibility pop

void papi_sde_check_overflow_status(unsigned int counter, long long value)
{
	look_for_overflow(__builtin_return_address(0));
}

int papi_sde_set_timer_for_overflow(void)
{
	return running() ? PAPI_OK : PAPI_ENOTRUN;
}
