// SPDX-License-Identifier: BSD-3-Clause
/* Named regions: each thread's stack of open ones, and their counts. */
#include <pmuctr.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "highlevel/implicit.h"
#include "highlevel/mix.h"
#include "highlevel/report.h"
#include "highlevel/wording.h"
#include "set/mark.h"
#include "system/ticks.h"

#define FIRST_DEPTH 4

/* Complaints are limited, or a mistake in a loop would flood stderr. */
#define MAX_COMPLAINTS 10

/* An open region. */
struct frame {
	struct pc_hl_name *name;
	struct pc_hl_record *record; /* NULL if it is only summed */
	uint32_t number; /* of the record */
	/* If not, the set has been restarted or was short when it began. */
	bool counted;
	/* Its row for included_in() is in use. */
	bool has_included;
	/* Then comes a row for included_in(). */
	long long start[];
};

struct thread {
	struct pc_hl_log log;
	/* The bottom frame is no region, and is never counted. */
	struct frame *bottom, *top, *ceiling;
	size_t frame_size;
	size_t num_values;
	/* Whether all values are differences of what PAPI_read() gives. */
	bool plain;
	int own_events; /* the processor's; those of other components follow */
	/* If the set needs marks: each frame's, and the bottom's for the end. */
	char *marks;
	size_t mark_size;
	unsigned int generation;
	long long now[];
};

/* Constant once a thread has a log. */
static struct pc_hl_settings settings;
static int settings_error;

/* A fork zeroes this, so the child's first region starts a journal of its own. */
static struct shared {
	struct pc_hl_process process;
	/* Tells this process's threads from copies of its ancestors'. */
	atomic_uint generation;
} * shared;

static __thread struct thread *own __attribute__((tls_model("initial-exec")));
static __thread bool turned_off __attribute__((tls_model("initial-exec")));

/* The report has the last priority, so other destructors may end regions. */
__attribute__((destructor(101))) static void report_at_exit(void)
{
	/* A child of vfork() shares its parent's memory. */
	if (shared && shared->process.logs && shared->process.id == getpid())
		pc_hl_output(&shared->process);
}

static void read_settings(void)
{
	settings_error = pc_hl_read_settings(&settings);
	if (settings_error || settings.disabled)
		return;
	settings.header = pc_hl_make_header(&settings);
	if (settings.header && pc_hl_prepare_output())
		shared = pc_map_unshared(sizeof(*shared));
	if (!shared)
		settings_error = PAPI_ENOMEM;
}

static unsigned int process_generation(void)
{
	static atomic_uint last;
	unsigned int none = 0;

	if (!shared->generation)
		atomic_compare_exchange_strong(&shared->generation, &none,
					       ++last);
	return shared->generation;
}

/* The caller's state, unless it has none or only a copy from before a fork. */
static struct thread *own_thread(void)
{
	return own && own->generation == shared->generation ? own : NULL;
}

PC_INLINE struct frame *above(const struct thread *thread, struct frame *frame)
{
	return (void *)((char *)frame + thread->frame_size);
}

PC_INLINE struct frame *below(const struct thread *thread, struct frame *frame)
{
	return (void *)((char *)frame - thread->frame_size);
}

static size_t depth_of(const struct thread *thread, const struct frame *frame)
{
	return ((char *)frame - (char *)thread->bottom) / thread->frame_size;
}

static void *mark_of(const struct thread *thread, const struct frame *frame)
{
	return thread->marks + depth_of(thread, frame) * thread->mark_size;
}

static bool make_room_for_marks(struct thread *thread, size_t frames)
{
	void *marks;

	if (!thread->mark_size)
		return true;
	marks = reallocarray(thread->marks, frames, thread->mark_size);
	if (marks)
		thread->marks = marks;
	return marks;
}

__attribute__((cold, noinline)) static bool deepen(struct thread *thread)
{
	size_t depth = depth_of(thread, thread->top);
	size_t frames = MAX(2 * (depth + 1), FIRST_DEPTH);
	char *stack = NULL;

	if (make_room_for_marks(thread, frames))
		stack = reallocarray(thread->bottom, frames,
				     thread->frame_size);
	if (!stack)
		return false;
	thread->bottom = (void *)stack;
	thread->top = (void *)(stack + depth * thread->frame_size);
	thread->ceiling = (void *)(stack + (frames - 1) * thread->frame_size);
	*thread->bottom = (struct frame){ 0 };
	return true;
}

