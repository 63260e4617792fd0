/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Intervals of a running set that may nest or overlap. The difference of two
 * reads will not do for those if the values are estimates or ratios. A mark is
 * a snapshot of what lies behind the values, aligned like a uint64_t.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Constant while the set runs; 0 if differences of reads are right. */
size_t pc_set_mark_size(int handle);

/* Both return PAPI's code. With PAPI_ECLOST the mark is filled, but short. */
int pc_set_mark(int handle, void *mark);

/* @then may be NULL, for the set's last start or reset. */
int pc_set_between(int handle, const void *then, const void *now,
		   long long *values);

/*
 * The values since the start, with no address among them. Event i's is the bits
 * of a double if @real[i], and else an integer, whatever its own nature.
 */
int pc_set_totals(int handle, const bool *real, long long *values);
