// SPDX-License-Identifier: GPL-2.0
/*
 * Makes seeded random sequences of PAPI calls, valid or not, and prints
 *
 *	seed <tab> call <tab> its set's state <tab> result <tab> all states after
 *
 * The choices depend on the seed alone, so two libraries get the same calls.
 * Usage: random_calls FIRST_SEED LAST_SEED CALLS
 */
#include <err.h>
#include <limits.h>
#include <papi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define SETS 3
#define ROOM 16

struct choice {
	const char *name;
	int value;
};

#define NAMED(constant)             \
	{                           \
#constant, constant \
	}

static const struct choice events[] = {
	NAMED(PAPI_TOT_INS),
	NAMED(PAPI_TOT_CYC),
	NAMED(PAPI_TOT_INS),
	NAMED(PAPI_TOT_CYC),
	NAMED(PAPI_CA_ITV),
	NAMED(0),
	{ "no_preset", PAPI_PRESET_MASK | 0xfff },
};
static const struct choice names[] = {
	{ "PAPI_TOT_INS", 0 },	   { "PAPI_tot_cyc", 0 },  { "PAPI_CA_ITV", 0 },
	{ "INST_RETIRED", 0 },	   { "NO_SUCH_EVENT", 0 }, { "", 0 },
	{ "perf::TASK-CLOCK", 0 },
};
static const struct choice domains[] = {
	NAMED(PAPI_DOM_USER),
	NAMED(PAPI_DOM_KERNEL),
	NAMED(PAPI_DOM_ALL),
	NAMED(PAPI_DOM_OTHER),
	NAMED(0),
	NAMED(64),
};
static const struct choice granularities[] = {
	NAMED(PAPI_GRN_THR),
	NAMED(PAPI_GRN_THR),
	NAMED(PAPI_GRN_PROC),
	NAMED(0),
	NAMED(3),
};
static const struct choice components[] = { NAMED(0), NAMED(0), NAMED(99),
					    NAMED(-1) };
static const struct choice options[] = {
	NAMED(PAPI_DEFDOM),  NAMED(PAPI_DEFGRN),    NAMED(PAPI_DOMAIN),
	NAMED(PAPI_GRANUL),  NAMED(PAPI_MULTIPLEX), NAMED(PAPI_ATTACH),
	NAMED(PAPI_INHERIT), NAMED(PAPI_DEBUG),	    NAMED(PAPI_LIB_VERSION),
	NAMED(PAPI_PRELOAD), NAMED(PAPI_HWINFO),    NAMED(PAPI_MAX_CPUS),
	NAMED(999),
};
/* Too large to be reached, so that no signal arrives. */
static const struct choice thresholds[] = { NAMED(INT_MAX), NAMED(INT_MAX),
					    NAMED(0), NAMED(-1) };
static const struct choice small_numbers[] = { NAMED(0), NAMED(1), NAMED(99),
					       NAMED(-1) };

static unsigned short random_state[3];
static int sets[SETS];
static char arguments[256];
static char state_before[32];

static size_t below(size_t limit)
{
	return nrand48(random_state) % limit;
}

static const struct choice *note(const struct choice *choice)
{
	size_t used = strlen(arguments);

	snprintf(arguments + used, sizeof(arguments) - used, "%s%s",
		 used ? "," : "", choice->name);
	return choice;
}

#define CHOOSE(choices) note(&(choices)[below(COUNT(choices))])
#define ANY(choices) (CHOOSE(choices)->value)

/* As "state/events/component", or "none". */
static void describe(int set, char text[32])
{
	int state;

	if (set == PAPI_NULL || PAPI_state(set, &state))
		snprintf(text, 32, "none");
	else
		snprintf(text, 32, "%x/%d/%s", state, PAPI_num_events(set),
			 PAPI_get_eventset_component(set) ? "unbound" : "cpu");
}

static int *any_handle(void)
{
	static const struct choice handles[] = {
		{ "a", 0 }, { "a", 0 }, { "a", 0 }, { "a", 0 }, { "a", 0 },
		{ "b", 1 }, { "b", 1 }, { "b", 1 }, { "c", 2 }, { "bad", -1 },
	};
	static int bad;
	int index = ANY(handles);
	int *handle = index < 0 ? &bad : &sets[index];

	bad = 9999;
	describe(*handle, state_before);
	return handle;
}

static long long *any_values(void)
{
	static const struct choice null = { "NULL", 0 };
	static long long values[ROOM];

	return below(8) ? values : (note(&null), NULL);
}

