// SPDX-License-Identifier: GPL-2.0
/* The fuzzer's surveys: a start, a stop and reads, any of which may be flawed. */
#include <errno.h>
#include <linux/pmuctr.h>
#include <linux/pmuctr_survey.h>
#include <string.h>
#include <unistd.h>

#include "context.h"
#include "fuzz.h"
#include "pmu.h"

static int ask(int descriptor, unsigned long number, void *argument)
{
	static const int documented[] = {
		0,	EACCES,	    EADDRINUSE, EAGAIN, EBADF,	EBUSY,
		EDOM,	EEXIST,	    EFAULT,	EINVAL, EMLINK, ENODATA,
		ENODEV, ENOENT,	    ENOMEM,	ENOSPC, ENOTTY, ENXIO,
		EPERM,	EOPNOTSUPP, ERANGE,	ESRCH
	};
	int error = request(descriptor, number, one_in(30) ? NULL : argument);

	for (size_t i = 0; i < sizeof(documented) / sizeof(int); i++)
		if (error == documented[i])
			return error;
	fuzz_violation(strerrorname_np(error) ?: "an unknown errno");
	return error;
}

static bool start(int descriptor)
{
	/* Two that run often, one that does not exist, and one too deep to probe. */
	static const char names[][PMUCTR_SURVEY_NAME_SIZE] = {
		"ksys_mmap_pgoff", "hrtimer_nanosleep", "no_such_function",
		"pmuctr:after_step"
	};
	struct pmuctr_event event = usual_event(general_counters() - 1);
	struct pmuctr_survey_start start = {
		.flags = PMUCTR_SURVEY_REGIONS,
		.event_count = 1,
		.value_count = 1 + below(PMUCTR_SURVEY_MAX_EVENTS),
		.function_count = one_in(3) * below(3),
		.events = (uintptr_t)&event,
		.functions = (uintptr_t)names[below(3)],
		.weights = { { (int)fuzz_bits() } },
	};
	int error;

	event.flags = PMUCTR_EVENT_KERNEL;
	flaw(&event, sizeof(event), 8);
	flaw(&start, 4 * sizeof(__u32), 8);
	if (one_in(30))
		start.functions = 1;
	/* The tasks of other actors hold most counters. */
	while ((error = ask(descriptor, PMUCTR_IOC_SURVEY_START, &start)) ==
		       ENOSPC &&
	       event.counter)
		event.counter--;
	return !error;
}

void fuzz_survey(void)
{
	int descriptor = fuzz_any_descriptor();
	struct pmuctr_survey_stop stop;

	if (start(descriptor)) {
		fuzz_world->report.surveys++;
		if (geteuid())
			fuzz_violation("started a survey");
		fuzz_pause();
	}
	/* Now and then it is left to another thread, or to the last close. */
	if (!one_in(8))
		ask(descriptor, PMUCTR_IOC_SURVEY_STOP, &stop);
	for (int i = 0; i < 4; i++) {
		struct pmuctr_survey_read read = { .region = below(3),
						   .cpu = below(3) };

		flaw(&read, 2 * sizeof(__u32), 4);
		ask(descriptor, PMUCTR_IOC_SURVEY_READ, &read);
	}
}
