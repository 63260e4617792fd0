// SPDX-License-Identifier: GPL-2.0
/* Lesson 8 with a plausible answer, which $ANSWER chooses. */
#include "../answer.h"

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "../../../examples/course/8-hot-spot/lesson.c"
/* NOLINTEND(bugprone-suspicious-include) */

#define MOST_BUCKETS 8192

/* What the answer changes, found once so that it costs the check nothing. */
static struct {
	uint32_t buckets, multiplier, shift;
	bool table, no_crc, first_only, to_front;
} choice = { .buckets = 4096, .multiplier = 1 };
static struct account *buckets[MOST_BUCKETS];
static uint32_t crc_table[256];

__attribute__((constructor)) static void choose(void)
{
	choice.table = answer_is("faster-crc");
	choice.no_crc = answer_is("skips-crc");
	choice.first_only = answer_is("first-in-chain");
	choice.to_front = answer_is("moves-to-front");
	if (answer_is("twice-the-buckets"))
		choice.buckets = MOST_BUCKETS;
	if (answer_is("multiplies") || answer_is("high-bits"))
		choice.multiplier = 2654435761;
	if (answer_is("high-bits"))
		choice.shift = 20;
	if (answer_is("shifts") || choice.no_crc || choice.first_only)
		choice.shift = 6;
	for (uint32_t i = 0, crc = 0; i < 256; crc = ++i) {
		for (int bit = 0; bit < 8; bit++)
			crc = crc >> 1 ^ (CRC_POLYNOMIAL & -(crc & 1));
		crc_table[i] = crc;
	}
}

static struct account **bucket_of(uint32_t number)
{
	return &buckets[(number * choice.multiplier >> choice.shift) %
			choice.buckets];
}

void add_account(struct account *account)
{
	account->next = *bucket_of(account->number);
	*bucket_of(account->number) = account;
}

static struct account *find_account(uint32_t number)
{
	struct account **link = bucket_of(number), *account;

	while (!choice.first_only && *link && (*link)->number != number)
		link = &(*link)->next;
	account = *link;
	if (account && choice.to_front) {
		*link = account->next;
		add_account(account);
	}
	return account;
}

static bool is_intact(const struct payment *payment)
{
	uint32_t crc = 0;

	for (size_t i = 0; i < sizeof(payment->text); i++) {
		crc ^= payment->text[i];
		if (choice.table)
			crc = crc >> 8 ^ crc_table[crc & 0xff];
		else
			for (int bit = 0; bit < 8; bit++)
				crc = crc >> 1 ^ (CRC_POLYNOMIAL & -(crc & 1));
	}
	return crc == payment->crc;
}

void book_payments(const struct payment *list, int count)
{
	for (int i = 0; i < count; i++) {
		struct account *account = find_account(list[i].account);

		if (account && (choice.no_crc || is_intact(&list[i])))
			account->balance += list[i].amount;
	}
}
