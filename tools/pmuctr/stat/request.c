// SPDX-License-Identifier: BSD-3-Clause
#include "pmuctr/stat/request.h"

#include <fcntl.h>
#include <limits.h>
#include <linux/pmuctr.h>
#include <string.h>
#include <unistd.h>

#include "pmuctr/subcommands.h"
#include "pmuctr/survey/survey.h"

enum {
	OPTION_PIN = 0x100,
	OPTION_EXACT,
	OPTION_JSON,
	OPTION_CSV,
	OPTION_ALL_USER,
	OPTION_ALL_KERNEL,
	OPTION_TIMEOUT,
	OPTION_INTERVAL_COUNT,
	OPTION_PRE,
	OPTION_POST,
	OPTION_APPEND,
	OPTION_LOG_FD,
	OPTION_NO_BIG_NUM,
	OPTION_TOPDOWN,
	OPTION_TOPDOWN_LEVEL,
	OPTION_NO_EFFECT,
	OPTION_KERNEL_REGIONS,
	OPTION_FUNCTION,
	OPTION_PER = 0x200, /* plus an enum breakdown */
	OPTION_REFUSED = 0x300, /* plus an enum refusal */
};

/* Options of perf stat that cannot be honoured. */
enum refusal {
	CGROUP,
	USER,
	CONTROL,
	TRANSACTION,
	UNCORE,
	CACHE,
	CPU_TYPE,
	NO_SCALE,
	SUMMARY,
	RUN_TABLE,
	METRIC_ONLY,
	CLEAR,
	PERF_ONLY,
};

static const char *const refusals[] = {
	[CGROUP] =
		"cgroups are not counted; give -p the processes in the group's cgroup.procs",
	[USER] = "users are not counted; give -p \"$(pgrep -u USER)\"",
	[CONTROL] =
		"counting is not switched from outside; use -D MS and --timeout MS, or PAPI_hl_region_begin() in the program",
	[TRANSACTION] =
		"transactions are not counted apart; name their events, as in -e rtm_retired.start,rtm_retired.commit",
	[UNCORE] =
		"it needs counters outside the core; use perf stat or turbostat for those",
	[CACHE] =
		"use --per-core or --per-die, or -C with the CPUs that share it",
	[CPU_TYPE] =
		"name the kind of core in each event, as in -e cpu_core/cycles/",
	[NO_SCALE] =
		"multiplexed counts are always scaled; use --exact to avoid estimates",
	[SUMMARY] = "add up the intervals, or leave out -I for the totals",
	[RUN_TABLE] =
		"-r gives the mean, spread and range; for each run's figures, loop over --append -o FILE",
	[METRIC_ONLY] = "use --csv, and take the lines whose kind is 'metric'",
	[CLEAR] = "use watch(1) around 'pmuctr stat -- sleep 1'",
	[PERF_ONLY] = "it concerns perf_event alone; leave it out",
};

#define FLAG(name, option)                      \
	{                                       \
		name, no_argument, NULL, option \
	}
#define VALUE(name, option)                           \
	{                                             \
		name, required_argument, NULL, option \
	}
#define REFUSED(name, why)                                            \
	{                                                             \
		name, optional_argument, NULL, OPTION_REFUSED + (why) \
	}

