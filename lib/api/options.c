// SPDX-License-Identifier: BSD-3-Clause
/* PAPI_get_opt(), PAPI_set_opt() and their shorthands. */
#include <sys/time.h>

#include "api/api.h"
#include "base/version.h"
#include "overflow/watch.h"
#include "set/handle.h"
#include "system/system.h"

static const int timer_signals[] = {
	[ITIMER_REAL] = SIGALRM,
	[ITIMER_VIRTUAL] = SIGVTALRM,
	[ITIMER_PROF] = SIGPROF,
};

static int unknown_option(int option)
{
	if (option == PAPI_DATA_ADDRESS || option == PAPI_INSTR_ADDRESS)
		return pc_fail_because(
			PAPI_ENOSUPP,
			"no supported processor can restrict counting to a range of addresses");
	return pc_fail_because(PAPI_EINVAL, "%d is no option of this call",
			       option);
}

static int set_default(int index, int option, const PAPI_option_t *value)
{
	int error = pc_component_check(index);

	if (error)
		return error;
	if (!pc_components[index]->set_default)
		return pc_fail_because(
			PAPI_ENOSUPP,
			"component %d has no domains or granularities; the processor's is 0",
			index);
	return pc_components[index]->set_default(option, value);
}

static int set_time(int option, int ns, const PAPI_option_t *value)
{
	if (ns < 0)
		return pc_fail_because(
			PAPI_EINVAL,
			"%d ns is no interval; 0 selects the default", ns);
	if (option == PAPI_DEF_MPX_NS)
		return set_default(PC_CPU_COMPONENT, option, value);
	pc_poll_ns = ns ? ns : PC_DEFAULT_POLL_NS;
	return PAPI_OK;
}

static int set_itimer(const PAPI_option_t *value)
{
	int number = value->itimer.itimer_num, ns = value->itimer.ns;
	int error;

	if (number < ITIMER_REAL || number > ITIMER_PROF ||
	    value->itimer.itimer_sig != timer_signals[number])
		return pc_fail_because(
			PAPI_EINVAL,
			"give ITIMER_REAL with SIGALRM, ITIMER_VIRTUAL with SIGVTALRM, or ITIMER_PROF with SIGPROF");
	error = ns ? set_time(PAPI_DEF_ITIMER_NS, ns, value) : PAPI_OK;
	if (!error)
		pc_poll_timer = number;
	return error;
}

/* The handle in an option that belongs to one event set, or NULL. */
static const int *handle_in(int option, const PAPI_option_t *value)
{
	switch (option) {
	case PAPI_ATTACH:
	case PAPI_DETACH:
		return &value->attach.eventset;
	case PAPI_CPU_ATTACH:
		return &value->cpu.eventset;
	case PAPI_INHERIT:
		return &value->inherit.eventset;
	case PAPI_MULTIPLEX:
		return &value->multiplex.eventset;
	case PAPI_DOMAIN:
		return &value->domain.eventset;
	case PAPI_GRANUL:
		return &value->granularity.eventset;
	default:
		return NULL;
	}
}

static int set_library_option(int option, const PAPI_option_t *value)
{
	switch (option) {
	case PAPI_DEBUG:
		return pc_debug_set(&value->debug);
	case PAPI_DEFDOM:
		return set_default(value->defdomain.def_cidx, option, value);
	case PAPI_DEFGRN:
		return set_default(value->defgranularity.def_cidx, option,
				   value);
	case PAPI_DEF_MPX_NS:
		return set_time(option, value->multiplex.ns, value);
	case PAPI_DEF_ITIMER_NS:
		return set_time(option, value->itimer.ns, value);
	case PAPI_DEF_ITIMER:
		return set_itimer(value);
	case PAPI_USER_EVENTS_FILE:
		return pc_events_load_file(value->events_file);
	default:
		return unknown_option(option);
	}
}

int PAPI_set_opt(int option, PAPI_option_t *value)
{
	const int *handle;
	struct pc_set *set;
	int error;

	if (option != PAPI_DEBUG && !pc_initialized())
		return pc_fail(PAPI_ENOINIT);
	if (!value)
		return pc_fail(PAPI_EINVAL);
	handle = handle_in(option, value);
	if (!handle)
		return set_library_option(option, value);
	error = pc_set_get(*handle, PC_CHANGE | PC_IF_STOPPED | PC_IF_BOUND,
			   &set);
	return error ? error :
		       pc_set_put(set, set->component->set_option(set, option,
								  value));
}