static int create_thread(void)
{
	size_t count = pc_hl_num_values(&settings);
	size_t row_size = count * sizeof(long long);
	struct thread *thread = calloc(1, sizeof(*thread) + row_size);

	if (!thread)
		return pc_fail(PAPI_ENOMEM);
	thread->num_values = count;
	thread->own_events = pc_hl_own_events(&settings);
	thread->frame_size = sizeof(struct frame) + 2 * row_size;
	thread->generation = process_generation();
	if (!deepen(thread) ||
	    !pc_hl_log_open(&thread->log, &shared->process, &settings)) {
		free(thread->bottom);
		free(thread);
		return pc_fail(PAPI_ENOMEM);
	}
	own = thread;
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
	error = pc_implicit_start(PC_FOR_REGIONS, codes, own->own_events,
				  settings.multiplex);
	if (error || own->own_events == settings.num_events)
		return error;
	return pc_hl_start_others(&settings, codes);
}

static void lose_open_regions(struct thread *thread)
{
	for (struct frame *frame = thread->top; frame->counted;
	     frame = below(thread, frame))
		frame->counted = false;
}

/* A set's need of marks is known only once it runs. */
static int use_new_start(struct thread *thread, struct pc_implicit *held)
{
	size_t size = held->set == PAPI_NULL ? 0 : pc_set_mark_size(held->set);

	thread->mark_size = roundup(size, _Alignof(max_align_t));
	thread->plain = held->set != PAPI_NULL && !size && !held->beside_count;
	for (int i = 0; i < settings.num_events; i++)
		thread->plain &= !settings.events[i].instant;
	if (make_room_for_marks(thread, depth_of(thread, thread->ceiling) + 1))
		return PAPI_OK;
	pc_implicit_stop(held, NULL);
	return pc_fail(PAPI_ENOMEM);
}

