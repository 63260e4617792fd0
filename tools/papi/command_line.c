// SPDX-License-Identifier: BSD-3-Clause
#include "common/events.h"
#include "common/output.h"
#include "papi/utilities.h"

#define WORK_ELEMENTS (1 << 20)
#define NO_EVENTS "No events specified!"

/* Arithmetic, branches, and more memory than the inner caches hold. */
static void work(volatile double *array)
{
	for (int i = 1; i < WORK_ELEMENTS; i++)
		array[i] = array[i - 1] * 0.5 + i;
}

/* Each event is in the set of its component. */
struct trial {
	int sets[PC_COMPONENTS];
	struct added {
		const char *name;
		int code, component, index;
	} * events;
	int count;
};

static void add(struct trial *trial, const char *name)
{
	struct added *event = &trial->events[trial->count];
	const char *problem = find_event(name, &event->code);

	if (!problem) {
		int *set;

		event->name = name;
		event->component = resolve_event(event->code)->component;
		set = &trial->sets[event->component];
		if (*set == PAPI_NULL)
			*set = create_set_of(event->component);
		event->index = PAPI_num_events(*set);
		if (PAPI_add_event(*set, event->code) != PAPI_OK)
			problem = pmuctr_last_error();
	}
	trial->count += !problem;
	fputs(problem ? "Failed adding: " : "Successfully added: ", stdout);
	write_plain(stdout, name);
	if (problem) {
		fputs("\nbecause: ", stdout);
		write_plain(stdout, problem);
	}
	putchar('\n');
}

static void print_value(const struct added *event, long long value, int style)
{
	PAPI_event_info_t info;

	describe_event(event->code, &info);
	write_plain(stdout, event->name);
	if (style == 'x')
		printf(" : \t%#llX\n", value);
	else if (style == 'u')
		printf(" : \t%llu(u)\n", value);
	else if (info.data_type == PAPI_DATATYPE_FP64)
		printf(" : \t%f %s\n", pc_real_of(value), info.units);
	else
		printf(" : \t%lld %s\n", value,
		       event->component ? info.units : "");
}

static bool is_used(int set)
{
	return set != PAPI_NULL && PAPI_num_events(set) > 0;
}

static void count(const struct trial *trial, int style)
{
	double *array = allocate(WORK_ELEMENTS, sizeof(*array));
	long long values[PC_COMPONENTS][PC_SET_MAX_EVENTS];

	/* The processor's set is innermost, so as not to count the others. */
	for (int i = PC_COMPONENTS; i--;)
		if (is_used(trial->sets[i]))
			check(PAPI_start(trial->sets[i]), "start counting");
	work(array);
	for (int i = 0; i < PC_COMPONENTS; i++)
		if (is_used(trial->sets[i]))
			check(PAPI_stop(trial->sets[i], values[i]),
			      "stop counting");
	putchar('\n');
	for (int i = 0; i < trial->count; i++) {
		const struct added *event = &trial->events[i];

		print_value(event, values[event->component][event->index],
			    style);
	}
	putchar('\n');
	print_rule('-', 34);
	free(array);
}

static int run(int argc, char **argv)
{
	struct trial trial = {};
	int option, style = 0;

	while ((option = next_option(argc, argv)) != -1)
		style = option;
	if (optind == argc) {
		puts(NO_EVENTS);
		die_of_usage("name an event, such as PAPI_TOT_CYC");
	}
	start_counting_library();
	for (int i = 0; i < PC_COMPONENTS; i++)
		trial.sets[i] = PAPI_NULL;
	trial.events = allocate(argc, sizeof(*trial.events));

	puts("\nCounting the given events over a short piece of work.\n");
	for (int i = optind; i < argc; i++)
		add(&trial, argv[i]);
	if (trial.count)
		count(&trial, style);
	else
		puts(NO_EVENTS);
	free(trial.events);
	return trial.count < argc - optind;
}

const struct command papi_command_line = {
	.name = "papi_command_line",
	.help = "Usage: papi_command_line [OPTION]... EVENT...\n"
		"Count the events over a short piece of work, to see that they count together.\n"
		"\n"
		"  -u   print the counts as unsigned numbers\n"
		"  -x   print them in hexadecimal\n"
		"\n"
		"Example:\n"
		"  papi_command_line PAPI_TOT_INS PAPI_TOT_CYC\n",
	.short_options = "hux",
	.run = run,
};