/* The options that fill @value and belong to no event set. */
static int get_library_option(int option, PAPI_option_t *value)
{
	int timer = pc_poll_timer;

	switch (option) {
	case PAPI_DEBUG:
		pc_debug_get(&value->debug);
		return PAPI_OK;
	case PAPI_DEF_MPX_NS:
		value->multiplex.ns =
			pc_components[PC_CPU_COMPONENT]->query(option);
		return PAPI_OK;
	case PAPI_DEF_ITIMER_NS:
	case PAPI_DEF_ITIMER:
		value->itimer = (PAPI_itimer_option_t){ timer,
							timer_signals[timer],
							pc_poll_ns, 0 };
		return PAPI_OK;
	case PAPI_PRELOAD:
		value->preload = (PAPI_preload_info_t){ "LD_PRELOAD", ' ',
							"LD_LIBRARY_PATH",
							':' };
		return PAPI_OK;
	case PAPI_HWINFO:
		value->hw_info = (PAPI_hw_info_t *)PAPI_get_hardware_info();
		return PAPI_OK;
	case PAPI_EXEINFO:
		value->exe_info = (PAPI_exe_info_t *)PAPI_get_executable_info();
		return value->exe_info ? PAPI_OK : PAPI_ESYS;
	case PAPI_SHLIBINFO:
		value->shlib_info =
			(PAPI_shlib_info_t *)PAPI_get_shared_lib_info();
		return value->shlib_info ? PAPI_OK : PAPI_ESYS;
	case PAPI_USER_EVENTS_FILE:
		value->events_file = (char *)pc_events_file();
		return PAPI_OK;
	default:
		return unknown_option(option);
	}
}

int PAPI_get_cmp_opt(int option, PAPI_option_t *value, int component)
{
	int error = pc_initialized() ? pc_component_check(component) :
				       pc_fail(PAPI_ENOINIT);

	if (error)
		return error;
	switch (option) {
	case PAPI_MAX_HWCTRS:
	case PAPI_MAX_MPX_CTRS:
	case PAPI_DEFDOM:
	case PAPI_DEFGRN:
		return pc_components[component]->query ?
			       pc_components[component]->query(option) :
			       0;
	case PAPI_SHLIBINFO:
		return value ? get_library_option(option, value) :
			       pc_fail(PAPI_EINVAL);
	case PAPI_COMPONENTINFO:
		if (!value)
			return pc_fail(PAPI_EINVAL);
		value->cmp_info =
			(PAPI_component_info_t *)PAPI_get_component_info(
				component);
		return PAPI_OK;
	default:
		return unknown_option(option);
	}
}

int PAPI_get_opt(int option, PAPI_option_t *value)
{
	const struct pc_component *owner = pc_components[PC_CPU_COMPONENT];
	const int *handle;
	struct pc_set *set;
	int result;

	if (option == PAPI_LIB_VERSION)
		return pc_version;
	if (option != PAPI_DEBUG && !pc_initialized())
		return pc_fail(PAPI_ENOINIT);
	switch (option) {
	case PAPI_CLOCKRATE:
		return pc_cpu_max_mhz();
	case PAPI_MAX_CPUS:
		return pc_hardware_info()->ncpu;
	case PAPI_MAX_HWCTRS:
	case PAPI_MAX_MPX_CTRS:
	case PAPI_DEFDOM:
	case PAPI_DEFGRN:
	case PAPI_COMPONENTINFO:
		return PAPI_get_cmp_opt(option, value, PC_CPU_COMPONENT);
	default:
		break;
	}
	if (!value)
		return pc_fail(PAPI_EINVAL);
	handle = handle_in(option, value);
	if (!handle)
		return get_library_option(option, value);
	result = pc_set_get(*handle, PC_INSPECT, &set);
	if (result)
		return result;
	if (pc_set_state(set) >= PC_STOPPED)
		owner = set->component;
	result = owner->get_option(set, option, value);
	return pc_set_put(set, result);
}

int PAPI_num_cmp_hwctrs(int component)
{
	return PAPI_get_cmp_opt(PAPI_MAX_HWCTRS, NULL, component);
}

int PAPI_num_hwctrs(void)
{
	return PAPI_num_cmp_hwctrs(PC_CPU_COMPONENT);
}

int PAPI_set_cmp_domain(int domain, int component)
{
	PAPI_option_t value = { .defdomain = { .def_cidx = component,
					       .domain = domain } };

	return PAPI_set_opt(PAPI_DEFDOM, &value);
}

int PAPI_set_domain(int domain)
{
	return PAPI_set_cmp_domain(domain, PC_CPU_COMPONENT);
}

int PAPI_set_cmp_granularity(int granularity, int component)
{
	PAPI_option_t value = { .defgranularity = { .def_cidx = component,
						    .granularity =
							    granularity } };

	return PAPI_set_opt(PAPI_DEFGRN, &value);
}

int PAPI_set_granularity(int granularity)
{
	return PAPI_set_cmp_granularity(granularity, PC_CPU_COMPONENT);
}

int PAPI_attach(int handle, unsigned long tid)
{
	PAPI_option_t value = { .attach = { handle, tid } };

	return PAPI_set_opt(PAPI_ATTACH, &value);
}

int PAPI_detach(int handle)
{
	PAPI_option_t value = { .attach = { .eventset = handle } };

	return PAPI_set_opt(PAPI_DETACH, &value);
}

/* Multiplexing needs no preparation. */
int PAPI_multiplex_init(void)
{
	return PAPI_OK;
}

int PAPI_set_multiplex(int handle)
{
	PAPI_option_t value = { .multiplex = { .eventset = handle } };

	return PAPI_set_opt(PAPI_MULTIPLEX, &value);
}

/* PAPI answers "no" for a bad handle, where every other call fails. */
int PAPI_get_multiplex(int handle)
{
	int state = 0;

	pc_debug_suspend();
	PAPI_state(handle, &state);
	pc_debug_resume();
	return (state & PAPI_MULTIPLEXING) != 0;
}
