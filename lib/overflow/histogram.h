/* SPDX-License-Identifier: BSD-3-Clause */
/* The buckets of PAPI_profil() and PAPI_sprofil(). */
#pragma once

#include <papi.h>
#include <stdint.h>

struct pc_histogram {
	int flags;
	unsigned int bucket_bytes;
	uint64_t random;
	int region_count;
	PAPI_sprofil_t regions[]; /* by falling pr_off */
};

/*
 * Checks the arguments and copies the descriptions of the regions. The result
 * is for free(); the buffers stay the caller's.
 */
int pc_histogram_create(struct pc_histogram **result,
			const PAPI_sprofil_t *regions, int count, int flags);

/*
 * Records @samples samples at @pc, which together stand for @periods
 * thresholds. Async-signal-safe. Threads may share buffers, but not @histogram.
 */
void pc_histogram_add(struct pc_histogram *histogram, uintptr_t pc,
		      uint64_t samples, uint64_t periods);
