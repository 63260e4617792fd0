// SPDX-License-Identifier: BSD-3-Clause
#include "base/scale.h"

int64_t pc_scale(const struct pc_tally *then, const struct pc_tally *now)
{
	const struct pc_tally span = {
		.count = now->count - then->count,
		.ran = now->ran - then->ran,
		.elapsed = now->elapsed - then->elapsed,
	};
	const struct pc_tally *rate = span.ran >= PC_SCALE_EVIDENCE_NS ? &span :
									 now;
	unsigned __int128 estimate = span.count;

	if (rate->ran && span.elapsed > span.ran) {
		unsigned __int128 unseen = span.elapsed - span.ran;

		estimate += (unseen * rate->count + rate->ran / 2) / rate->ran;
	}
	return estimate < INT64_MAX ? (int64_t)estimate : INT64_MAX;
}