static void on_overflow(int set, void *pc, long long vector, void *context)
{
}

static int restart_library(void)
{
	PAPI_shutdown();
	for (int i = 0; i < SETS; i++)
		sets[i] = PAPI_NULL;
	return PAPI_is_initialized();
}

/*
 * X(weight, name, statements). The order in which C evaluates arguments is not
 * defined, so each call draws at most one of them in place.
 */
#define SET int set = *any_handle();
/* Debian's library crashes on a removal from a set without a component. */
#define BOUND_SET SET if (strstr(state_before, "unbound")) return 0;
#define OPTION(member) SET PAPI_option_t value = { .member.eventset = set };
#define CALLS(X)                                                               \
	X(12, library_init, return PAPI_library_init(PAPI_VER_CURRENT))        \
	X(1, library_init_old, return PAPI_library_init(0x05000000))           \
	X(1, shutdown, return restart_library())                               \
	X(2, is_initialized, return PAPI_is_initialized())                     \
	X(24, create_eventset, return PAPI_create_eventset(any_handle()))      \
	X(6, destroy_eventset, return PAPI_destroy_eventset(any_handle()))     \
	X(10, cleanup_eventset, SET return PAPI_cleanup_eventset(set))         \
	X(8, assign_eventset_component,                                        \
	  SET return PAPI_assign_eventset_component(set, ANY(components)))     \
	X(30, add_event, SET return PAPI_add_event(set, ANY(events)))          \
	X(10, add_named_event,                                                 \
	  SET return PAPI_add_named_event(set, CHOOSE(names)->name))           \
	X(4, add_events, SET int two[2]; two[0] = ANY(events);                 \
	  two[1] = ANY(events); return PAPI_add_events(set, two, 2))           \
	X(6, remove_event,                                                     \
	  BOUND_SET return PAPI_remove_event(set, ANY(events)))                \
	X(3, remove_named_event,                                               \
	  BOUND_SET return PAPI_remove_named_event(set, CHOOSE(names)->name))  \
	X(2, remove_events, BOUND_SET int two[2]; two[0] = ANY(events);        \
	  two[1] = ANY(events); return PAPI_remove_events(set, two, 2))        \
	X(20, start, SET return PAPI_start(set))                               \
	X(20, stop, SET return PAPI_stop(set, any_values()))                   \
	X(8, read, SET return PAPI_read(set, any_values()))                    \
	X(3, read_ts, SET long long cycles;                                    \
	  return PAPI_read_ts(set, any_values(), &cycles))                     \
	X(5, accum, SET return PAPI_accum(set, any_values()))                  \
	X(5, reset, SET return PAPI_reset(set))                                \
	X(2, write, SET return PAPI_write(set, any_values()))                  \
	X(2, state, SET int state; return PAPI_state(set, &state))             \
	X(2, num_events, SET return PAPI_num_events(set))                      \
	X(3, list_events, SET int codes[100], n = ANY(small_numbers);          \
	  int error = PAPI_list_events(set, codes, &n); return error ?: n)     \
	X(2, get_eventset_component,                                           \
	  SET return PAPI_get_eventset_component(set))                         \
	X(2, multiplex_init, return PAPI_multiplex_init())                     \
	X(3, set_multiplex, SET return PAPI_set_multiplex(set))                \
	X(2, get_multiplex, SET return PAPI_get_multiplex(set))                \
	X(3, attach, SET return PAPI_attach(set, getppid()))                   \
	X(3, detach, SET return PAPI_detach(set))                              \
	X(5, overflow, SET int event = ANY(events);                            \
	  return PAPI_overflow(set, event, ANY(thresholds), 0, on_overflow))   \
	X(2, profil, static short buckets[8]; SET int event = ANY(events);     \
	  return PAPI_profil(buckets, sizeof(buckets), NULL, 2, set, event,    \
			     ANY(thresholds), 0))                              \
	X(3, set_opt_domain,                                                   \
	  OPTION(domain) value.domain.domain = ANY(domains);                   \
	  return PAPI_set_opt(PAPI_DOMAIN, &value))                            \
	X(2, set_opt_granularity,                                              \
	  OPTION(granularity)                                                  \
		  value.granularity.granularity = ANY(granularities);          \
	  return PAPI_set_opt(PAPI_GRANUL, &value))                            \
	X(2, set_opt_inherit,                                                  \
	  OPTION(inherit) value.inherit.inherit = PAPI_INHERIT_ALL;            \
	  return PAPI_set_opt(PAPI_INHERIT, &value))                           \
	X(2, set_opt_cpu,                                                      \
	  OPTION(cpu) return PAPI_set_opt(PAPI_CPU_ATTACH, &value))            \
	X(6, get_opt, OPTION(domain) int option = ANY(options);                \
	  if (option != PAPI_DOMAIN && option != PAPI_GRANUL)                  \
		  value.attach.eventset = set;                                 \
	  return PAPI_get_opt(option, &value))                                 \
	X(1, set_domain, return PAPI_set_domain(ANY(domains)))                 \
	X(1, set_granularity, return PAPI_set_granularity(ANY(granularities))) \
	X(2, query_event, return PAPI_query_event(ANY(events)))                \
	X(2, query_named_event,                                                \
	  return PAPI_query_named_event(CHOOSE(names)->name))                  \
	X(2, event_name_to_code, int code;                                     \
	  return PAPI_event_name_to_code(CHOOSE(names)->name, &code))          \
	X(2, event_code_to_name, char name[PAPI_MAX_STR_LEN];                  \
	  return PAPI_event_code_to_name(ANY(events), name))                   \
	X(2, get_event_info, PAPI_event_info_t info;                           \
	  return PAPI_get_event_info(ANY(events), &info))                      \
	X(1, get_event_component,                                              \
	  return PAPI_get_event_component(ANY(events)))                        \
	X(2, enum_event, int code = ANY(events);                               \
	  return PAPI_enum_event(&code, PAPI_ENUM_EVENTS))                     \
	X(1, get_component_info,                                               \
	  return PAPI_get_component_info(ANY(components)) != NULL)             \
	X(1, thread_init, return PAPI_thread_init(pthread_self))               \
	X(1, register_thread, return PAPI_register_thread())                   \
	X(1, set_thr_specific,                                                 \
	  return PAPI_set_thr_specific(ANY(small_numbers), sets))              \
	X(1, lock, int lock = ANY(small_numbers);                              \
	  return PAPI_lock(lock) ?: PAPI_unlock(lock))                         \
	X(1, rate_stop, return PAPI_rate_stop())                               \
	X(1, hl_stop, return PAPI_hl_stop())

