// SPDX-License-Identifier: BSD-3-Clause
#include "pmuctr/stat/request.h"

#include <limits.h>

#include "pmuctr/stat/report.h"
#include "pmuctr/subcommands.h"

enum {
	OPTION_PER_THREAD = 0x100,
	OPTION_PER_CPU,
	OPTION_PIN,
	OPTION_EXACT,
	OPTION_JSON,
	OPTION_CSV,
};

static void refuse_if(bool condition, const char *reason)
{
	if (condition)
		die_of_usage("%s", reason);
}

static void take_option(int option, struct request *request)
{
	enum breakdown breakdown = option == OPTION_PER_CPU ? PER_CPU :
							      PER_THREAD;
	void (*write)(const struct report *report) =
		option == OPTION_CSV ? write_csv_report : write_json_report;

	switch (option) {
	case 'e':
	case 'g':
		request->choices[request->choice_count++] =
			(struct choice){ option == 'g', optarg };
		break;
	case 'k':
		request->kernel = true;
		break;
	case 'p':
		parse_pids("-p", optarg, &request->pids);
		break;
	case 'C':
		parse_cpus("-C", optarg, &request->cpus);
		break;
	case OPTION_PIN:
		parse_cpus("--pin", optarg, &request->pinned);
		break;
	case 'I':
		request->interval_ms = parse_number("-I", optarg, 1, INT_MAX);
		break;
	case 'r':
		request->repeats = parse_number("-r", optarg, 1, 1000000);
		break;
	case OPTION_EXACT:
		request->exact = true;
		break;
	case 'o':
		request->output = optarg;
		break;
	case OPTION_PER_THREAD:
	case OPTION_PER_CPU:
		refuse_if(request->breakdown && request->breakdown != breakdown,
			  "choose one of --per-thread and --per-cpu");
		request->breakdown = breakdown;
		break;
	default:
		refuse_if(request->write && request->write != write,
			  "choose one of --json and --csv");
		request->write = write;
	}
}

static void check_request(const struct request *request)
{
	bool reruns = request->repeats > 1 || request->exact;

	refuse_if(!request->command && counts_command(request),
		  "give a command, -p PID or -a");
	refuse_if(request->pids.count && request->cpus.count,
		  "count either processes (-p) or CPUs (-a, -C)");
	refuse_if(request->breakdown == PER_CPU && !request->cpus.count,
		  "--per-cpu needs -a or -C");
	refuse_if(request->breakdown == PER_THREAD && request->cpus.count,
		  "--per-thread needs a command or -p, not -a or -C");
	refuse_if(request->pinned.count && !request->command,
		  "--pin needs a command to pin");
	refuse_if(reruns && !request->command,
		  "-r and --exact need a command to run again");
	refuse_if(reruns && request->interval_ms,
		  "-I follows one run, so it cannot go with -r or --exact");
	refuse_if(
		reruns && request->breakdown == PER_THREAD,
		"each run has other threads, so --per-thread cannot go with -r or --exact");
}

static int run(int argc, char **argv)
{
	struct request request = { .repeats = 1 };
	bool all_cpus = false;
	int option;

	request.choices = allocate(argc, sizeof(*request.choices));
	while ((option = next_option(argc, argv)) != -1) {
		if (option == 'a')
			all_cpus = true;
		else
			take_option(option, &request);
	}
	if (optind < argc)
		request.command = argv + optind;
	if (all_cpus && !request.cpus.count)
		request.cpus = online_cpus();
	if (!request.write)
		request.write = write_table_report;
	check_request(&request);
	return run_request(&request);
}

static const struct option options[] = {
	{ "event", required_argument, NULL, 'e' },
	{ "group", required_argument, NULL, 'g' },
	{ "kernel", no_argument, NULL, 'k' },
	{ "exact", no_argument, NULL, OPTION_EXACT },
	{ "pid", required_argument, NULL, 'p' },
	{ "all-cpus", no_argument, NULL, 'a' },
	{ "cpus", required_argument, NULL, 'C' },
	{ "pin", required_argument, NULL, OPTION_PIN },
	{ "repeat", required_argument, NULL, 'r' },
	{ "interval", required_argument, NULL, 'I' },
	{ "per-thread", no_argument, NULL, OPTION_PER_THREAD },
	{ "per-cpu", no_argument, NULL, OPTION_PER_CPU },
	{ "json", no_argument, NULL, OPTION_JSON },
	{ "csv", no_argument, NULL, OPTION_CSV },
	{ "output", required_argument, NULL, 'o' },
	HELP_OPTION,
	{}
};

const struct command pmuctr_stat = {
	.name = "pmuctr stat",
	.help = "Usage: pmuctr stat [OPTION]... [--] COMMAND [ARGUMENT]...\n"
		"       pmuctr stat [OPTION]... -p PID|-a [[--] COMMAND [ARGUMENT]...]\n"
		"Count a command and its children from exec to exit, and return its status.\n"
		"With -p or -a, count until COMMAND or the process ends, or until Ctrl-C.\n"
		"\n"
		"What to count:\n"
		"  -e, --event LIST     these events ('pmuctr list'), separated by commas\n"
		"  -g, --group LIST     these metric groups ('pmuctr list groups')\n"
		"  -k, --kernel         kernel mode as well as user mode\n"
		"      --exact          if the events do not fit at once, run the command\n"
		"                       several times instead of multiplexing\n"
		"Where:\n"
		"  -p, --pid LIST       running processes, and the children they start\n"
		"  -a, --all-cpus       everything, on every CPU\n"
		"  -C, --cpus LIST      everything on these CPUs, such as 0-3,8\n"
		"      --pin LIST       run the command on these CPUs only\n"
		"How to report:\n"
		"  -r, --repeat N       run N times; show the mean and the spread\n"
		"  -I, --interval MS    print the counts of every MS milliseconds\n"
		"      --per-thread     each thread apart\n"
		"      --per-cpu        each CPU apart, with -a or -C\n"
		"      --json           one line of JSON for each report\n"
		"      --csv            a table for spreadsheets\n"
		"  -o, --output FILE    write there, not to stderr; '-' is stdout\n"
		"\n"
		"Examples:\n"
		"  pmuctr stat -- gzip -k big.txt\n"
		"  pmuctr stat -e instructions,PAPI_L1_DCM --pin 2 -r 10 -- ./matmul\n"
		"  pmuctr stat -g branch,cache --exact --json -o counts.json -- ./solver\n"
		"  pmuctr stat -p 1234 --per-thread -- sleep 5\n"
		"  sudo pmuctr stat -a -k -I 1000 --per-cpu\n",
	.short_options = "+haC:e:g:I:ko:p:r:",
	.long_options = options,
	.run = run,
	.failure_status = STATUS_FAILED,
};
