// SPDX-License-Identifier: BSD-3-Clause
/* PAPI_get_opt(), PAPI_set_opt() and their shorthands. */
#include <sys/time.h>

#include "set/component.h"
#include "base/error.h"
#include "cpu/part.h"
#include "base/library.h"
#include "system/system.h"

#define DEFAULT_NS 10000000

static atomic_int multiplex_ns = DEFAULT_NS;
static atomic_int itimer_number = ITIMER_PROF;
static atomic_int itimer_signal = SIGPROF;
static atomic_int itimer_ns = DEFAULT_NS;

int pc_default_multiplex_ns(void)
{
	return multiplex_ns;
}

PAPI_itimer_option_t pc_default_itimer(void)
{
	return (PAPI_itimer_option_t){ itimer_number, itimer_signal, itimer_ns,
				       0 };
}

static int unknown_option(int option)
{
	if (option == PAPI_DATA_ADDRESS || option == PAPI_INSTR_ADDRESS)
		return pc_fail_because(
			PAPI_ENOSUPP,
			"no supported processor can restrict counting to a range of addresses");
	return pc_fail_because(PAPI_EINVAL, "%d is no option of this call",
			       option);
}

/* Narrows PAPI_DOM_ALL to what the caller may count; @refusal is for the rest. */
static int check_domain(int *domain, int invalid, int refusal)
{
	int available;

	if (*domain < PAPI_DOM_MIN || *domain > PAPI_DOM_MAX)
		return pc_fail_because(
			invalid,
			"%#x is no domain; combine PAPI_DOM_USER and PAPI_DOM_KERNEL",
			*domain);
	available = pc_available_domains();
	if (*domain == PAPI_DOM_ALL)
		*domain = available;
	if ((*domain & PAPI_DOM_OTHER) || *domain == PAPI_DOM_SUPERVISOR)
		return pc_fail_because(
			refusal,
			"the counters tell only user mode from kernel mode; combine PAPI_DOM_USER and PAPI_DOM_KERNEL");
	if (*domain & ~available)
		return pc_fail_because(
			refusal,
			"counting kernel mode needs CAP_PERFMON; run as root, or have the administrator load the module with allow_kernel=1");
	return PAPI_OK;
}

static int check_granularity(int granularity)
{
	if (granularity == PAPI_GRN_THR || granularity == PAPI_GRN_SYS)
		return PAPI_OK;
	return pc_fail_because(
		PAPI_EINVAL,
		"the granularities are PAPI_GRN_THR and PAPI_GRN_SYS; to count a whole process, set PAPI_INHERIT before it creates its threads");
}

static int check_counting_component(int component)
{
	int error = pc_component_check(component);

	if (!error && component != PC_CPU_COMPONENT)
		return pc_fail_because(
			PAPI_ENOSUPP,
			"component %d counts nothing; the processor's is 0",
			component);
	return error;
}

static int set_default_domain(PAPI_domain_option_t option)
{
	int error = check_counting_component(option.def_cidx);

	if (!error)
		error = check_domain(&option.domain, PAPI_EINVAL, PAPI_ENOSUPP);
	if (!error)
		pc_domain_default = option.domain;
	return error;
}

static int set_default_granularity(PAPI_granularity_option_t option)
{
	int error = check_counting_component(option.def_cidx);

	if (!error)
		error = check_granularity(option.granularity);
	if (!error)
		pc_granularity_default = option.granularity;
	return error;
}

static int set_time(atomic_int *setting, int ns)
{
	if (ns < 0)
		return pc_fail_because(
			PAPI_EINVAL,
			"%d ns is no interval; 0 selects the default", ns);
	*setting = ns ? ns : DEFAULT_NS;
	return PAPI_OK;
}

