/* SPDX-License-Identifier: BSD-3-Clause */
/* What every command does alike: options, messages and giving up. */
#ifndef TOOLS_CLI_H
#define TOOLS_CLI_H

#include <getopt.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(n) __attribute__((format(printf, n, (n) + 1)))

struct command {
	const char *name;
	const char *help;
	const char *short_options; /* for getopt_long(), with 'h' */
	const struct option *long_options; /* NULL for only --help */
	int (*run)(int argc, char **argv);
	/* For a command that passes on another's exit status; else 0. */
	int failure_status;
};

#define HELP_OPTION                            \
	{                                      \
		"help", no_argument, NULL, 'h' \
	}

/* Runs @command and returns its status, or a failure if output was lost. */
int run_command(const struct command *command, int argc, char **argv);

/* The next option, or -1. Answers --help and unknown options by exiting. */
int next_option(int argc, char **argv);

void refuse_operands(int argc, char **argv);
void expect_no_arguments(int argc, char **argv);

/* The value of @option, which must be a whole number within the bounds. */
long parse_number(const char *option, const char *text, long min, long max);

/* Each prints one line on stderr, whatever bytes the arguments hold. */
void warn_user(const char *format, ...) PRINTF_LIKE(1);
_Noreturn void die(const char *format, ...) PRINTF_LIKE(1);
_Noreturn void die_of_usage(const char *format, ...) PRINTF_LIKE(1);

/* Dies with the library's reason if @result is a PAPI error. */
int check(int result, const char *attempt);

/* Closes @file, and dies if anything written to it was lost. */
void close_output(FILE *file, const char *name);

/* These die when memory runs out. allocate() gives zeroes. */
void *allocate(size_t count, size_t size);
void *resize(void *array, size_t count, size_t size);
char *format_text(const char *format, ...) PRINTF_LIKE(1);

#endif
