/* SPDX-License-Identifier: GPL-2.0 */
/* What a thread can learn by reading every counter, its own or not. */
#ifndef KMOD_VIEW_H
#define KMOD_VIEW_H

#include "context.h"

/* Ten times as many events as any onlooker causes itself. */
#define SECRET_PASSES 1000000ULL

struct view {
	uint64_t readable; /* one bit for each counter */
	uint64_t events[PMUCTR_MAX_COUNTERS];
};

void look_at_counters(struct view *view);
/* Whether it is that of a thread with user access, which counts on counter 0. */
bool has_access(const struct view *view);
/* Is it blank, but for up to @own events on counter 0?  If not, it says how. */
bool shows_at_most(const struct view *view, uint64_t own);

/* Configures each of @counters that exists, fixed ones too, for those modes. */
void count_secrets(struct context *context, uint64_t counters, __u16 modes);
/* Makes many events in both modes. */
void make_secrets(void);

#endif
