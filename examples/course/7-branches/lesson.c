// SPDX-License-Identifier: BSD-3-Clause
/* Lesson 7: one branch, on the same values in three orders. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "../library.h"

#define COUNT 20000
#define MISSES "mispredicted branches"

static int shuffled[COUNT], sorted[COUNT], alternating[COUNT];
static int set;

static struct cost branch_on(const int *values)
{
	check(PAPI_start(set));
	for (int i = 0; i < COUNT; i++)
		/* The compiler must keep this, and so the branch around it. */
		if (values[i] >= 0)
			__asm__ volatile("nop");
	return cost_so_far(set);
}

static int compare(const void *left, const void *right)
{
	int a = *(const int *)left, b = *(const int *)right;

	return (a > b) - (a < b);
}

/* Half of them are negative. */
static void make_values(void)
{
	for (int i = 0; i < COUNT; i++)
		sorted[i] = shuffled[i] = (int)mrand48();
	qsort(sorted, COUNT, sizeof(*sorted), compare);
	for (int i = 0; i < COUNT; i++)
		alternating[i] = sorted[i % 2 ? i / 2 : COUNT - 1 - i / 2];
}

static bool keeps_rightly(int count, int limit, struct cost *cost)
{
	static int kept[COUNT + 1], expected[COUNT];
	int length = 0, yours;

	for (int i = 0; i < count; i++)
		if (shuffled[i] >= limit)
			expected[length++] = shuffled[i];
	memset(kept, 0, sizeof(kept));

	check(PAPI_start(set));
	yours = keep_large(shuffled, count, limit, kept);
	*cost = cost_so_far(set);
	if (yours == length && !kept[count] &&
	    !memcmp(kept, expected, length * sizeof(*kept)))
		return true;
	printf("Of %d values, with the limit %d, you keep the wrong ones.\n",
	       count, limit);
	return false;
}

int main(void)
{
	/* A predictor that has to learn the loop is wrong a few times. */
	const long long allowed = COUNT / 100;
	struct cost at_random, yours;
	bool right;

	set = create_cost_set(PAPI_BR_MSP, MISSES);
	make_values();
	at_random = branch_on(shuffled);
	if (!at_random.misses)
		cannot_count(MISSES);

	printf("%d values, and a branch on the sign of each.\n\n", COUNT);
	print_cost_heading("", "mispredicted");
	print_cost("shuffled", at_random);
	print_cost("sorted", branch_on(sorted));
	print_cost("alternating", branch_on(alternating));

	right = keeps_rightly(101, shuffled[0], &yours) &&
		keeps_rightly(101, INT_MIN, &yours) &&
		keeps_rightly(101, INT_MAX, &yours) &&
		keeps_rightly(COUNT, 0, &yours);
	if (right)
		print_cost("yours, shuffled", yours);
	if (right && yours.misses > allowed)
		printf("That is too many mispredictions: you may have %lld.\n",
		       allowed);
	return verdict(right && yours.misses <= allowed);
}
