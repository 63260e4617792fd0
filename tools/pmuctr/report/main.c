// SPDX-License-Identifier: BSD-3-Clause
/* The program behind 'pmuctr report'. */
#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <strings.h>

#include "pmuctr/report/stacks.h"
#include "pmuctr/samples/holes.h"

/* Below this share, missing callers are not worth a warning. */
#define NOTABLE_PERCENT 5

enum {
	OPTION_FOLDED = 0x100,
	OPTION_SVG,
	OPTION_NO_INLINE,
	OPTION_SYMFS,
	OPTION_DEBUG_DIR,
	OPTION_KALLSYMS,
	OPTION_SALVAGE,
	OPTION_NO_EFFECT,
};

struct request {
	struct sample_file file;
	struct view view;
	const char *event;
	const char *svg;
	bool folded;
};

static enum sort_key parse_key(const char *text)
{
	/* Ours, and perf's. */
	static const char *const names[][3] = {
		[BY_FUNCTION] = { "function", "symbol", "sym" },
		[BY_LINE] = { "line", "srcline" },
		[BY_MODULE] = { "module", "dso" },
		[BY_THREAD] = { "thread", "pid", "tid" },
	};

	for (size_t key = 0; key < ARRAY_SIZE(names); key++)
		for (size_t i = 0; i < ARRAY_SIZE(*names) && names[key][i]; i++)
			if (!strcmp(text, names[key][i]))
				return key;
	die_of_usage("--sort takes function, line, module or thread, not '%s'",
		     text);
}

static const char *existing(const char *option, const char *path, bool folder)
{
	struct stat status;

	if (stat(path, &status))
		die("cannot find %s, of %s: %s", path, option, strerror(errno));
	if (S_ISDIR(status.st_mode) != folder)
		die("%s takes a %s, and %s is none", option,
		    folder ? "folder" : "file", path);
	return realpath(path, NULL) ?: path;
}

static void take_option(int option, struct request *request)
{
	if (option == 'i')
		request->file.path = optarg;
	else if (option == 's')
		request->view.key = parse_key(optarg);
	else if (option == 'e')
		request->event = optarg;
	else if (option == OPTION_FOLDED)
		request->folded = true;
	else if (option == OPTION_SVG)
		request->svg = optarg;
	else if (option == OPTION_NO_INLINE)
		request->view.inlined = false;
	else if (option == OPTION_SYMFS)
		search_places.root = existing("--symfs", optarg, true);
	else if (option == OPTION_DEBUG_DIR)
		search_places.debug_folder =
			existing("--debug-dir", optarg, true);
	else if (option == OPTION_KALLSYMS)
		search_places.kallsyms = existing("--kallsyms", optarg, false);
	else if (option == OPTION_SALVAGE)
		request->file.salvage = true;
}

/* "cycles" also stands for "cycles:u". */
static bool is_chosen(const struct request *request,
		      const struct sampled_event *event)
{
	size_t length = request->event ? strlen(request->event) : 0;

	return !request->event ||
	       (!strncasecmp(event->name, request->event, length) &&
		(!event->name[length] || event->name[length] == ':'));
}

/* The names of the events that have samples, for a message. */
static const char *list_events(const struct sample_file *file)
{
	const char *list = NULL;

	for (size_t i = 0; i < file->event_count && strlen(list ?: "") < 500;
	     i++)
		if (file->events[i].tree)
			list = intern_format("%s%s%s", list ?: "",
					     list ? ", " : "",
					     file->events[i].name);
	return list;
}

static void write_svg(const struct request *request,
		      const struct sampled_event *event)
{
	const struct sample_file *file = &request->file;
	bool to_stdout = !strcmp(request->svg, "-");
	struct stat status;
	FILE *out;

	if (!stat(request->svg, &status) &&
	    status.st_dev == file->status.st_dev &&
	    status.st_ino == file->status.st_ino)
		die("%s is the recording itself; give --svg another name",
		    request->svg);
	out = to_stdout ? stdout : fopen(request->svg, "we");
	if (!out)
		die("cannot write %s: %s", request->svg, strerror(errno));
	draw_flame_graph(out, event, request->view.key,
			 file->command ?: file->path);
	if (!to_stdout)
		close_output(out, request->svg);
}

static const char *cure_for_gaps(const struct sampled_event *event)
{
	if (event->gapped_by_binary > event->gapped / 2)
		return "they cannot be found without the binaries named above";
	return event->attr.sample_type & PERF_SAMPLE_STACK_USER ?
		       "copy more of the stack, as with --call-graph dwarf,32768" :
		       "record with --call-graph dwarf, or compile with -fno-omit-frame-pointer";
}

