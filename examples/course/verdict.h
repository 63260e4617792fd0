/* SPDX-License-Identifier: BSD-3-Clause */
/* The ways in which a lesson ends. */
#ifndef COURSE_VERDICT_H
#define COURSE_VERDICT_H

#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* The status after a failure; 1 is for an exercise that is not solved yet. */
#define BROKEN 2

/* Prints the verdict, and returns it as main()'s status. */
static inline int verdict(bool solved)
{
	puts(solved ? "\nExercise: solved." : "\nExercise: not solved yet.");
	return !solved;
}

/* Where nothing is counted, any answer would look perfect. */
static inline _Noreturn void cannot_count(const char *events)
{
	printf("This machine does not count %s.\n"
	       "Use \"make lesson\", or the lab's own emulator on Linux or WSL.\n"
	       "\nExercise: not checked.\n",
	       events);
	exit(BROKEN);
}

#endif
