// SPDX-License-Identifier: GPL-2.0
/* The requests of <linux/pmuctr_survey.h>: copying in and out, with no lock. */
#include <linux/capability.h>
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "access.h"
#include "kernel/kernel.h"
#include "kernel/survey.h"

static int fetch(void *to, size_t size, const void __user *from, size_t given)
{
	return given < size ? -EINVAL :
			      copy_struct_from_user(to, size, from, given);
}

static int check_start(const struct pmuctr_survey_start *request)
{
	if (request->flags & ~PMUCTR_SURVEY_REGIONS || request->reserved ||
	    !(request->flags || request->function_count) ||
	    !request->event_count || request->event_count > SURVEY_EVENTS ||
	    !request->value_count || request->value_count > SURVEY_EVENTS ||
	    request->function_count > PMUCTR_SURVEY_MAX_FUNCTIONS)
		return -EINVAL;
	if (!pmuctr_may_count_cpu() ||
	    (request->function_count && !capable(CAP_SYS_ADMIN)))
		return -EACCES;
	return 0;
}

static int fetch_functions(struct pmuctr_survey *survey)
{
	const char __user *names = u64_to_user_ptr(survey->request.functions);
	unsigned int i, count = survey->request.function_count;

	for (i = 0; i < count; i++, names += PMUCTR_SURVEY_NAME_SIZE) {
		char *text = survey->names[i].text;

		if (copy_from_user(text, names, PMUCTR_SURVEY_NAME_SIZE))
			return -EFAULT;
		if (!*text || !memchr(text, 0, PMUCTR_SURVEY_NAME_SIZE))
			return -EINVAL;
	}
	atomic_set(&survey->name_count, count);
	return 0;
}

static int fetch_events(const struct pmuctr_survey_start *request,
			struct pmuctr_placement *placement)
{
	unsigned int i;

	placement->count = request->event_count;
	if (copy_from_user(placement->events, u64_to_user_ptr(request->events),
			   array_size(placement->count,
				      sizeof(*placement->events))))
		return -EFAULT;
	/* Such an event is meant for a new kind of CPU too. */
	for (i = 0; i < placement->count; i++)
		if (placement->events[i].kinds == BIT(pmuctr_kind_count()) - 1)
			placement->everywhere |= BIT(i);
	return 0;
}

static noinline int start(struct pmuctr_session *session,
			  struct pmuctr_survey_start __user *argument,
			  size_t size)
{
	struct pmuctr_placement placement = {};
	struct pmuctr_survey_start request;
	struct pmuctr_survey *survey;
	int error;

	error = fetch(&request, sizeof(request), argument, size) ?:
			check_start(&request)			 ?:
			fetch_events(&request, &placement);
	if (error)
		return error;
	survey = kvzalloc(struct_size(survey, stations, nr_cpu_ids),
			  GFP_KERNEL_ACCOUNT);
	if (!survey)
		return -ENOMEM;
	survey->request = request;
	error = fetch_functions(survey) ?:
			pmuctr_survey_start(session, survey, &placement);
	if (!error)
		return 0;
	if (put_user(survey->request.taken, &argument->taken) ||
	    put_user(survey->request.refused, &argument->refused))
		error = -EFAULT;
	pmuctr_survey_free(survey);
	return error;
}

static int stop(struct pmuctr_session *session, void __user *argument,
		size_t size)
{
	struct pmuctr_survey_stop results = {};
	int error;

	if (size < sizeof(results))
		return -EINVAL;
	error = pmuctr_survey_stop(session, &results);
	if (!error &&
	    (copy_to_user(argument, &results, sizeof(results)) ||
	     clear_user(argument + sizeof(results), size - sizeof(results))))
		return -EFAULT;
	return error;
}

static noinline int read(struct pmuctr_session *session, void __user *argument,
			 size_t size)
{
	struct pmuctr_survey_read request;
	int error = fetch(&request, sizeof(request), argument, size) ?:
			    pmuctr_survey_read(session, &request);

	if (!error && copy_to_user(argument, &request, sizeof(request)))
		return -EFAULT;
	return error;
}

int pmuctr_survey_ioctl(struct pmuctr_session *session, unsigned int request,
			void __user *argument)
{
	switch (request & ~IOCSIZE_MASK) {
	case PMUCTR_IOC_SURVEY_START & ~IOCSIZE_MASK:
		return start(session, argument, _IOC_SIZE(request));
	case PMUCTR_IOC_SURVEY_STOP & ~IOCSIZE_MASK:
		return stop(session, argument, _IOC_SIZE(request));
	case PMUCTR_IOC_SURVEY_READ & ~IOCSIZE_MASK:
		return read(session, argument, _IOC_SIZE(request));
	default:
		return -ENOTTY;
	}
}