static void show(const struct request *request,
		 const struct sampled_event *event)
{
	double gapped = percent(event->gapped, event->samples);

	if (request->svg)
		write_svg(request, event);
	if (request->folded)
		print_folded(event, request->view.key);
	if (!request->svg && !request->folded)
		print_table(event, request->view.key);
	if (gapped >= NOTABLE_PERCENT)
		warn_user(
			"%.0f%% of the samples lack some callers, whose totals are short; %s",
			gapped, cure_for_gaps(event));
}

static void show_events(const struct request *request)
{
	const struct sample_file *file = &request->file;
	const struct sampled_event *shown = NULL;

	for (size_t i = 0; i < file->event_count; i++) {
		const struct sampled_event *event = &file->events[i];

		if (!event->tree || !is_chosen(request, event))
			continue;
		if (shown && (request->svg || request->folded)) {
			warn_user("this is of %s alone; -e chooses among %s",
				  shown->name, list_events(file));
			return;
		}
		if (shown)
			putchar('\n');
		shown = event;
		show(request, event);
	}
	if (!list_events(file) && file->damaged)
		die("%s has no samples before the damage; record again",
		    file->path);
	if (!list_events(file))
		die("%s has no samples; record for longer, or more often with -F or -c",
		    file->path);
	if (!shown)
		die("%s has no samples of %s, only of %s", file->path,
		    request->event, list_events(file));
}

static int run(int argc, char **argv)
{
	static struct request request = { .file.path = DEFAULT_SAMPLE_FILE,
					  .view.inlined = true };
	static struct history history;
	int option;

	while ((option = next_option(argc, argv)) != -1)
		take_option(option, &request);
	if (optind < argc)
		die_of_usage("unexpected argument '%s'; name a file with -i",
			     argv[optind]);
	request.view.threads_only = request.view.key == BY_THREAD &&
				    !request.svg && !request.folded;
	open_sample_file(&request.file);
	search_places.beside = dirname(format_text("%s", request.file.path));
	read_history(&request.file, &history);
	build_trees(&request.file, &history, &request.view);
	tell_of_holes(&request.file.holes);
	show_events(&request);
	if (history.lost)
		warn_user(
			"%" PRIu64
			" records were lost, so shares and names may be off; record with a lower -F or a larger -m",
			history.lost);
	if (history.throttles)
		warn_user("sampling was throttled %" PRIu64
			  " times; record with a lower -F or a larger -c",
			  history.throttles);
	return 0;
}

static const struct command report = {
	.name = "pmuctr report",
	.help = "Usage: pmuctr report [OPTION]...\n"
		"Show where the samples of 'pmuctr record' or 'perf record' fell. The self share\n"
		"is of a function's own code; the total adds what it calls, if recorded with -g.\n"
		"\n"
		"  -i, --input FILE     read this, not " DEFAULT_SAMPLE_FILE
		"\n"
		"  -s, --sort KEY       function (the default), line, module or thread\n"
		"  -e, --event NAME     only this one of the file's events\n"
		"      --folded         print each stack on a line, for other viewers\n"
		"      --svg FILE       draw a flame graph; '-' is stdout\n"
		"      --no-inline      give inlined functions no frames of their own\n"
		"      --symfs DIR      take the recorded binaries from below this folder\n"
		"      --debug-dir DIR  look for separate debug files here too\n"
		"      --kallsyms FILE  take the kernel's symbols from this copy\n"
		"      --salvage        report a damaged file up to the damage\n"
		"\n"
		"Examples:\n"
		"  pmuctr report | head -20\n"
		"  pmuctr report --sort line -i before.data\n"
		"  pmuctr report --svg flame.svg\n",
	.short_options = "he:i:s:",
	.long_options =
		(const struct option[]){
			{ "input", required_argument, NULL, 'i' },
			{ "sort", required_argument, NULL, 's' },
			{ "event", required_argument, NULL, 'e' },
			{ "folded", no_argument, NULL, OPTION_FOLDED },
			{ "svg", required_argument, NULL, OPTION_SVG },
			{ "no-inline", no_argument, NULL, OPTION_NO_INLINE },
			{ "symfs", required_argument, NULL, OPTION_SYMFS },
			{ "debug-dir", required_argument, NULL,
			  OPTION_DEBUG_DIR },
			{ "kallsyms", required_argument, NULL,
			  OPTION_KALLSYMS },
			{ "salvage", no_argument, NULL, OPTION_SALVAGE },
			/* perf's way to ask for what is always so. */
			{ "stdio", no_argument, NULL, OPTION_NO_EFFECT },
			HELP_OPTION,
			{} },
	.run = run,
};

int main(int argc, char **argv)
{
	return run_command(&report, argc, argv);
}