__attribute__((cold, noinline)) static int take_implicit_set(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	int error = pc_hl_init_library();

	if (error)
		return error;
	pthread_once(&once, read_settings);
	if (settings_error)
		return pc_fail(settings_error);
	turned_off = settings.disabled;
	if (turned_off)
		return PAPI_OK;
	error = own_thread() ? PAPI_OK : create_thread();
	if (error)
		return error;
	lose_open_regions(own);
	return start_events() ?: use_new_start(own, &pc_own_implicit);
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

__attribute__((cold)) static int no_name(void)
{
	return pc_fail_because(PAPI_EINVAL, "a region needs a name");
}

/* Fills the processor's events of @row, or else the mark of @frame. */
PC_INLINE int read_own(struct thread *thread, const struct frame *frame,
		       long long *row)
{
	int set = pc_own_implicit.set;

	if (thread->mark_size)
		return pc_set_mark(set, mark_of(thread, frame));
	return set == PAPI_NULL ? PAPI_OK :
				  PAPI_read(set, row + PC_HL_FIRST_EVENT);
}

PC_INLINE int read_others(long long *row)
{
	if (pc_likely(!pc_own_implicit.beside_count))
		return PAPI_OK;
	return pc_hl_read_others(&settings, row + PC_HL_FIRST_EVENT);
}

/* Events are read last here and first at the end, to see less of us. */
PC_INLINE int read_start(struct thread *thread, struct frame *frame)
{
	frame->start[PC_HL_NSEC] = (long long)pc_monotonic_ns();
	frame->start[PC_HL_CYCLES] = (long long)pc_ticks();
	if (pc_likely(thread->plain))
		return PAPI_read(pc_own_implicit.set,
				 frame->start + PC_HL_FIRST_EVENT);
	return read_others(frame->start) ?:
					   read_own(thread, frame, frame->start);
}

/*
 * Short counts stay short until the set starts again, so a begin that finds
 * them restarts it. If that is no cure, the region opens all the same, to match
 * its end, which reports the loss.
 */
__attribute__((cold, noinline)) static int begin_afresh(struct thread *thread)
{
	struct pc_implicit *held = &pc_own_implicit;
	int error;

	lose_open_regions(thread);
	pc_debug_suspend();
	error = pc_hl_restart_others();
	if (!error && held->set != PAPI_NULL) {
		PAPI_stop(held->set, NULL);
		error = PAPI_start(held->set);
	}
	if (error)
		pc_implicit_stop(held, NULL);
	else
		error = use_new_start(thread, held);
	if (!error)
		error = read_start(thread, thread->top);
	pc_debug_resume();
	thread->top->counted = held->pinned = !error;
	return PAPI_OK;
}

PC_INLINE int begin(const char *text)
{
	struct frame *parent, *frame;
	struct pc_hl_name *name;
	struct thread *thread;

	if (pc_unlikely(!text))
		return no_name();
	if (pc_unlikely(!pc_implicit_held_by(PC_FOR_REGIONS))) {
		int error = turned_off ? PAPI_OK : take_implicit_set();

		if (error || turned_off)
			return error;
	}
	thread = own;
	if (pc_unlikely(thread->top == thread->ceiling) && !deepen(thread))
		return pc_fail(PAPI_ENOMEM);
	parent = thread->top;
	name = pc_hl_name(&thread->log, text, parent->name);
	if (pc_unlikely(!name))
		return pc_fail(PAPI_ENOMEM);
	pc_hl_count(&name->sums->begun);
	thread->top = frame = above(thread, parent);
	frame->name = name;
	frame->counted = pc_own_implicit.pinned = true;
	frame->has_included = false;
	frame->record = pc_hl_new_record(&thread->log);
	if (frame->record)
		frame->number = pc_hl_enter(&thread->log, PC_HL_BEGUN,
					    thread->log.record_size,
					    name->number, parent->number);
	return pc_unlikely(read_start(thread, frame)) ? begin_afresh(thread) :
							PAPI_OK;
}

/* The part of a frame's values that inner executions have put in the totals. */
static long long *included_in(const struct thread *thread, struct frame *frame)
{
	long long *included = frame->start + thread->num_values;

	if (!frame->has_included)
		memset(included, 0, thread->num_values * sizeof(*included));
	frame->has_included = true;
	return included;
}

/* Makes the thread's row less the start of @frame the region's values. */
__attribute__((noinline)) static int finish_row(struct thread *thread,
						struct frame *frame)
{
	long long *now = thread->now + PC_HL_FIRST_EVENT;
	long long *start = frame->start + PC_HL_FIRST_EVENT;
	long long totals[settings.num_events + 1];
	int set = pc_own_implicit.set, error = PAPI_OK;
	const long long *instants = now;

	if (thread->mark_size)
		error = pc_set_between(set, mark_of(thread, frame),
				       thread->marks, now);
	for (int i = thread->own_events; i < settings.num_events; i++)
		if (settings.events[i].instant)
			start[i] = 0;
	/* This sends the region to add_slowly(). */
	if (pc_own_implicit.beside_count)
		included_in(thread, frame);
	for (int i = 0; !error && i < thread->own_events; i++) {
		bool instant = settings.events[i].instant;

		if (instant && thread->mark_size && instants == now) {
			error = pc_set_between(set, NULL, thread->marks,
					       totals);
			instants = totals;
		}
		if (instant && !error)
			now[i] = instants[i];
		if (instant || thread->mark_size)
			start[i] = 0;
	}
	return error;
}

PC_INLINE int read_now(struct thread *thread)
{
	int error;

	if (pc_likely(thread->plain))
		error = PAPI_read(pc_own_implicit.set,
				  thread->now + PC_HL_FIRST_EVENT);
	else
		error = read_own(thread, thread->bottom, thread->now) ?:
				read_others(thread->now);
	thread->now[PC_HL_CYCLES] = (long long)pc_ticks();
	thread->now[PC_HL_NSEC] = (long long)pc_monotonic_ns();
	return error;
}

PC_INLINE bool is_named(const struct frame *frame, const char *text)
{
	return !strcmp(frame->name->text, text);
}

/* Why the thread has no region to end or read, or PAPI_OK. */
static int check_open(void)
{
	struct thread *thread = own_thread();

	if (!thread || !thread->log.entries)
		return pc_fail_because(
			PAPI_EMISC,
			"this thread has begun no region; a region ends in the thread and process that began it");
	if (thread->top == thread->bottom)
		return pc_fail_because(
			PAPI_EINVAL,
			"no region is open; each PAPI_hl_region_begin allows one end");
	return PAPI_OK;
}

/* Why an open region that is not being counted has no values. */
static int explain_loss(struct thread *thread)
{
	int error;

	if (!pc_implicit_held_by(PC_FOR_REGIONS))
		return pc_fail_because(
			PAPI_ENOTRUN,
			"the region lost its counters; end it before PAPI_shutdown or PAPI_unregister_thread");
	error = read_now(thread);
	if (error)
		return error;
	return pc_fail_because(
		PAPI_ECLOST,
		"the counts are short: counting had to start again while the region was open");
}

__attribute__((cold)) static int not_innermost(const struct frame *innermost)
{
	return pc_fail_because(
		PAPI_EINVAL,
		"the innermost open region is \"%s\"; end that first",
		innermost->name->text);
}

PC_INLINE void pop(struct thread *thread)
{
	thread->top = below(thread, thread->top);
	pc_own_implicit.pinned = thread->top->counted;
}

/* An end that has nothing to record. */
__attribute__((cold, noinline)) static int end_in_vain(const char *text)
{
	int error;

	if (!text)
		return no_name();
	error = turned_off ? PAPI_OK : check_open();
	if (error || turned_off)
		return error;
	if (!is_named(own->top, text))
		return not_innermost(own->top);
	pc_hl_count(&own->top->name->sums->lost);
	/* Not pop(): another user may have the implicit set, and pin it. */
	own->top = below(own, own->top);
	return explain_loss(own);
}

/*
 * Adds a region that is within or around one of its name, each event once; or
 * one with events of other components, which may be real.
 */
__attribute__((noinline)) static void
add_slowly(struct thread *thread, struct frame *frame, long long *results)
{
	struct pc_hl_sums *sums = frame->name->sums;
	struct frame *outer = thread->top;
	long long *included;

	pc_hl_add_with_reals(&settings, sums, frame->start, thread->now,
			     included_in(thread, frame), results);
	if (!pc_hl_num_open(sums))
		return;
	while (outer != thread->bottom && outer->name != frame->name)
		outer = below(thread, outer);
	if (outer == thread->bottom)
		return;
	included = included_in(thread, outer);
	for (size_t i = 0; i < thread->num_values; i++)
		included[i] = pc_hl_plus(pc_hl_is_real(&settings, i),
					 included[i], results[i], 1);
}

PC_INLINE int end(const char *text)
{
	struct thread *thread;
	struct frame *frame;
	long long *results;
	int error;

	if (pc_unlikely(!pc_implicit_held_by(PC_FOR_REGIONS) || !text ||
			!own->top->counted))
		return end_in_vain(text);
	thread = own;
	error = read_now(thread);
	frame = thread->top;
	if (pc_unlikely(!is_named(frame, text)))
		return not_innermost(frame);
	if (pc_unlikely(!thread->plain) && !error)
		error = finish_row(thread, frame);
	pop(thread);
	if (pc_unlikely(error)) {
		pc_hl_count(&frame->name->sums->lost);
		return error;
	}
	results = frame->record ? frame->record->values : thread->now;
	if (pc_unlikely(frame->has_included ||
			pc_hl_num_open(frame->name->sums) != 1))
		add_slowly(thread, frame, results);
	else
		pc_hl_add_to_sums(frame->name->sums, thread->num_values,
				  frame->start, thread->now, results);
	if (frame->record)
		atomic_store_explicit(&frame->record->entry.kind, PC_HL_ENDED,
				      memory_order_release);
	return PAPI_OK;
}

static void record_reading(struct thread *thread, const struct frame *frame)
{
	struct pc_hl_record *reading =
		frame->record ? pc_hl_new_record(&thread->log) : NULL;

	if (!reading)
		return;
	for (size_t i = 0; i < thread->num_values; i++)
		reading->values[i] = pc_hl_plus(pc_hl_is_real(&settings, i),
						thread->now[i], frame->start[i],
						-1);
	pc_hl_enter(&thread->log, PC_HL_READING, thread->log.record_size,
		    frame->name->number, frame->number);
}

static int add_reading(const char *text)
{
	bool held = pc_implicit_held_by(PC_FOR_REGIONS);
	int error = held && own->top->counted ? read_now(own) : PAPI_OK;
	struct frame *frame;

	if (!text || turned_off)
		return text ? PAPI_OK : no_name();
	error = check_open() ?: error;
	if (error)
		return error;
	frame = own->top;
	while (frame != own->bottom && !is_named(frame, text))
		frame = below(own, frame);
	if (frame == own->bottom)
		return pc_fail_because(
			PAPI_EINVAL,
			"no region of that name is open in this thread; begin it first");
	if (!held || !frame->counted)
		return explain_loss(own);
	error = own->plain ? PAPI_OK : finish_row(own, frame);
	if (!error)
		record_reading(own, frame);
	return error;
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
		return turned_off ? PAPI_OK : PAPI_ENOEVNT;
	if (held->pinned)
		return pc_fail_because(PAPI_EISRUN,
				       "region \"%s\" is open; end it first",
				       own->top->name->text);
	return pc_implicit_stop(held, NULL);
}
