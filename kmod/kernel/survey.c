// SPDX-License-Identifier: GPL-2.0
/* The life of a survey. */
#include <linux/cpu.h>
#include <linux/nospec.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "kernel/kernel.h"
#include "kernel/survey.h"

/* Outside all other locks. It guards each session's survey too. */
static DEFINE_MUTEX(survey_lock);
/* Changes under that, with hotplug held off. */
static struct pmuctr_survey *running;
static enum cpuhp_state hotplug_state;

/* Not in the CPU's worker, whose cgroup would pay. A CPU that returns keeps its sums. */
static void prepare_station(struct pmuctr_survey *survey, unsigned int cpu)
{
	struct pmuctr_station *station =
		survey->stations[cpu] ?:
			kvzalloc_node(sizeof(*station), GFP_KERNEL_ACCOUNT,
				      cpu_to_node(cpu));

	if (!station)
		return;
	survey->stations[cpu] = station;
	station->survey = survey;
	station->set = survey->set;
	station->event_count = survey->request.event_count;
	station->depth = 0;
	station->strands[0].open = 0;
}

/* In a thread that is bound to the CPU. */
static long join(void *argument)
{
	struct pmuctr_survey *survey = argument;
	struct pmuctr_station *station =
		survey->stations[raw_smp_processor_id()];

	/* An interrupt must find the station ready. */
	barrier();
	this_cpu_write(pmuctr_station, station);
	if (station && !station->calibrated)
		WRITE_ONCE(station->calibrated, pmuctr_calibrate(station));
	if (!station || !station->calibrated)
		atomic_or(PMUCTR_SURVEY_MISSED_CPU, &survey->status);
	return 0;
}

/* Whoever uses a station has interrupts off, so nobody is using this one. */
static void leave(void *unused)
{
	this_cpu_write(pmuctr_station, NULL);
}

static int cpu_online_callback(unsigned int cpu)
{
	if (!running)
		return 0;
	prepare_station(running, cpu);
	return join(running);
}

static int cpu_offline_callback(unsigned int cpu)
{
	leave(NULL);
	return 0;
}

static void set_running(struct pmuctr_survey *survey)
{
	unsigned int cpu;

	cpus_read_lock();
	running = survey;
	if (survey) {
		for_each_online_cpu(cpu) {
			prepare_station(survey, cpu);
			work_on_cpu(cpu, join, survey);
		}
	} else {
		on_each_cpu(leave, NULL, true);
	}
	cpus_read_unlock();
}

static void close_set(struct pmuctr_survey *survey)
{
	u64 counts[SURVEY_EVENTS];

	if (pmuctr_kernel_fetch(survey->set, -1, counts))
		atomic_or(PMUCTR_SURVEY_REVOKED, &survey->status);
	pmuctr_kernel_close(survey->set);
	survey->set = NULL;
}

static void turn_off(struct pmuctr_survey *survey)
{
	WRITE_ONCE(survey->probing, false);
	static_branch_disable(&pmuctr_kernel_regions_on);
	pmuctr_functions_off(survey);
	set_running(NULL);
	pmuctr_strand_hooks_off();
	close_set(survey);
}

static int turn_on(struct pmuctr_survey *survey,
		   struct pmuctr_placement *placement)
{
	struct pmuctr_kernel_set *set = pmuctr_set_open(NULL, NULL, placement);
	int error;

	survey->request.taken = placement->taken;
	survey->request.refused = placement->refused;
	if (IS_ERR(set))
		return PTR_ERR(set);
	survey->set = set;
	error = pmuctr_strand_hooks_on();
	if (error) {
		close_set(survey);
		return error;
	}
	set_running(survey);
	if (survey->request.function_count)
		error = pmuctr_functions_on(survey);
	if (error) {
		turn_off(survey);
		return error;
	}
	if (survey->request.flags & PMUCTR_SURVEY_REGIONS)
		static_branch_enable(&pmuctr_kernel_regions_on);
	WRITE_ONCE(survey->probing, true);
	return 0;
}

