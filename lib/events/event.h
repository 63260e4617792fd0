/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * What an event set needs to know about events: what to count for each, on
 * which counters, and how to turn the counts into the event's value.
 */
#pragma once

#include <linux/pmuctr.h>
#include <stdbool.h>
#include <stdint.h>

/* The components, by their numbers in PAPI's calls. */
enum {
	PC_CPU_COMPONENT,
	PC_DEVICE_COMPONENT,
	PC_RAPL_COMPONENT,
	PC_SDE_COMPONENT,
	PC_COMPONENTS
};

/* Of one set. Only a multiplexed set can have more than fit the counters. */
#define PC_SET_MAX_EVENTS 192
#define PC_SET_MAX_TERMS 256

/* PAPI's twelve terms of a derived event, on two kinds of CPU. */
#define PC_MAX_TERMS 24

#define PC_MODES (PMUCTR_EVENT_USER | PMUCTR_EVENT_KERNEL)

/* One hardware count. */
struct pc_term {
	uint64_t code; /* &pmuctr_event.code on a general counter; see below */
	uint64_t counters; /* where it may go; each exists on all of @kinds */
	uint16_t flags; /* PMUCTR_EVENT_*; with no mode, the set's domain */
	uint8_t kinds;
	/* These are 0 without PMUCTR_EVENT_SECOND. */
	uint8_t seconds; /* the second registers that it may have */
	uint32_t select; /* &pmuctr_event.select with the first of them */
};

static inline uint64_t pc_term_code(const struct pc_term *term)
{
	return term->flags & PMUCTR_EVENT_SECOND ? term->select : term->code;
}

/* The value of its second register, or 0. */
static inline uint64_t pc_term_second(const struct pc_term *term)
{
	return term->flags & PMUCTR_EVENT_SECOND ? term->code : 0;
}

/* Which second register an event has; and its value's modifier in a name. */
unsigned int pc_second_number(unsigned int kinds, uint32_t select);
const char *pc_second_modifier(const struct pc_term *term);

/* Equal terms of several events can share one counter. */
static inline bool pc_term_equal(const struct pc_term *a,
				 const struct pc_term *b)
{
	_Static_assert(sizeof(*a) == 3 * sizeof(uint64_t), "no padding");
	return a->code == b->code && a->counters == b->counters &&
	       !__builtin_memcmp(&a->flags, &b->flags, sizeof(uint64_t));
}

/*
 * Counts that take no counter: enum pmuctr_software, the running time, and the
 * page faults in a set's own modes.
 */
#define PC_SOFTWARE_TIME PMUCTR_SOFTWARE_COUNTS
#define PC_SOFTWARE_FAULTS (PC_SOFTWARE_TIME + 1)
#define PC_SOFTWARE_SOURCES (PC_SOFTWARE_FAULTS + 1)
/* The one source that the page has. */
#define PC_ON_PAGE (1U << PC_SOFTWARE_TIME)

static inline uint64_t pc_running_time(const struct pmuctr_counts *counts)
{
	uint64_t time = 0;

	for (int i = 0; i < PMUCTR_MAX_KINDS; i++)
		time += counts->time[i];
	return time;
}

/* @modes is the set's domain. */
void pc_software_counts(const struct pmuctr_counts *counts, unsigned int modes,
			uint64_t software[PC_SOFTWARE_SOURCES]);
/* Whether @sources, one bit each, need PMUCTR_CONFIG_TRACE. */
bool pc_software_is_traced(unsigned int sources, bool on_cpu);

struct pc_step;

/* Immutable, and valid until pc_events_shutdown(). */
struct pc_event {
	int code;
	uint8_t component;
	bool plain; /* its value is its one term; no need for pc_event_value() */
	bool additive; /* its value is the sum of its terms, one a kind */
	bool linear; /* a count, whose values may be added up; not a ratio */
	bool weighted; /* its value is the sum of its terms times @weights */
	bool fractional; /* its formula is worked in floating point */
	bool both_modes; /* it counts them both, whichever is asked for */
	uint8_t kinds; /* on other kinds of CPU it rests, by its definition */
	uint8_t software; /* the software sources that it uses, one bit each */
	uint16_t modes; /* the modes that any of its terms insists on */
	uint8_t term_count; /* 0 for a software event */
	const struct pc_term *terms; /* no two are equal */
	const struct pc_step *formula;
	int32_t weights[PC_MAX_TERMS];
	int32_t time_weight; /* likewise, for the running time */
};