static int set_itimer(const PAPI_itimer_option_t *option)
{
	static const int signals[] = {
		[ITIMER_REAL] = SIGALRM,
		[ITIMER_VIRTUAL] = SIGVTALRM,
		[ITIMER_PROF] = SIGPROF,
	};
	int number = option->itimer_num;
	int error;

	if (number < ITIMER_REAL || number > ITIMER_PROF ||
	    option->itimer_sig != signals[number])
		return pc_fail_because(
			PAPI_EINVAL,
			"give ITIMER_REAL with SIGALRM, ITIMER_VIRTUAL with SIGVTALRM, or ITIMER_PROF with SIGPROF");
	error = option->ns ? set_time(&itimer_ns, option->ns) : PAPI_OK;
	if (!error) {
		itimer_number = number;
		itimer_signal = option->itimer_sig;
	}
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

static int set_domain(struct pc_set *set, int domain)
{
	int error = check_domain(&domain, PAPI_EINVAL_DOM, PAPI_EINVAL_DOM);

	if (!error) {
		pc_set_invalidate(set);
		set->domain = domain;
	}
	return error;
}

static int change_set(struct pc_set *set, int option,
		      const PAPI_option_t *value)
{
	int error;

	switch (option) {
	case PAPI_ATTACH:
		return pc_set_attach(set, value->attach.tid);
	case PAPI_DETACH:
		return pc_set_detach(set);
	case PAPI_CPU_ATTACH:
		return pc_set_attach_cpu(set, value->cpu.cpu_num);
	case PAPI_INHERIT:
		return pc_set_inherit(set, value->inherit.inherit);
	case PAPI_MULTIPLEX:
		return pc_set_multiplex(set, value->multiplex.ns,
					value->multiplex.flags);
	case PAPI_DOMAIN:
		return set_domain(set, value->domain.domain);
	default:
		error = check_granularity(value->granularity.granularity);
		return error ? error :
			       pc_set_granularity(
				       set, value->granularity.granularity);
	}
}

static int set_library_option(int option, const PAPI_option_t *value)
{
	switch (option) {
	case PAPI_DEBUG:
		return pc_debug_set(&value->debug);
	case PAPI_DEFDOM:
		return set_default_domain(value->defdomain);
	case PAPI_DEFGRN:
		return set_default_granularity(value->defgranularity);
	case PAPI_DEF_MPX_NS:
		return set_time(&multiplex_ns, value->multiplex.ns);
	case PAPI_DEF_ITIMER_NS:
		return set_time(&itimer_ns, value->itimer.ns);
	case PAPI_DEF_ITIMER:
		return set_itimer(&value->itimer);
	case PAPI_USER_EVENTS_FILE:
		return value->events_file ?
			       pc_events_load_file(value->events_file) :
			       pc_fail(PAPI_EINVAL);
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
	error = pc_set_get_bound(*handle, PC_CHANGE_STOPPED, &set);
	if (error)
		return error;
	error = change_set(set, option, value);
	pc_set_put(set);
	return error;
}

static int describe_set(const struct pc_set *set, int option,
			PAPI_option_t *value)
{
	bool attached = set->state & PAPI_ATTACHED;
	bool on_cpu = set->state & PAPI_CPU_ATTACHED;
	bool multiplexed = set->state & PAPI_MULTIPLEXING;

	switch (option) {
	case PAPI_ATTACH:
	case PAPI_DETACH:
		value->attach.tid = attached ? set->target_id : 0;
		return attached == (option == PAPI_ATTACH);
	case PAPI_CPU_ATTACH:
		value->cpu.cpu_num = on_cpu ? set->target_id : 0;
		return on_cpu;
	case PAPI_MULTIPLEX:
		value->multiplex.ns = multiplexed ? set->multiplex_ns : 0;
		value->multiplex.flags = multiplexed ? set->multiplex_flags : 0;
		return multiplexed;
	case PAPI_INHERIT:
		value->inherit.inherit = set->inherit;
		return PAPI_OK;
	case PAPI_DOMAIN:
		value->domain.domain = set->bound ? set->domain :
						    pc_default_domain();
		return PAPI_OK;
	default:
		value->granularity.granularity =
			set->bound ? set->granularity :
				     pc_default_granularity();
		return PAPI_OK;
	}
}

/* The options that fill @value and belong to no event set. */
static int get_library_option(int option, PAPI_option_t *value)
{
	switch (option) {
	case PAPI_DEBUG:
		pc_debug_get(&value->debug);
		return PAPI_OK;
	case PAPI_DEF_MPX_NS:
		value->multiplex.ns = multiplex_ns;
		return PAPI_OK;
	case PAPI_DEF_ITIMER_NS:
	case PAPI_DEF_ITIMER:
		value->itimer = pc_default_itimer();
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
	bool is_cpu = component == PC_CPU_COMPONENT;
	int error = pc_initialized() ? pc_component_check(component) :
				       pc_fail(PAPI_ENOINIT);

	if (error)
		return error;
	switch (option) {
	case PAPI_MAX_HWCTRS:
		return PAPI_num_cmp_hwctrs(component);
	case PAPI_MAX_MPX_CTRS:
		return is_cpu ? PC_SET_MAX_EVENTS : 0;
	case PAPI_DEFDOM:
		return is_cpu ? pc_default_domain() : 0;
	case PAPI_DEFGRN:
		return is_cpu ? pc_default_granularity() : 0;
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
	result = describe_set(set, option, value);
	pc_set_put(set);
	return result;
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

/* The rotator starts by itself, when a set first needs it. */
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
