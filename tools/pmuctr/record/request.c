// SPDX-License-Identifier: BSD-3-Clause
#include "pmuctr/record/request.h"

#include <linux/pmuctr_ring.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "pmuctr/samples/format.h"
#include "pmuctr/subcommands.h"

/* Near perf's 4,000, but a prime: it keeps step with no tick, and no program. */
#define DEFAULT_FREQUENCY 3989
#define MAX_PERIOD (1L << 61)

/* Bytes of the stack: for the few innermost callers, and for all. */
#define STACK_TOP 256
#define DEFAULT_STACK 8192
#define MAX_STACK 65528

enum {
	OPTION_CALL_GRAPH = 0x100,
	OPTION_ALL_USER,
	OPTION_ALL_KERNEL,
};

static void parse_call_graph(const char *text, struct record_request *request)
{
	if (!strcmp(text, "fp")) {
		request->call_graph = BY_FRAME_POINTERS;
		request->stack_size = STACK_TOP;
	} else if (!strcmp(text, "dwarf")) {
		request->call_graph = BY_UNWINDING;
		request->stack_size = DEFAULT_STACK;
	} else if (!strncmp(text, "dwarf,", strlen("dwarf,"))) {
		long size = parse_number("--call-graph dwarf,",
					 text + strlen("dwarf,"), 8, MAX_STACK);

		request->call_graph = BY_UNWINDING;
		request->stack_size = roundup(size, 8);
	} else {
		die_of_usage(
			"--call-graph takes fp, dwarf or dwarf,BYTES, not '%s'",
			text);
	}
}

/* As in perf: pages, or bytes with K or M; rounded up to a power of two. */
static uint32_t parse_ring_size(const char *text)
{
	int digits = (int)strspn(text, "0123456789");
	long unit = !strcasecmp(text + digits, "K") ? 1L << 10 :
		    !strcasecmp(text + digits, "M") ? 1L << 20 :
						      0;
	char *number = format_text("%.*s", unit ? digits : INT_MAX, text);
	uint32_t size = PMUCTR_MIN_RING_SIZE;
	long wanted;

	unit = unit ?: getpagesize();
	wanted = unit *
		 parse_number("-m", number, 1, PMUCTR_MAX_RING_SIZE / unit);
	free(number);
	while (size < wanted)
		size *= 2;
	return size;
}

static void add_event_list(const char *list, struct record_request *request)
{
	request->event_lists = resize(request->event_lists,
				      request->event_list_count + 1,
				      sizeof(*request->event_lists));
	request->event_lists[request->event_list_count++] = list;
}

static void take_option(int option, struct record_request *request)
{
	if (option == 'e')
		add_event_list(optarg, request);
	else if (option == 'c')
		request->period = parse_number("-c", optarg, 1, MAX_PERIOD);
	else if (option == 'F')
		request->frequency =
			parse_number("-F", optarg, 1, PMUCTR_MAX_FREQUENCY);
	else if (option == 'g' && !request->call_graph)
		parse_call_graph("fp", request);
	else if (option == OPTION_CALL_GRAPH)
		parse_call_graph(optarg, request);
	else if (option == 'k')
		request->modes = PMUCTR_EVENT_USER | PMUCTR_EVENT_KERNEL;
	else if (option == OPTION_ALL_USER)
		request->modes = PMUCTR_EVENT_USER;
	else if (option == OPTION_ALL_KERNEL)
		request->modes = PMUCTR_EVENT_KERNEL;
	else if (option == 'p')
		parse_pids("-p", optarg, &request->pids);
	else if (option == 't')
		parse_pids("-t", optarg, &request->tids);
	else if (option == 'C')
		parse_cpus("-C", optarg, &request->cpus);
	else if (option == 'i')
		request->no_inherit = true;
	else if (option == 'o')
		request->output = optarg;
	else if (option == 'm')
		request->ring_size = parse_ring_size(optarg);
	else if (option == 'q')
		request->quiet = true;
}

static bool names_call_graph(const char *word)
{
	return !strcmp(word, "fp") || !strcmp(word, "dwarf") ||
	       !strncmp(word, "dwarf,", strlen("dwarf,"));
}

static void check_request(const struct record_request *request)
{
	int targets = !!request->pids.count + !!request->tids.count +
		      !!request->cpus.count;

	if (!request->command && !targets)
		die_of_usage("give a command, -p PID or -a");
	if (targets > 1)
		die_of_usage(
			"record either processes (-p), threads (-t) or CPUs (-a, -C)");
	if (request->period && request->frequency)
		die_of_usage("choose a period with -c or a frequency with -F");
	if (!*request->output || !strcmp(request->output, "-"))
		die_of_usage("-o needs the name of a file");
}

