/* SPDX-License-Identifier: BSD-3-Clause */
/* One counter for the calling thread, through /dev/pmuctr and no library. */
#ifndef COURSE_DEVICE_H
#define COURSE_DEVICE_H

#include <linux/pmuctr.h>
#include <stdint.h>

#include "verdict.h"

struct counter {
	int fd;
	uint32_t context;
	struct pmuctr_info info;
	volatile struct pmuctr_hint hint;
	const volatile struct pmuctr_page *page;
};

enum event {
	INSTRUCTIONS,
	BRANCHES,
};

/* All of these end the program if they fail. */
void counter_open(struct counter *counter);

/* For another thread: a context of its own, on the descriptor of @first. */
void counter_open_beside(struct counter *counter, const struct counter *first);

/* The number that this processor's manual gives the event. */
uint64_t event_code(const struct counter *counter, enum event event);

/* @event on hardware counter @number, in PMUCTR_EVENT_USER, _KERNEL or both. */
struct pmuctr_event event_on(const struct counter *counter, uint8_t number,
			     enum event event, uint16_t modes);

/* Counts @event from zero, on hardware counter 0. */
void counter_configure(struct counter *counter, enum event event,
		       uint16_t modes);

/* The page's sequence, which must be even. */
uint32_t counter_sequence(const struct counter *counter);

/* Asks the kernel. */
int64_t counter_read(const struct counter *counter);

/* Keeps the thread, and its children, on its present CPU; returns which. */
int stay_on_this_cpu(void);

#endif
