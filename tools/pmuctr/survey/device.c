// SPDX-License-Identifier: BSD-3-Clause
/* The requests of <linux/pmuctr_survey.h>. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

#include "common/events.h"
#include "pmuctr/survey/survey.h"

#define MAX_TERMS PMUCTR_SURVEY_MAX_EVENTS
#define NO_ROOM \
	"these events do not fit on the counters at once, and regions cannot be multiplexed; choose fewer"

/* Fills @terms and the weights. Equal terms of several events share a counter. */
static void list_terms(const struct survey *survey, struct pc_term *terms,
		       struct pmuctr_survey_start *start)
{
	start->value_count = survey->column_count;
	for (int c = 0; c < survey->column_count; c++) {
		const struct pc_event *event =
			resolve_event(survey->columns[c].event->code);

		for (int t = 0; t < event->term_count; t++) {
			unsigned int i = 0;

			while (i < start->event_count &&
			       !pc_term_equal(&terms[i], &event->terms[t]))
				i++;
			if (i == MAX_TERMS)
				die(NO_ROOM);
			terms[i] = event->terms[t];
			start->event_count = MAX(start->event_count, i + 1);
			start->weights[c][i] += event->weights[t];
		}
	}
}

static _Noreturn void die_of_start(const struct request *request, int error,
				   const struct pmuctr_survey_start *start)
{
	struct pmuctr_config config = { .events = start->events,
					.refused = start->refused };

	switch (error) {
	case EEXIST:
		die("another 'pmuctr stat' is counting the kernel's regions or functions; wait for it to end");
	case ENOTTY:
		die("the loaded module is older than this command; run 'sudo modprobe -r pmuctr; sudo modprobe pmuctr'");
	case EACCES:
		die("probing a function needs CAP_SYS_ADMIN; use sudo");
	case ENXIO:
		die("this kernel lacks CONFIG_KPROBES or refuses return probes; boot another, or put a region into the function and use --kernel-regions");
	case EKEYREJECTED:
		die("this kernel is locked down against probes; boot it without lockdown=confidentiality");
	case ENOENT:
		die_of_missing_function(request, start->refused);
	case EDOM:
		die("the kernel does not let %s be probed, as it is no function or one that probes rely on; count a caller, or put a region into it",
		    request->functions[start->refused]);
	case EALREADY:
		die("%s is another name of a function that is in the list already; leave one out",
		    request->functions[start->refused]);
	default:
		check(pc_driver_fail_config(-error, &config),
		      "count in the kernel");
		abort();
	}
}

void start_survey(struct survey *survey)
{
	static char names[PMUCTR_SURVEY_MAX_FUNCTIONS][PMUCTR_SURVEY_NAME_SIZE];
	const struct request *request = survey->request;
	struct pmuctr_event events[MAX_TERMS];
	struct pmuctr_survey_start start = {
		.flags = request->kernel_regions ? PMUCTR_SURVEY_REGIONS : 0,
		.function_count = request->function_count,
		.events = (uintptr_t)events,
		.functions = (uintptr_t)names,
	};
	struct pc_term terms[MAX_TERMS];
	uint64_t taken = 0;

	list_terms(survey, terms, &start);
	for (int i = 0; i < request->function_count; i++)
		snprintf(names[i], sizeof(*names), "%s", request->functions[i]);
	survey->device = open(PMUCTR_DEVICE, O_RDWR | O_CLOEXEC);
	if (survey->device < 0)
		die("cannot open " PMUCTR_DEVICE ": %s", strerror(errno));

	/* Each refusal tells of more counters to avoid. */
	while (pc_assign(terms, start.event_count, taken, PC_PLACE_FROM_TOP,
			 request->modes, events)) {
		if (!ioctl(survey->device, PMUCTR_IOC_SURVEY_START, &start))
			return;
		if (errno != ENOSPC || !(start.taken & ~taken))
			die_of_start(request, errno, &start);
		taken |= start.taken;
	}
	if (taken)
		die_of_start(request, ENOSPC, &start);
	die(NO_ROOM);
}

