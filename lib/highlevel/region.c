// SPDX-License-Identifier: BSD-3-Clause
/* Named regions: recording them, and starting the report at exit. */
#include <pmuctr.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/error.h"
#include "highlevel/implicit.h"
#include "highlevel/log.h"

#define FIRST_BLOCK_SIZE ((size_t)4 << 10)
#define MAX_BLOCK_SIZE ((size_t)32 << 10)

/* Complaints are limited, or a mistake in a loop would flood stderr. */
#define MAX_COMPLAINTS 10

/* Constant once a thread has a log. */
static struct pc_hl_settings settings;
static int settings_error;

static pthread_mutex_t logs_lock = PTHREAD_MUTEX_INITIALIZER;
static struct pc_hl_log *logs, **logs_end = &logs;
static pid_t logs_owner;

static __thread struct pc_hl_log *own_log
	__attribute__((tls_model("initial-exec")));

static void lock_logs(void)
{
	pthread_mutex_lock(&logs_lock);
}

static void unlock_logs(void)
{
	pthread_mutex_unlock(&logs_lock);
}

/* A child drops its parent's logs. Freeing them would only copy their pages. */
static void forget_logs_in_child(void)
{
	logs = own_log = NULL;
	logs_end = &logs;
	unlock_logs();
}

/* The report has the last priority, so other destructors may end regions. */
__attribute__((destructor(101))) static void report_at_exit(void)
{
	/* A child of clone() or _Fork() runs no fork handlers. */
	if (!logs_owner || logs_owner != getpid())
		return;
	lock_logs();
	if (logs)
		pc_hl_output(&settings, logs);
	unlock_logs();
}

static void read_settings(void)
{
	settings_error = pc_hl_read_settings(&settings);
	settings.row_size = pc_hl_row_size(&settings);
	if (!settings_error &&
	    pthread_atfork(lock_logs, unlock_logs, forget_logs_in_child))
		settings_error = pc_fail(PAPI_ENOMEM);
	if (!settings_error && !settings.disabled)
		pc_hl_prepare_output(&settings);
}

static int create_log(void)
{
	own_log = calloc(1, sizeof(*own_log) + settings.row_size);
	if (!own_log)
		return pc_fail(PAPI_ENOMEM);
	if (settings.disabled)
		return PAPI_OK;
	lock_logs();
	logs_owner = getpid();
	*logs_end = own_log;
	logs_end = &own_log->next;
	unlock_logs();
	return PAPI_OK;
}

/* Looks the names up each time: native codes need not survive a shutdown. */
static int start_events(void)
{
	int codes[settings.num_events + 1];
	int error = PAPI_OK;

	for (int i = 0; !error && i < settings.num_events; i++)
		error = PAPI_event_name_to_code(settings.events[i].name,
						&codes[i]);
	if (error)
		return error;
	return pc_implicit_start(PC_FOR_REGIONS, codes, settings.num_events,
				 settings.multiplex);
}

__attribute__((cold)) static int take_implicit_set(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	int error = pc_hl_init_library();

	if (error)
		return error;
	pthread_once(&once, read_settings);
	if (settings_error)
		return pc_fail(settings_error);
	error = own_log ? PAPI_OK : create_log();
	if (error || settings.disabled)
		return error;
	/* Regions still open have lost their counters, and can never end. */
	own_log->innermost = NULL;
	return start_events();
}

/* Repeats on stderr an error that has been recorded. */
__attribute__((cold)) static int complain(int error, const char *call,
					  const char *name)
{
	static atomic_uint complaints;
	unsigned int before = complaints++;

	if (before < MAX_COMPLAINTS)
		pc_hl_say("%s(\"%s\"): %s", call, name ? name : "",
			  pmuctr_last_error());
	else if (before == MAX_COMPLAINTS)
		pc_hl_say("further errors are only returned");
	return error;
}