static const struct option options[] = {
	VALUE("event", 'e'),
	VALUE("group", 'g'),
	VALUE("metrics", 'M'),
	FLAG("topdown", OPTION_TOPDOWN),
	VALUE("td-level", OPTION_TOPDOWN_LEVEL),
	FLAG("detailed", 'd'),
	FLAG("null", 'n'),
	FLAG("kernel", 'k'),
	FLAG("all-user", OPTION_ALL_USER),
	FLAG("all-kernel", OPTION_ALL_KERNEL),
	FLAG("exact", OPTION_EXACT),

	VALUE("pid", 'p'),
	VALUE("tid", 't'),
	FLAG("no-inherit", 'i'),
	FLAG("all-cpus", 'a'),
	VALUE("cpus", 'C'),
	VALUE("cpu", 'C'),
	VALUE("pin", OPTION_PIN),
	FLAG("kernel-regions", OPTION_KERNEL_REGIONS),
	VALUE("function", OPTION_FUNCTION),

	VALUE("repeat", 'r'),
	VALUE("delay", 'D'),
	VALUE("timeout", OPTION_TIMEOUT),
	VALUE("interval", 'I'),
	VALUE("interval-print", 'I'),
	VALUE("interval-count", OPTION_INTERVAL_COUNT),
	VALUE("pre", OPTION_PRE),
	VALUE("post", OPTION_POST),
	FLAG("sync", 'S'),

	FLAG("per-thread", OPTION_PER + PER_THREAD),
	FLAG("per-cpu", 'A'),
	FLAG("no-aggr", 'A'),
	FLAG("per-core", OPTION_PER + PER_CORE),
	FLAG("per-die", OPTION_PER + PER_DIE),
	FLAG("per-socket", OPTION_PER + PER_SOCKET),
	FLAG("per-node", OPTION_PER + PER_NODE),
	FLAG("json", OPTION_JSON),
	FLAG("csv", OPTION_CSV),
	VALUE("field-separator", 'x'),
	FLAG("json-output", 'j'),
	FLAG("big-num", 'B'),
	FLAG("no-big-num", OPTION_NO_BIG_NUM),
	FLAG("verbose", 'v'),
	FLAG("quiet", 'q'),
	VALUE("output", 'o'),
	FLAG("append", OPTION_APPEND),
	VALUE("log-fd", OPTION_LOG_FD),

	/* These ask for what is always so, or tune what only perf does. */
	FLAG("scale", 'c'),
	FLAG("inherit", OPTION_NO_EFFECT),
	FLAG("no-merge", OPTION_NO_EFFECT),
	FLAG("hybrid-merge", OPTION_NO_EFFECT),
	FLAG("metric-no-group", OPTION_NO_EFFECT),
	FLAG("metric-no-merge", OPTION_NO_EFFECT),
	FLAG("metric-no-threshold", OPTION_NO_EFFECT),
	FLAG("no-csv-summary", OPTION_NO_EFFECT),

	REFUSED("cgroup", CGROUP),
	REFUSED("for-each-cgroup", CGROUP),
	REFUSED("uid", USER),
	REFUSED("control", CONTROL),
	REFUSED("transaction", TRANSACTION),
	REFUSED("smi-cost", UNCORE),
	REFUSED("iostat", UNCORE),
	REFUSED("per-cache", CACHE),
	REFUSED("per-cluster", CACHE),
	REFUSED("cputype", CPU_TYPE),
	REFUSED("pmu-filter", CPU_TYPE),
	REFUSED("no-scale", NO_SCALE),
	REFUSED("summary", SUMMARY),
	REFUSED("table", RUN_TABLE),
	REFUSED("metric-only", METRIC_ONLY),
	REFUSED("interval-clear", CLEAR),
	REFUSED("filter", PERF_ONLY),
	REFUSED("bpf-counters", PERF_ONLY),
	REFUSED("bpf-prog", PERF_ONLY),
	REFUSED("percore-show-thread", PERF_ONLY),
	HELP_OPTION,
	{}
};

static void refuse_if(bool condition, const char *reason)
{
	if (condition)
		die_of_usage("%s", reason);
}

static _Noreturn void refuse_option(const char *typed, enum refusal why)
{
	die("perf's %.*s is not supported: %s", (int)strcspn(typed, "="), typed,
	    refusals[why]);
}

static void choose(struct request *request, char option, const char *names)
{
	request->choices = resize(request->choices, request->choice_count + 1,
				  sizeof(*request->choices));
	request->choices[request->choice_count++] =
		(struct choice){ option, names };
}

static void set_modes(struct request *request, unsigned int modes)
{
	refuse_if(request->modes && request->modes != modes,
		  "choose one of -k, --all-user and --all-kernel");
	request->modes = modes;
}

