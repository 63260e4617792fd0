/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A component is this table of operations. Those that return an int return
 * PAPI's code, and record an error. A component with no events, and so no sets,
 * fills in only @info. One whose values belong to no thread takes most of its
 * operations from set/ambient.h.
 */
#pragma once

#include <papi.h>
#include <stdbool.h>
#include <stddef.h>

struct pc_event;
struct pc_set;
struct pmuctr_overflow;

/* What a value is, if not an integer that counts from the start. */
enum pc_nature {
	PC_REAL = 1, /* the bits of a double */
	PC_INSTANT = 2, /* a state, which no start or reset changes */
	PC_ADDRESS = 4, /* of memory that the reader must free */
	PC_UNSETTLED =
		8, /* nothing provides it just now; its nature may change */
	PC_MUST_EXCEED = 16, /* it does not overflow by reaching a threshold */
};

#define PC_NOT_MINE 1

struct pc_component {
	PAPI_component_info_t *info;
	/* Fills the rest of @info, when a program first asks for it. */
	void (*describe)(void);
	/* The same at each asking, with no lock held, for what may change. */
	void (*refresh)(void);

	/*
	 * These four are for events that pc_events_enter() has made; events/ is
	 * the processor's. @name has lost the component's own prefix, if it was
	 * @prefixed. If it was not, the answer may be PC_NOT_MINE.
	 */
	int (*find)(const char *name, bool prefixed, int *event);
	/* The first event, or the one @after; past the last, PAPI_EINVAL. */
	int (*next)(const struct pc_event *after, int *event);
	/* Bits of enum pc_nature. Async-signal-safe. */
	unsigned int (*nature)(const struct pc_event *event);
	/* Adds the texts, the units and the location. */
	void (*event_info)(const struct pc_event *event,
			   PAPI_event_info_t *info);

	/*
	 * Init disables the component if it is not @wanted or cannot count. Any
	 * but the processor's must get ready by itself when it is first used:
	 * until then these four are not called, so that they cost nobody.
	 */
	int (*init)(bool wanted);
	void (*shutdown)(void);
	void (*after_fork)(void);
	/* The calling thread ends or unregisters, or shuts the library down. */
	void (*leave_thread)(void);
	/* PAPI_MAX_HWCTRS, _MAX_MPX_CTRS, _DEFDOM, _DEFGRN or _DEF_MPX_NS. */
	int (*query)(int option);
	int (*set_default)(int option, const PAPI_option_t *value);

	/*
	 * The rest get a locked set, on any thread. The set's part has
	 * @part_size bytes: zeros at the first bind, and later as it was left.
	 */
	size_t part_size;
	int (*bind)(struct pc_set *set);
	void (*unbind)(struct pc_set *set);
	/* Whether the set, which has just gained its terms, takes @event. */
	int (*admit)(struct pc_set *set, const struct pc_event *event);
	/* The events or options change: what follows from them is stale. */
	void (*change)(struct pc_set *set);
	/* In place of stop and release, in the child of a fork. */
	void (*forked)(struct pc_set *set);
	int (*set_option)(struct pc_set *set, int option,
			  const PAPI_option_t *value);
	int (*get_option)(const struct pc_set *set, int option,
			  PAPI_option_t *value);
	/* The component's bits of PAPI_state(). Async-signal-safe. */
	int (*state_bits)(const struct pc_set *set);

	/*
	 * A run is claim, start, reads, stop and release; a failed start goes
	 * straight to release. @values has an element for each event, filled
	 * on success and with PAPI_ECLOST, which says that they are short.
	 */
	int (*claim)(struct pc_set *set);
	int (*start)(struct pc_set *set);
	/*
	 * The values since the start or the last @reset. Async-signal-safe:
	 * without @reset it may interrupt any call on the set, itself included.
	 * For a plain reset @values is NULL, and short counts are no error.
	 */
	int (*read)(struct pc_set *set, long long *values, bool reset);
	/*
	 * The same since the start, whatever the resets, and with 0 for an
	 * address, or for an event that nothing has provided.
	 */
	int (*totals)(struct pc_set *set, long long *values);
	/* PAPI_write(). Without it, the set adds the values to later ones. */
	int (*write)(struct pc_set *set, const long long *values);
	/* The last values. Counting is over even if it fails. */
	int (*stop)(struct pc_set *set, long long *values);
	void (*release)(struct pc_set *set);
	/* Whether a running set counts a thread that is not the caller. */
	bool (*runs_elsewhere)(const struct pc_set *set);

	/* These are as in set/mark.h, for a running set that may need marks. */
	size_t (*mark_size)(const struct pc_set *set);
	int (*mark)(struct pc_set *set, void *mark);
	void (*between)(const struct pc_set *set, const void *then,
			const void *now, long long *values);
	/* As pmuctr_counted_share(), if set->estimates. */
	int (*shares)(const struct pc_set *set, double *shares);

	/* These two serve set->loan. A false @reclaim must be repeated. */
	void (*lend)(struct pc_set *set);
	bool (*reclaim)(struct pc_set *set, bool to_change);

	/* Whether the set's events may be armed; the next two only if so. */
	int (*check_overflow)(const struct pc_set *set);
	/* The set that the calling thread runs, or NULL. Async-signal-safe. */
	struct pc_set *(*running)(void);
	/*
	 * For each term, its overflows since the start. Async-signal-safe.
	 * Without it, every armed event is polled.
	 */
	const volatile struct pmuctr_overflow *(*overflows)(
		const struct pc_set *set);
};