__attribute__((cold)) static bool add_block(struct pc_hl_log *log, size_t size)
{
	size_t usual = log->block_size ? 2 * log->block_size : FIRST_BLOCK_SIZE;
	void *block;

	log->block_size = MIN(usual, MAX_BLOCK_SIZE);
	size = MAX(size, log->block_size);
	/* Populating the block costs far less than a fault for each page. */
	block = mmap(NULL, size, PROT_READ | PROT_WRITE,
		     MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
	if (block == MAP_FAILED)
		return false;
	log->room = block;
	log->room_size = size;
	return true;
}

/* Zeroed room for a header, a row of values and @extra bytes. */
static inline void *allocate(struct pc_hl_log *log, size_t header, size_t extra)
{
	size_t size =
		header + settings.row_size + roundup(extra, sizeof(long long));

	if (size > log->room_size && !add_block(log, size))
		return NULL;
	log->room += size;
	log->room_size -= size;
	return log->room - size;
}

static inline int read_events(const struct pc_implicit *held, long long *row)
{
	if (held->set == PAPI_NULL)
		return PAPI_OK;
	if (settings.multiplex)
		return pc_hl_read_totals(&settings, held->set, row);
	return PAPI_read(held->set, row + PC_HL_FIRST_EVENT);
}

static inline int begin(const char *name)
{
	struct pc_implicit *held = pc_implicit_held_by(PC_FOR_REGIONS);
	struct pc_hl_region *region;
	struct pc_hl_log *log;
	size_t name_size;
	int error;

	if (!name)
		return pc_fail_because(PAPI_EINVAL, "a region needs a name");
	if (!held) {
		if (own_log && settings.disabled)
			return PAPI_OK;
		error = take_implicit_set();
		if (error || settings.disabled)
			return error;
		held = pc_implicit_held_by(PC_FOR_REGIONS);
	}
	log = own_log;
	name_size = strlen(name) + 1;
	region = allocate(log, sizeof(*region), name_size);
	if (!region)
		return pc_fail(PAPI_ENOMEM);
	region->parent = log->innermost;
	region->id = log->last ? log->last->id + 1 : 0;
	memcpy(pc_hl_region_name(&settings, region), name, name_size);
	atomic_store_explicit(log->last ? &log->last->next : &log->first,
			      region, memory_order_release);
	log->last = log->innermost = region;
	held->pinned = true;

	/* Events are read last here and first at the end, to see less of us. */
	region->values[PC_HL_NSEC] = PAPI_get_real_nsec();
	region->values[PC_HL_CYCLES] = PAPI_get_real_cyc();
	error = read_events(held, region->values);
	if (error) {
		log->innermost = region->parent;
		held->pinned = log->innermost != NULL;
	}
	return error;
}

__attribute__((cold)) static int nothing_open(void)
{
	if (!own_log || !own_log->last)
		return pc_fail_because(
			PAPI_EMISC,
			"this thread has begun no region; a region ends in the thread and process that began it");
	if (own_log->innermost)
		return pc_fail_because(
			PAPI_ENOTRUN,
			"the region lost its counters; end it before PAPI_shutdown or PAPI_unregister_thread");
	return pc_fail_because(
		PAPI_EINVAL,
		"no region is open; each PAPI_hl_region_begin allows one end");
}

/* Fills the log's row. *held stays NULL if recording is off. */
static inline __attribute__((always_inline)) int
sample(struct pc_implicit **held, const char *name)
{
	struct pc_hl_log *log = own_log;
	int error;

	*held = pc_implicit_held_by(PC_FOR_REGIONS);
	if (!name)
		return pc_fail_because(PAPI_EINVAL, "a region needs a name");
	if (!*held || !log->innermost)
		return log && settings.disabled ? PAPI_OK : nothing_open();
	error = read_events(*held, log->now);
	log->now[PC_HL_CYCLES] = PAPI_get_real_cyc();
	log->now[PC_HL_NSEC] = PAPI_get_real_nsec();
	return error;
}

/* @results may be @start. */
static inline __attribute__((always_inline)) void
subtract(long long *results, const long long *now, const long long *start)
{
	results[PC_HL_CYCLES] = now[PC_HL_CYCLES] - start[PC_HL_CYCLES];
	results[PC_HL_NSEC] = now[PC_HL_NSEC] - start[PC_HL_NSEC];
	if (settings.multiplex) {
		pc_hl_estimate(&settings, results, now, start);
		return;
	}
	for (int i = 0; i < settings.num_events; i++) {
		int at = PC_HL_FIRST_EVENT + i;

		results[at] =
			now[at] - (settings.events[i].instant ? 0 : start[at]);
	}
}

static inline bool is_named(struct pc_hl_region *region, const char *name)
{
	return !strcmp(pc_hl_region_name(&settings, region), name);
}

static inline int end(const char *name)
{
	struct pc_hl_region *region;
	struct pc_implicit *held;
	int error = sample(&held, name);

	if (!held || !name || !own_log->innermost)
		return error;
	region = own_log->innermost;
	if (!is_named(region, name))
		return pc_fail_because(
			PAPI_EINVAL,
			"the innermost open region is \"%s\"; end that first",
			pc_hl_region_name(&settings, region));
	/* After a failed read the region closes, but is not reported. */
	own_log->innermost = region->parent;
	held->pinned = region->parent != NULL;
	if (error)
		return error;
	subtract(region->values, own_log->now, region->values);
	atomic_store_explicit(&region->ended, true, memory_order_release);
	return PAPI_OK;
}

static int add_reading(const char *name)
{
	struct pc_hl_reading *reading, *last;
	struct pc_hl_region *region;
	struct pc_implicit *held;
	int error = sample(&held, name);

	if (error || !held)
		return error;
	region = own_log->innermost;
	while (region && !is_named(region, name))
		region = region->parent;
	if (!region)
		return pc_fail_because(
			PAPI_EINVAL,
			"no region of that name is open in this thread; begin it first");
	reading = allocate(own_log, sizeof(*reading), 0);
	if (!reading)
		return pc_fail(PAPI_ENOMEM);
	subtract(reading->values, own_log->now, region->values);
	last = region->last_reading;
	reading->next = last ? last->next : reading;
	if (last)
		last->next = reading;
	region->last_reading = reading;
	return PAPI_OK;
}

int PAPI_hl_region_begin(const char *region)
{
	int error = begin(region);

	return error ? complain(error, __func__, region) : PAPI_OK;
}

int PAPI_hl_read(const char *region)
{
	int error = add_reading(region);

	return error ? complain(error, __func__, region) : PAPI_OK;
}

int PAPI_hl_region_end(const char *region)
{
	int error = end(region);

	return error ? complain(error, __func__, region) : PAPI_OK;
}

int PAPI_hl_stop(void)
{
	struct pc_implicit *held = pc_implicit_held_by(PC_FOR_REGIONS);

	/* Programs call this just in case, so it is not recorded as an error. */
	if (!held)
		return own_log && settings.disabled ? PAPI_OK : PAPI_ENOEVNT;
	if (held->pinned)
		return pc_fail_because(
			PAPI_EISRUN, "region \"%s\" is open; end it first",
			pc_hl_region_name(&settings, own_log->innermost));
	return pc_implicit_stop(held, NULL);
}