/* Each of these returns whether @option is one of its own. */
static bool take_events(int option, struct request *request)
{
	switch (option) {
	case 'e':
	case 'g':
	case 'M':
		choose(request, (char)option, optarg);
		return true;
	case OPTION_TOPDOWN:
		request->topdown_level = request->topdown_level ?: 1;
		return true;
	case OPTION_TOPDOWN_LEVEL:
		/* To perf, 0 is the deepest level that there is. */
		request->topdown_level =
			parse_number("--td-level", optarg, 0, 2) ?: 2;
		return true;
	case 'd':
		request->detail++;
		return true;
	case 'n':
		request->no_events = true;
		return true;
	case 'k':
		set_modes(request, PMUCTR_EVENT_USER | PMUCTR_EVENT_KERNEL);
		return true;
	case OPTION_ALL_USER:
		set_modes(request, PMUCTR_EVENT_USER);
		return true;
	case OPTION_ALL_KERNEL:
		set_modes(request, PMUCTR_EVENT_KERNEL);
		return true;
	case OPTION_EXACT:
		request->exact = true;
		return true;
	default:
		return false;
	}
}

static bool take_target(int option, struct request *request)
{
	switch (option) {
	case 'p':
		parse_pids("-p", optarg, &request->pids);
		return true;
	case 't':
		parse_pids("-t", optarg, &request->tids);
		return true;
	case 'i':
		request->no_inherit = true;
		return true;
	case 'C':
		parse_cpus("-C", optarg, &request->cpus);
		return true;
	case OPTION_PIN:
		parse_cpus("--pin", optarg, &request->pinned);
		return true;
	case OPTION_KERNEL_REGIONS:
		request->kernel_regions = true;
		return true;
	case OPTION_FUNCTION:
		add_functions(request, optarg);
		return true;
	default:
		return false;
	}
}

static bool take_course(int option, struct request *request)
{
	switch (option) {
	case 'r':
		request->repeats = parse_number("-r", optarg, 1, 1000000);
		return true;
	case 'D':
		if (!strcmp(optarg, "-1"))
			refuse_option("-D -1", CONTROL);
		request->delay_ms = parse_number("-D", optarg, 0, INT_MAX);
		return true;
	case OPTION_TIMEOUT:
		request->timeout_ms =
			parse_number("--timeout", optarg, 0, INT_MAX);
		return true;
	case 'I':
		request->interval_ms = parse_number("-I", optarg, 1, INT_MAX);
		return true;
	case OPTION_INTERVAL_COUNT:
		request->interval_count =
			parse_number("--interval-count", optarg, 0, INT_MAX);
		return true;
	case OPTION_PRE:
		request->before_run = optarg;
		return true;
	case OPTION_POST:
		request->after_run = optarg;
		return true;
	case 'S':
		request->sync = true;
		return true;
	default:
		return false;
	}
}

static bool take_breakdown(int option, struct request *request)
{
	int breakdown = option == 'A' ? PER_CPU : option - OPTION_PER;

	if (breakdown < PER_THREAD || breakdown > PER_NODE)
		return false;
	refuse_if(
		request->breakdown && (int)request->breakdown != breakdown,
		"choose one of --per-thread, --per-cpu, --per-core, --per-die, --per-socket and --per-node");
	request->breakdown = breakdown;
	return true;
}

static bool take_format(int option, struct request *request)
{
	enum format format = option == OPTION_JSON ? JSON :
			     option == OPTION_CSV  ? CSV :
			     option == 'x'	   ? PERF_FIELDS :
			     option == 'j'	   ? PERF_JSON :
						     TABLE;

	if (format == TABLE)
		return false;
	refuse_if(request->format && request->format != format,
		  "choose one of --json, --csv, -x and -j");
	request->format = format;
	if (format == PERF_FIELDS) {
		refuse_if(!*optarg, "-x needs a separator, as in -x,");
		request->separator = strcmp(optarg, "\\t") ? optarg : "\t";
	}
	return true;
}

