// SPDX-License-Identifier: BSD-3-Clause
#include "../exercises.h"

/*
 * The accounts' numbers are multiples of 64, so with 4096 buckets they shared
 * 64 long chains. A prime has no factor in common with such a step.
 */
#define BUCKETS 4093

static struct account *buckets[BUCKETS];

static struct account **bucket_of(uint32_t number)
{
	return &buckets[number % BUCKETS];
}

void add_account(struct account *account)
{
	struct account **bucket = bucket_of(account->number);

	account->next = *bucket;
	*bucket = account;
}

OWN_FRAME static struct account *find_account(uint32_t number)
{
	struct account *account = *bucket_of(number);

	while (account && account->number != number)
		account = account->next;
	return account;
}

/* A CRC-32, one bit at a time. */
OWN_FRAME static bool is_intact(const struct payment *payment)
{
	uint32_t crc = 0;

	for (size_t i = 0; i < sizeof(payment->text); i++) {
		crc ^= payment->text[i];
		for (int bit = 0; bit < 8; bit++)
			crc = crc >> 1 ^ (CRC_POLYNOMIAL & -(crc & 1));
	}
	return crc == payment->crc;
}

void book_payments(const struct payment *payments, int count)
{
	for (int i = 0; i < count; i++) {
		struct account *account = find_account(payments[i].account);

		if (account && is_intact(&payments[i]))
			account->balance += payments[i].amount;
	}
}