void pmuctr_survey_free(struct pmuctr_survey *survey)
{
	unsigned int cpu;

	if (!survey)
		return;
	for_each_possible_cpu(cpu)
		kvfree(survey->stations[cpu]);
	kvfree(survey);
}

int pmuctr_survey_start(struct pmuctr_session *session,
			struct pmuctr_survey *survey,
			struct pmuctr_placement *placement)
{
	static unsigned long last_number;
	int error;

	mutex_lock(&survey_lock);
	survey->number = ++last_number;
	error = running ? -EEXIST : turn_on(survey, placement);
	if (!error) {
		pmuctr_survey_free(session->survey);
		session->survey = survey;
	}
	mutex_unlock(&survey_lock);
	return error;
}

/* Each as one of the CPUs that have measured it has it. */
static void tell_costs(const struct pmuctr_survey *survey,
		       struct pmuctr_survey_stop *results)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		const struct pmuctr_station *station = survey->stations[cpu];
		const struct pmuctr_survey_sums *calls;

		if (!station || !station->calibrated)
			continue;
		pmuctr_survey_weigh(survey, station->cost[false],
				    results->region_cost);
		calls = &station->rows[ROW_PROBE].undisturbed;
		if (calls->executions)
			pmuctr_survey_weigh(survey, (const u64 *)calls->least,
					    results->probe_cost);
	}
}

int pmuctr_survey_stop(struct pmuctr_session *session,
		       struct pmuctr_survey_stop *results)
{
	struct pmuctr_survey *survey;
	int error = -ESRCH;

	mutex_lock(&survey_lock);
	survey = session->survey;
	if (survey && survey == running) {
		turn_off(survey);
		results->status = atomic_read(&survey->status);
		results->region_count = atomic_read(&survey->name_count);
		tell_costs(survey, results);
		error = 0;
	}
	mutex_unlock(&survey_lock);
	return error;
}

static int read_row(const struct pmuctr_survey *survey,
		    struct pmuctr_survey_read *request)
{
	unsigned int region = request->region, cpu = request->cpu;
	struct pmuctr_station *station;
	struct pmuctr_row *row;

	if (!survey || survey == running)
		return -ESRCH;
	if (region >= atomic_read(&survey->name_count))
		return -EINVAL;
	if (cpu >= nr_cpu_ids)
		return -ERANGE;
	region = array_index_nospec(region, PMUCTR_SURVEY_MAX_REGIONS);
	station = survey->stations[array_index_nospec(cpu, nr_cpu_ids)];
	if (!station)
		return -ENODEV;
	row = &station->rows[FIRST_ROW + region];
	memcpy(request->name, survey->names[region].text,
	       sizeof(request->name));
	request->begun = local_read(&row->begun);
	request->missed = survey->names[region].missed;
	request->undisturbed = row->undisturbed;
	request->disturbed = row->disturbed;
	return 0;
}

int pmuctr_survey_read(struct pmuctr_session *session,
		       struct pmuctr_survey_read *request)
{
	int error;

	mutex_lock(&survey_lock);
	error = read_row(session->survey, request);
	mutex_unlock(&survey_lock);
	return error;
}

void pmuctr_survey_release(struct pmuctr_session *session)
{
	if (!session->survey)
		return;
	mutex_lock(&survey_lock);
	if (session->survey == running)
		turn_off(running);
	mutex_unlock(&survey_lock);
	pmuctr_survey_free(session->survey);
}

int __init pmuctr_surveys_init(void)
{
	int state = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN,
					      "pmuctr/survey:online",
					      cpu_online_callback,
					      cpu_offline_callback);

	if (state < 0)
		return state;
	hotplug_state = state;
	return 0;
}

void pmuctr_surveys_exit(void)
{
	cpuhp_remove_state_nocalls(hotplug_state);
}