#define DEFINE(weight, name, ...)    \
	static int call_##name(void) \
	{                            \
		__VA_ARGS__;         \
	}
#define LIST(weight, name, ...) { weight, #name, call_##name },
/* NOLINTNEXTLINE(bugprone-macro-parentheses): one term of a longer sum */
#define SUM(weight, name, ...) weight +

CALLS(DEFINE)

static const struct call {
	size_t weight;
	const char *name;
	int (*make)(void);
} calls[] = { CALLS(LIST) };

static void make_one_call(int seed)
{
	const struct call *call = calls;
	char state[32];
	int result;

	for (size_t left = below(CALLS(SUM) 0); left >= call->weight; call++)
		left -= call->weight;
	arguments[0] = '\0';
	snprintf(state_before, sizeof(state_before), "%s",
		 PAPI_is_initialized() ? "-" : "uninitialised");
	printf("%d\t%s", seed, call->name);
	fflush(stdout);
	result = call->make();
	printf("(%s)\t%s\t%d\t%d", arguments,
	       PAPI_is_initialized() ? state_before : "uninitialised", result,
	       PAPI_is_initialized());
	for (int i = 0; i < SETS; i++) {
		describe(sets[i], state);
		printf(" %s", state);
	}
	putchar('\n');
}

static void run_sequence(int seed, int length)
{
	random_state[1] = seed;
	for (int i = 0; i < SETS; i++)
		sets[i] = PAPI_NULL;
	for (int i = 0; i < length; i++)
		make_one_call(seed);
}

static int parse_number(const char *text)
{
	char *end;
	long number = strtol(text, &end, 10);

	if (end == text || *end || number < 0 || number >= INT_MAX)
		errx(2, "'%s' is not a number from 0 to %d", text, INT_MAX - 1);
	return number;
}

int main(int argc, char **argv)
{
	int first, last, length;

	if (argc != 4)
		return 2;
	first = parse_number(argv[1]);
	last = parse_number(argv[2]);
	length = parse_number(argv[3]);
	for (int seed = first; seed <= last; seed++) {
		int status = -1;

		fflush(stdout);
		if (!fork()) {
			run_sequence(seed, length);
			exit(0);
		}
		wait(&status);
		if (status)
			printf("\t\tcrash\t\n");
	}
	return 0;
}
