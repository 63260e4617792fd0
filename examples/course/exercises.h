/* SPDX-License-Identifier: BSD-3-Clause */
/* What each lesson's exercise.c has to write, and what it may call. */
#ifndef COURSE_EXERCISES_H
#define COURSE_EXERCISES_H

#include <linux/pmuctr.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "verdict.h"

/* 1: the count, from the origin on the page and the hardware counter. */
uint64_t count_from(struct pmuctr_origin origin, uint64_t hardware);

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
int64_t load_offset(void);
int64_t load_counter(void); /* flipped already */
int64_t ask_the_kernel(void);

/* 4: how many instructions one sample stands for. */
struct sample {
	long long threshold;
	/* Overflows lost since the start: at the last sample, and at this. */
	long long lost_before;
	long long lost_now;
};

long long weight_of(const struct sample *sample);

/* 5: one entry of a rota of two groups. It is asked for each in order. */
struct pmuctr_turn plan_turn(int number);

/* 6: the sum of each column. */
void sum_columns(int rows, int columns, const int matrix[rows][columns],
		 long sums[columns]);

/*
 * 7: copies the values from @limit upward, in their order, and returns how many
 * they are. @kept has room for @count, and the rest of it may hold anything.
 */
int keep_large(const int *values, int count, int limit, int *kept);

/* 8: adds each intact payment to the balance of its account, if that exists. */
struct account {
	uint32_t number;
	long balance;
	struct account *next; /* for the exercise's use */
	char owner[40];
};

struct payment {
	uint32_t account;
	int amount;
	unsigned char text[16];
	uint32_t crc; /* of the text */
};

void add_account(struct account *account);
void book_payments(const struct payment *payments, int count);

#define CRC_POLYNOMIAL 0xedb88320
/* Keeps a function apart from its caller, so that a profile shows it. */
#define OWN_FRAME __attribute__((noinline))

#endif
