// SPDX-License-Identifier: BSD-3-Clause
#include "../exercises.h"

/* Every value is stored, and the next one overwrites it unless it is large. */
int keep_large(const int *values, int count, int limit, int *kept)
{
	int length = 0;

	for (int i = 0; i < count; i++) {
		kept[length] = values[i];
		length += values[i] >= limit;
	}
	return length;
}
