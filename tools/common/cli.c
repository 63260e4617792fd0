// SPDX-License-Identifier: BSD-3-Clause
#include "common/cli.h"

#include <errno.h>
#include <pmuctr.h>
#include <stdarg.h>
#include <string.h>

#include "common/output.h"

#define USAGE_STATUS 2

static const struct command *current;

static _Noreturn void fail(int usual_status)
{
	exit(current->failure_status ?: usual_status);
}

static __attribute__((format(printf, 1, 0))) void report(const char *format,
							 va_list arguments)
{
	char message[2048];

	vsnprintf(message, sizeof(message), format, arguments);
	fflush(stdout);
	fprintf(stderr, "%s: ", current->name);
	write_plain(stderr, message);
	fputc('\n', stderr);
}

void warn_user(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	report(format, arguments);
	va_end(arguments);
}

void die(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	report(format, arguments);
	va_end(arguments);
	fail(EXIT_FAILURE);
}

void die_of_usage(const char *format, ...)
{
	char message[1024];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	warn_user("%s; see '%s --help'", message, current->name);
	fail(USAGE_STATUS);
}

int check(int result, const char *attempt)
{
	if (result < 0)
		die("cannot %s: %s", attempt, pmuctr_last_error());
	return result;
}

void close_output(FILE *file, const char *name)
{
	bool lost = ferror(file);

	if (fclose(file))
		die("cannot write %s: %s", name, strerror(errno));
	if (lost)
		die("cannot write all of %s", name);
}

int run_command(const struct command *command, int argc, char **argv)
{
	int status;

	current = command;
	/* getopt_long() starts its complaints with this. */
	argv[0] = (char *)command->name;
	optind = 0;
	status = command->run(argc, argv);
	if (fflush(stdout) || ferror(stdout))
		die("cannot write the output: %s", strerror(errno));
	return status;
}

int next_option(int argc, char **argv)
{
	static const struct option only_help[] = { HELP_OPTION, {} };
	int option = getopt_long(argc, argv, current->short_options ?: "h",
				 current->long_options ?: only_help, NULL);

	if (option == 'h') {
		fputs(current->help, stdout);
		exit(EXIT_SUCCESS);
	}
	if (option == '?')
		fail(USAGE_STATUS);
	return option;
}

void refuse_operands(int argc, char **argv)
{
	if (optind < argc)
		die_of_usage("unexpected argument '%s'", argv[optind]);
}

void expect_no_arguments(int argc, char **argv)
{
	next_option(argc, argv);
	refuse_operands(argc, argv);
}

long parse_number(const char *option, const char *text, long min, long max)
{
	char *end;
	long value;

	errno = 0;
	value = strtol(text, &end, 10);
	if (end == text || *end || errno || value < min || value > max)
		die_of_usage(
			"%s takes a whole number from %ld to %ld, not '%s'",
			option, min, max, text);
	return value;
}

static void *must_have(void *memory)
{
	if (!memory)
		die("out of memory");
	return memory;
}

void *allocate(size_t count, size_t size)
{
	return must_have(calloc(count ?: 1, size));
}

void *resize(void *array, size_t count, size_t size)
{
	return must_have(reallocarray(array, count ?: 1, size));
}

char *format_text(const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	if (vasprintf(&text, format, arguments) < 0)
		text = NULL;
	va_end(arguments);
	return must_have(text);
}
