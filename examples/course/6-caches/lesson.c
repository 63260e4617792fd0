// SPDX-License-Identifier: BSD-3-Clause
/* Lesson 6: the same loads in another order, and what the cache makes of it. */
#include <stdlib.h>
#include <string.h>

#include "../library.h"

#define ROWS 1024
#define COLUMNS 256
#define LINE_BYTES 64
#define MISSES "misses of the level 1 data cache"

static _Alignas(LINE_BYTES) int matrix[ROWS][COLUMNS];
static const long long lines = sizeof(matrix) / LINE_BYTES;
static int set;

/* Volatile, so that the compiler keeps each load, and their order. */
static void load(int row, int column)
{
	(void)*(volatile int *)&matrix[row][column];
}

static struct cost walk_by_rows(void)
{
	check(PAPI_start(set));
	for (int row = 0; row < ROWS; row++)
		for (int column = 0; column < COLUMNS; column++)
			load(row, column);
	return cost_so_far(set);
}

static struct cost walk_by_columns(void)
{
	check(PAPI_start(set));
	for (int column = 0; column < COLUMNS; column++)
		for (int row = 0; row < ROWS; row++)
			load(row, column);
	return cost_so_far(set);
}

/* Has you sum the first @rows * @columns numbers, as a matrix of that shape. */
static bool sums_are_right(int rows, int columns, struct cost *cost)
{
	const int(*shaped)[columns] = (const void *)matrix;
	long sums[COLUMNS + ROWS], expected[COLUMNS + ROWS];

	/* The caller has not cleared them, and owns those beyond the last. */
	memset(sums, 1, sizeof(sums));
	memset(expected, 1, sizeof(expected));
	memset(expected, 0, columns * sizeof(*expected));
	for (int row = 0; row < rows; row++)
		for (int column = 0; column < columns; column++)
			expected[column] += shaped[row][column];

	check(PAPI_start(set));
	sum_columns(rows, columns, shaped, sums);
	*cost = cost_so_far(set);
	if (!memcmp(sums, expected, sizeof(sums)))
		return true;
	printf("Your sums of %d rows and %d columns are wrong.\n", rows,
	       columns);
	return false;
}

int main(void)
{
	/* Each line must be fetched once. The rest is for the sums. */
	const long long allowed = lines * 3 / 2;
	struct cost by_columns, yours;
	bool right;

	set = create_cost_set(PAPI_L1_DCM, MISSES);
	for (int row = 0; row < ROWS; row++)
		for (int column = 0; column < COLUMNS; column++)
			matrix[row][column] = (int)mrand48();
	by_columns = walk_by_columns();
	if (!by_columns.misses)
		cannot_count(MISSES);

	printf("%d rows of %d ints lie in %lld lines of %d bytes.\n\n", ROWS,
	       COLUMNS, lines, LINE_BYTES);
	print_cost_heading("", "L1 misses");
	print_cost("loads by rows", walk_by_rows());
	print_cost("loads by columns", by_columns);

	right = sums_are_right(37, 19, &yours) &&
		sums_are_right(ROWS, COLUMNS, &yours);
	if (right)
		print_cost("your sums", yours);
	if (right && yours.misses > allowed)
		printf("That is too many misses: you may have %lld.\n",
		       allowed);
	return verdict(right && yours.misses <= allowed);
}
