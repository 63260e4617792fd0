// SPDX-License-Identifier: BSD-3-Clause
#include "events/perf_names.h"

#include <string.h>

#include "base/text.h"
#include "events/catalog.h"
#include "events/name.h"

uint64_t pc_perf_core(unsigned int kind)
{
	uint64_t bit = 1;

	for (const char *word = pc_perf_cores; *word; bit <<= 1) {
		size_t length = strcspn(word, " ");

		if (pc_word_in(word, length, pc_kind_name(kind)))
			return bit;
		word += length + strspn(word + length, " ");
	}
	return 0;
}

const struct pc_perf_event *pc_perf_event(uint64_t cores, const char *name)
{
	for (unsigned int i = 0; i < pc_perf_event_count; i++) {
		const struct pc_perf_event *event = &pc_perf_events[i];

		if ((event->cores & cores) &&
		    pc_name_equal(pc_perf_strings + event->name, name))
			return event;
	}
	return NULL;
}

bool pc_some_core_has(const char *text)
{
	struct pc_name name;

	if (pc_name_parse(text, &name) || name.refusal)
		return false;
	/* The table lacks the offcore events of the newest cores. */
	return pc_name_after(name.unfiltered, "OCR:") ||
	       pc_name_after(name.unfiltered, "OFFCORE_RESPONSE:") ||
	       pc_perf_event(UINT64_MAX, name.unfiltered);
}