/* Checked at once, before a descriptor of our own can take the number. */
static int parse_log_fd(const char *text)
{
	int descriptor = parse_number("--log-fd", text, 0, INT_MAX);
	int flags = fcntl(descriptor, F_GETFL);

	if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY)
		die("descriptor %d is not open for writing; add %d>FILE to the command line",
		    descriptor, descriptor);
	return descriptor;
}

static bool take_output(int option, struct request *request)
{
	switch (option) {
	case 'o':
		request->output = optarg;
		return true;
	case OPTION_APPEND:
		request->append = true;
		return true;
	case OPTION_LOG_FD:
		request->log_fd = parse_log_fd(optarg);
		return true;
	case 'B':
	case OPTION_NO_BIG_NUM:
		request->plain_numbers = option == OPTION_NO_BIG_NUM;
		return true;
	case 'v':
		request->verbose = true;
		return true;
	case 'q':
		request->quiet = true;
		return true;
	default:
		return false;
	}
}

static void take_option(int option, const char *typed, struct request *request)
{
	if (take_events(option, request) || take_target(option, request) ||
	    take_course(option, request) || take_breakdown(option, request) ||
	    take_format(option, request) || take_output(option, request))
		return;
	if (option == 'G')
		refuse_option("-G", CGROUP);
	if (option == 'u')
		refuse_option("-u", USER);
	if (option == 'T')
		refuse_option("-T", TRANSACTION);
	if (option == 'b')
		refuse_option("-b", PERF_ONLY);
	if (option >= OPTION_REFUSED)
		refuse_option(typed, option - OPTION_REFUSED);
}

static void check_target(const struct request *request)
{
	refuse_if(!request->command && counts_command(request),
		  "give a command, -p PID or -a");
	refuse_if(attaches(request) && request->cpus.count,
		  "count either processes (-p, -t) or CPUs (-a, -C)");
	refuse_if(request->pids.count && request->tids.count,
		  "count either processes (-p) or threads (-t)");
	refuse_if(
		request->breakdown >= PER_CPU && !request->cpus.count,
		"a breakdown by CPU, core, die, socket or node needs -a or -C");
	refuse_if(request->breakdown == PER_THREAD && request->cpus.count,
		  "--per-thread needs a command or -p, not -a or -C");
	refuse_if(request->pinned.count && !request->command,
		  "--pin needs a command to pin");
}

static void check_course(const struct request *request)
{
	bool reruns = request->repeats > 1 || request->exact;

	refuse_if(reruns && !request->command,
		  "-r and --exact need a command to run again");
	refuse_if(reruns && request->interval_ms,
		  "-I follows one run, so it cannot go with -r or --exact");
	refuse_if(
		reruns && request->breakdown == PER_THREAD,
		"each run has other threads, so --per-thread cannot go with -r or --exact");
	refuse_if(request->interval_count && !request->interval_ms,
		  "--interval-count needs -I");
	refuse_if(request->output && request->log_fd != STDERR_FILENO,
		  "choose one of -o and --log-fd");
}

static int run(int argc, char **argv)
{
	/* Static, as a report that is rescued at exit refers to it. */
	static struct request request = { .repeats = 1,
					  .log_fd = STDERR_FILENO };
	bool all_cpus = false;
	int option;

	while ((option = next_option(argc, argv)) != -1) {
		all_cpus |= option == 'a';
		take_option(option, argv[optind - 1], &request);
	}
	if (optind < argc)
		request.command = argv + optind;
	if (request.kernel_regions || request.function_count)
		return run_survey(&request);
	if (all_cpus && !request.cpus.count)
		request.cpus = online_cpus();
	request.modes =
		choose_modes(request.modes, &request.pids, &request.tids);
	check_target(&request);
	check_course(&request);
	return run_request(&request);
}