/*
 * For PAPI_library_init(), and for PAPI_shutdown() once the sets are gone. A
 * child of fork() may call init again without shutdown. Init reads the event
 * files that the environment names. With no @pmu, @why_none is the reason.
 */
void pc_events_init(const struct pmuctr_info *pmu, const char *why_none);
/* With PMUCTR_INFO_FIT, what gives the counters that take a code on a kind. */
extern uint64_t (*pc_events_fit)(unsigned int kind, uint64_t code);
void pc_events_shutdown(void);

/*
 * Finds an event that this machine can count, or records why there is none:
 * PAPI_EINVAL, PAPI_ENOEVNT, PAPI_ECMP_DISABLED or PAPI_ENOINIT. Takes no lock
 * for an event that it has found before. For a name, call
 * PAPI_event_name_to_code() first.
 */
int pc_event_resolve(int code, const struct pc_event **event);

/* Whether they count the same, but perhaps for the modes in @any_modes. */
bool pc_events_alike(const struct pc_event *first,
		     const struct pc_event *second, unsigned int any_modes);

/* Its value is the running time, as that of perf::TASK-CLOCK is. */
static inline bool pc_event_is_clock(const struct pc_event *event)
{
	return !event->term_count && event->weighted && event->time_weight == 1;
}

/*
 * The value of @event, where its term i has counted counts[term_index[i]], or
 * counts[i] if @term_index is NULL. @software may be NULL if it uses none. Pass
 * differences, not totals: a formula need not be linear. Async-signal-safe.
 */
long long pc_event_value(const struct pc_event *event, const uint64_t *counts,
			 const uint8_t *term_index, const uint64_t *software);

enum pc_placement {
	PC_PLACE_IN_ORDER, /* term i on general counter i, if all can be */
	PC_PLACE_FROM_TOP, /* dedicated counters, then the highest general */
};

enum pc_fit {
	PC_NO_FIT = 0,
	PC_FIT,
	PC_FIT_IN_ORDER, /* only with PC_PLACE_IN_ORDER */
};

/*
 * Gives each of @count terms (at most PMUCTR_MAX_EVENTS) a counter, and any second
 * register, not in @taken, whenever that is possible, and fills all of events[i] for
 * terms[i], with no period. Terms that name no mode get @modes. When
 * PC_PLACE_IN_ORDER cannot have its order it takes dedicated counters, then the
 * lowest general ones. Records no error. Async-signal-safe.
 */
enum pc_fit pc_assign(const struct pc_term *terms, unsigned int count,
		      uint64_t taken, enum pc_placement placement,
		      unsigned int modes, struct pmuctr_event *events);

/* The counters that @events occupy, with pairs' odd halves and second registers. */
uint64_t pc_counters_used(const struct pmuctr_event *events,
			  unsigned int count);

/* The PAPI_USER_EVENTS_FILE option. The path is NULL if there is none. */
int pc_events_load_file(const char *path);
const char *pc_events_file(void);

/*
 * The processor's event of that name, which has no blanks around it. The first
 * records no error, and the second records why the first has failed.
 */
int pc_events_find(const char *name, int *event);
int pc_events_fail_to_find(const char *name);

/* PAPI_enum_event() for the processor, as papi.h has it. */
int pc_events_enumerate(int *event, int modifier);

/* All of pc_event_info() but what the event's component adds. */
struct event_info;
int pc_events_describe(int event, struct event_info *info);

/*
 * Gives the code of an event of another component than the processor's, the
 * same each time for one @name. Its one term has @meaning for a code, which is
 * the component's own business, and fits no counter. Records its error.
 */
int pc_events_enter(int component, const char *name, uint64_t meaning,
		    int *event);

/*
 * Fills num_preset_events, num_native_events and pmu_names. This starts
 * libpfm4, so call it when a program asks for the component, not at init.
 */
struct _papi_component_option;
void pc_events_describe_component(struct _papi_component_option *component);