static void add_sums(struct pmuctr_survey_sums *to,
		     const struct pmuctr_survey_sums *sums)
{
	for (int i = 0; sums->executions && i < PMUCTR_SURVEY_MAX_EVENTS; i++) {
		to->total[i] += sums->total[i];
		to->least[i] = to->executions ?
				       MIN(to->least[i], sums->least[i]) :
				       sums->least[i];
		to->most[i] = to->executions ? MAX(to->most[i], sums->most[i]) :
					       sums->most[i];
	}
	to->executions += sums->executions;
	to->interruptions += sums->interruptions;
}

static int compare_findings(const void *first, const void *second)
{
	const struct finding *a = first, *b = second;

	return strcmp(a->name, b->name)		       ?:
		       a->is_function - b->is_function ?:
							 a->cpu - b->cpu;
}

/* An execution on a kind of CPU where the event rests has added nothing. */
static void note_kind(struct survey *survey, unsigned int cpu)
{
	struct pmuctr_cpu_kind kind = { .cpu = cpu };

	if (ioctl(survey->device, PMUCTR_IOC_CPU_KIND, &kind))
		die("cannot ask about CPU %u: %s", cpu, strerror(errno));
	for (int c = 0; c < survey->column_count; c++)
		survey->columns[c].incomplete |=
			!(survey->columns[c].event->kinds >> kind.kind & 1);
}

static bool is_wanted(const struct request *request, unsigned int cpu)
{
	return !request->cpus.count || has_number(&request->cpus, (int)cpu);
}

static struct finding *add_finding(struct survey *survey,
				   const struct pmuctr_survey_read *row,
				   int cpu)
{
	struct finding *finding;

	survey->findings = resize(survey->findings, survey->finding_count + 1,
				  sizeof(*finding));
	finding = &survey->findings[survey->finding_count++];
	*finding = (struct finding){ .is_function =
					     (int)row->region <
					     survey->request->function_count,
				     .cpu = cpu };
	memcpy(finding->name, row->name, sizeof(finding->name));
	return finding;
}

/* A region that was never measured gets a finding all the same. */
static void collect_region(struct survey *survey, unsigned int region)
{
	bool per_cpu = survey->request->breakdown == PER_CPU;
	struct pmuctr_survey_read row = { .region = region };
	int first = survey->finding_count;
	struct finding *finding = NULL;
	long long unmeasured = 0;

	for (;; row.cpu++) {
		uint64_t ended;

		if (ioctl(survey->device, PMUCTR_IOC_SURVEY_READ, &row)) {
			if (errno == ERANGE)
				break;
			if (errno != ENODEV)
				die("cannot read the sums: %s",
				    strerror(errno));
			continue;
		}
		ended = row.undisturbed.executions + row.disturbed.executions;
		unmeasured += (long long)(row.begun - ended);
		if (!ended || !is_wanted(survey->request, row.cpu))
			continue;
		note_kind(survey, row.cpu);
		if (per_cpu || !finding)
			finding = add_finding(survey, &row,
					      per_cpu ? (int)row.cpu : -1);
		add_sums(&finding->undisturbed, &row.undisturbed);
		add_sums(&finding->disturbed, &row.disturbed);
	}
	if (!finding)
		add_finding(survey, &row, -1);
	survey->findings[first].unmeasured = unmeasured + (long long)row.missed;
}

void stop_survey(struct survey *survey)
{
	if (ioctl(survey->device, PMUCTR_IOC_SURVEY_STOP, &survey->results))
		die("cannot stop counting: %s", strerror(errno));
	for (unsigned int i = 0; i < survey->results.region_count; i++)
		collect_region(survey, i);
	if (survey->findings)
		qsort(survey->findings, survey->finding_count,
		      sizeof(*survey->findings), compare_findings);
	close(survey->device);
}