const struct command pmuctr_stat = {
	.name = "pmuctr stat",
	.help = "Usage: pmuctr stat [OPTION]... [--] COMMAND [ARGUMENT]...\n"
		"       pmuctr stat [OPTION]... -p PID|-t TID|-a [[--] COMMAND [ARGUMENT]...]\n"
		"Count a command and its children from exec to exit, and return its status.\n"
		"With -p or -a, count until COMMAND or the process ends, or until Ctrl-C.\n"
		"The options and event names of perf stat work too.\n"
		"\n"
		"What to count:\n"
		"  -e, --event LIST     these events ('pmuctr list'), separated by commas\n"
		"  -g, --group LIST     these metric groups ('pmuctr list groups'), or\n"
		"                       files of your own, such as ./mine.txt\n"
		"  -M, --metrics LIST   these metrics or groups, also by perf's names\n"
		"      --topdown        the first level of -g topdown; --td-level 2 for both\n"
		"  -d, --detailed       add cache events; up to three times\n"
		"  -n, --null           no events, only the time\n"
		"  -k, --kernel         kernel mode as well as user mode\n"
		"      --all-user       user mode alone (the default); or --all-kernel\n"
		"      --exact          if the events do not fit at once, run the command\n"
		"                       several times instead of multiplexing\n"
		"Where:\n"
		"  -p, --pid LIST       running processes, and the children they start\n"
		"  -t, --tid LIST       running threads, likewise\n"
		"  -i, --no-inherit     leave out new threads and children\n"
		"  -a, --all-cpus       everything, on every CPU\n"
		"  -C, --cpus LIST      everything on these CPUs, such as 0-3,8\n"
		"      --pin LIST       run the command on these CPUs only\n"
		"      --kernel-regions the named regions in the kernel's code, on every CPU\n"
		"      --function LIST  these kernel functions, from entry to return, likewise\n"
		"When:\n"
		"  -r, --repeat N       run N times; show the mean and the spread\n"
		"  -D, --delay MS       leave out the first MS milliseconds\n"
		"      --timeout MS     stop after counting for MS milliseconds\n"
		"  -I, --interval MS    print the counts of every MS milliseconds\n"
		"      --interval-count N   stop after N of those\n"
		"      --pre COMMAND    run this in a shell before each run; --post after it\n"
		"  -S, --sync           flush the file systems before each run\n"
		"How to report:\n"
		"      --per-thread     each thread apart\n"
		"  -A, --per-cpu        each CPU apart, with -a or -C; likewise --per-core,\n"
		"                       --per-die, --per-socket and --per-node\n"
		"      --json           one line of JSON for each report ('pmuctr diff')\n"
		"      --csv            a table for spreadsheets\n"
		"  -x, --field-separator SEP   perf's lines of fields\n"
		"  -j, --json-output    perf's lines of JSON\n"
		"      --no-big-num     no commas in the table's numbers\n"
		"  -v, --verbose        with -x or -j, say why an event is not supported\n"
		"  -q, --quiet          no report\n"
		"  -o, --output FILE    write there, not to stderr; '-' is stdout,\n"
		"                       %r the MPI rank and %p the process id\n"
		"      --append         keep what FILE holds\n"
		"      --log-fd N       write to this descriptor\n"
		"\n"
		"Examples:\n"
		"  pmuctr stat -- gzip -k big.txt\n"
		"  pmuctr stat -e instructions,PAPI_L1_DCM --pin 2 -r 10 -- ./matmul\n"
		"  pmuctr stat -g branch,cache --exact --json -o counts.json -- ./solver\n"
		"  pmuctr stat -x, -e '{cycles,instructions}:u' -o rank%r.csv -- ./solver\n"
		"  pmuctr stat -p 1234 --per-thread -- sleep 5\n"
		"  sudo pmuctr stat --function vfs_read -e instructions -- cat big.txt\n"
		"  sudo pmuctr stat -a -k -I 1000 --per-cpu\n",
	.short_options = "+haAb::BcC:dD:e:g:G::iI:jkM:no:p:qr:St:Tu::vx:",
	.long_options = options,
	.run = run,
	.failure_status = STATUS_FAILED,
};