static int run(int argc, char **argv)
{
	struct record_request request = { .output = DEFAULT_SAMPLE_FILE,
					  .arguments = argv };
	bool all_cpus = false;
	int option;

	while ((option = next_option(argc, argv)) != -1) {
		all_cpus |= option == 'a';
		take_option(option, &request);
	}
	if (optind < argc && !strcmp(argv[optind - 1], "-g") &&
	    names_call_graph(argv[optind]))
		die_of_usage("-g takes no argument; use --call-graph %s",
			     argv[optind]);
	if (optind < argc)
		request.command = argv + optind;
	if (all_cpus && !request.cpus.count)
		request.cpus = online_cpus();
	check_request(&request);
	request.modes =
		choose_modes(request.modes, &request.pids, &request.tids);
	if (!request.period && !request.frequency)
		request.frequency = DEFAULT_FREQUENCY;
	return run_recording(&request);
}

const struct command pmuctr_record = {
	.name = "pmuctr record",
	.help = "Usage: pmuctr record [OPTION]... [--] COMMAND [ARGUMENT]...\n"
		"       pmuctr record [OPTION]... -p PID|-t TID|-a [[--] COMMAND [ARGUMENT]...]\n"
		"Take samples of a command and its children, and return its status. With -p or\n"
		"-a, record until COMMAND or the process ends, or until Ctrl-C. The file is for\n"
		"'pmuctr report', and for perf and the viewers that read perf's.\n"
		"\n"
		"What to record:\n"
		"  -e, --event LIST     sample on these events ('pmuctr list'), or on task-clock;\n"
		"                       by default on that, or with -c, -k, -a or -C on cycles\n"
		"  -F, --freq HZ        about so many samples in a second of run time (3989)\n"
		"  -c, --count PERIOD   or one for so many events; of the clock, nanoseconds\n"
		"  -g                   the callers too, by frame pointers\n"
		"      --call-graph dwarf[,BYTES]   the callers without frame pointers, from\n"
		"                       a copy of so much of the stack (8192); 'fp' is -g\n"
		"  -k, --kernel         kernel mode as well as user mode\n"
		"      --all-user       user mode alone (the default); or --all-kernel\n"
		"Where:\n"
		"  -p, --pid LIST       running processes, and the children they start\n"
		"  -t, --tid LIST       running threads, likewise\n"
		"  -i, --no-inherit     leave out new threads and children\n"
		"  -a, --all-cpus       everything, on every CPU\n"
		"  -C, --cpus LIST      everything on these CPUs, such as 0-3,8\n"
		"How to write:\n"
		"  -o, --output FILE    not " DEFAULT_SAMPLE_FILE
		"; %r is the MPI rank and %p the process id.\n"
		"                       What was there is kept as FILE.old\n"
		"  -m, --mmap-pages N   the size of each CPU's ring, in pages or with K or M\n"
		"  -q, --quiet          no progress and no summary\n"
		"\n"
		"Examples:\n"
		"  pmuctr record -g -- ./solver && pmuctr report\n"
		"  pmuctr record -e PAPI_L1_DCM -c 10007 --call-graph dwarf -- ./matmul\n"
		"  pmuctr record -p 1234 -- sleep 5\n"
		"  sudo pmuctr record -a -k -g\n",
	.short_options = "+hac:C:e:F:gikm:o:p:qt:",
	.long_options =
		(const struct option[]){
			{ "event", required_argument, NULL, 'e' },
			{ "freq", required_argument, NULL, 'F' },
			{ "count", required_argument, NULL, 'c' },
			{ "call-graph", required_argument, NULL,
			  OPTION_CALL_GRAPH },
			{ "kernel", no_argument, NULL, 'k' },
			{ "all-user", no_argument, NULL, OPTION_ALL_USER },
			{ "all-kernel", no_argument, NULL, OPTION_ALL_KERNEL },
			{ "pid", required_argument, NULL, 'p' },
			{ "tid", required_argument, NULL, 't' },
			{ "no-inherit", no_argument, NULL, 'i' },
			{ "all-cpus", no_argument, NULL, 'a' },
			{ "cpus", required_argument, NULL, 'C' },
			{ "cpu", required_argument, NULL, 'C' },
			{ "output", required_argument, NULL, 'o' },
			{ "mmap-pages", required_argument, NULL, 'm' },
			{ "quiet", no_argument, NULL, 'q' },
			HELP_OPTION,
			{} },
	.run = run,
	.failure_status = STATUS_FAILED,
};
