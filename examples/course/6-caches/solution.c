// SPDX-License-Identifier: BSD-3-Clause
#include "../exercises.h"

/* The sums are few enough to stay in the cache while the rows pass through. */
void sum_columns(int rows, int columns, const int matrix[rows][columns],
		 long sums[columns])
{
	for (int column = 0; column < columns; column++)
		sums[column] = 0;
	for (int row = 0; row < rows; row++)
		for (int column = 0; column < columns; column++)
			sums[column] += matrix[row][column];
}
