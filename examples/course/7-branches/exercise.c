// SPDX-License-Identifier: BSD-3-Clause
/* It keeps the right values. Do that with no branch that depends on them. */
#include "../exercises.h"

int keep_large(const int *values, int count, int limit, int *kept)
{
	int length = 0;

	for (int i = 0; i < count; i++)
		if (values[i] >= limit)
			kept[length++] = values[i];
	return length;
}
