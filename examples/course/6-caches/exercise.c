// SPDX-License-Identifier: BSD-3-Clause
/* The sums are right. Get them with fewer misses. */
#include "../exercises.h"

void sum_columns(int rows, int columns, const int matrix[rows][columns],
		 long sums[columns])
{
	for (int column = 0; column < columns; column++) {
		long sum = 0;

		for (int row = 0; row < rows; row++)
			sum += matrix[row][column];
		sums[column] = sum;
	}
}
