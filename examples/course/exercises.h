/* SPDX-License-Identifier: BSD-3-Clause */
/* What each lesson's exercise.c has to write, and what it may call. */
#ifndef COURSE_EXERCISES_H
#define COURSE_EXERCISES_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* 1: the count, from the page's offset and the hardware counter's low half. */
int64_t count_from(uint64_t offset, uint32_t hardware);

/* 2: what an event select register says. */
struct selection {
	unsigned int event;
	bool user;
	bool kernel;
};

struct selection decode_arm(uint64_t pmevtyper);
struct selection decode_x86(uint64_t perfevtsel);

/* 3: the count, although a context switch may come between any two loads. */
int64_t read_safely(void);

uint32_t load_sequence(void);
uint64_t load_offset(void);
int32_t load_counter(void);

/* 4: how many instructions one sample stands for. */
struct sample {
	long long threshold;
	/* Overflows lost since the start: at the last sample, and at this. */
	long long lost_before;
	long long lost_now;
};

long long weight_of(const struct sample *sample);

/* 5: which of two events, 0 or 1, has the counter for this turn. */
int event_for_turn(int turn);

/* Prints the verdict, and returns it as main()'s status. */
static inline int verdict(bool solved)
{
	puts(solved ? "\nExercise: solved." : "\nExercise: not solved yet.");
	return !solved;
}

#endif
