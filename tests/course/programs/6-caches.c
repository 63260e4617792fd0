// SPDX-License-Identifier: GPL-2.0
/* Lesson 6 with a plausible answer, which $ANSWER chooses. */
#include "../answer.h"

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "../../../examples/course/6-caches/lesson.c"
/* NOLINTEND(bugprone-suspicious-include) */

/* How many columns one pass down the rows serves. */
static int band(int columns)
{
	if (answer_is("four-at-once"))
		return 4;
	if (answer_is("eight-at-once"))
		return 8;
	if (answer_is("bands") || answer_is("whole-bands-only"))
		return LINE_BYTES / sizeof(int);
	return columns;
}

static void add_rows(int rows, int columns, const int values[rows][columns],
		     long sums[columns])
{
	int width = band(columns);
	int end = answer_is("whole-bands-only") ? columns / width * width :
						  columns;

	for (int first = 0; first < end; first += width)
		for (int row = 0; row < rows; row++)
			for (int i = first; i < first + width && i < end; i++)
				sums[i] += values[row][i];
}

void sum_columns(int rows, int columns, const int values[rows][columns],
		 long sums[columns])
{
	static int copy[ROWS * COLUMNS];
	const int *flat = values[0];

	if (answer_is("transposes")) {
		for (int row = 0; row < rows; row++)
			for (int column = 0; column < columns; column++)
				copy[column * rows + row] = values[row][column];
		flat = copy;
	}
	if (!answer_is("no-clearing"))
		memset(sums, 0, columns * sizeof(*sums));
	if (answer_is("transposes") || answer_is("swaps-indices")) {
		for (int column = 0; column < columns; column++)
			for (int row = 0; row < rows; row++)
				sums[column] += flat[column * rows + row];
		return;
	}
	add_rows(rows, columns, values, sums);
	if (answer_is("32-bits"))
		for (int column = 0; column < columns; column++)
			sums[column] = (int)sums[column];
}
