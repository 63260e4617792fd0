// SPDX-License-Identifier: BSD-3-Clause
/*
 * Lesson 8: a bank books payments. With the argument "work" the program does
 * only that, for pmuctr stat and pmuctr record to look at.
 */
#include <stdlib.h>
#include <string.h>

#include "../library.h"

#define ACCOUNTS 8192
#define PAYMENTS 2000
#define NUMBER_STEP 64
#define ROUNDS_OF_WORK 10
/* On the emulator's model, about half of what the exercise takes at first. */
#define CYCLES_ALLOWED 1400
#define MISSES "cache misses"

static struct account accounts[ACCOUNTS];
static struct payment payments[PAYMENTS];
static long balances[ACCOUNTS];

/* One payment in 16 is damaged, and one in 16 is for an unknown account. */
static void make_payment(struct payment *payment)
{
	long owner = lrand48() % ACCOUNTS, fault = lrand48() % 16;
	uint32_t crc = 0;

	payment->account = accounts[owner].number;
	payment->amount = 1 + (int)(lrand48() % 1000);
	for (size_t i = 0; i < sizeof(payment->text); i++) {
		payment->text[i] = 'a' + lrand48() % 26;
		crc ^= payment->text[i];
		for (int bit = 0; bit < 8; bit++)
			crc = crc & 1 ? crc >> 1 ^ CRC_POLYNOMIAL : crc >> 1;
	}
	payment->crc = crc;
	if (fault == 0)
		payment->text[lrand48() % sizeof(payment->text)] ^= 1;
	else if (fault == 1)
		payment->account += ACCOUNTS * NUMBER_STEP;
	else
		balances[owner] += payment->amount;
}

static void open_bank(void)
{
	for (int i = 0; i < ACCOUNTS; i++) {
		accounts[i].number = (10000 + i) * NUMBER_STEP;
		add_account(&accounts[i]);
	}
	for (int i = 0; i < PAYMENTS; i++)
		make_payment(&payments[i]);
}

static bool balances_are_right(void)
{
	for (int i = 0; i < ACCOUNTS; i++) {
		if (accounts[i].balance == balances[i])
			continue;
		printf("Account %u has %ld, and should have %ld.\n",
		       accounts[i].number, accounts[i].balance, balances[i]);
		return false;
	}
	return true;
}

static int check_exercise(void)
{
	int set = create_cost_set(PAPI_L1_DCM, MISSES);
	struct cost cost;
	bool right;

	/* Opening the accounts misses, whatever the exercise does. */
	check(PAPI_start(set));
	open_bank();
	if (!cost_so_far(set).misses)
		cannot_count(MISSES);

	check(PAPI_start(set));
	book_payments(payments, PAYMENTS);
	cost = cost_so_far(set);
	cost.instructions /= PAYMENTS;
	cost.cycles /= PAYMENTS;
	cost.misses /= PAYMENTS;
	print_cost_heading("", "L1 misses");
	print_cost("for each payment", cost);

	right = balances_are_right();
	if (cost.cycles > CYCLES_ALLOWED)
		printf("That is too many cycles: you may have %d.\n",
		       CYCLES_ALLOWED);
	return verdict(right && cost.cycles <= CYCLES_ALLOWED);
}

int main(int argc, char **argv)
{
	if (argc == 1)
		return check_exercise();
	if (strcmp(argv[1], "work") != 0)
		errx(BROKEN, "give no argument, or \"work\"");
	open_bank();
	for (int round = 0; round < ROUNDS_OF_WORK; round++)
		book_payments(payments, PAYMENTS);
	return 0;
}
