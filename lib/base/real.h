/* SPDX-License-Identifier: BSD-3-Clause */
/* PAPI hands a double over as its bits, in a long long. */
#pragma once

#include <limits.h>
#include <string.h>

static inline double pc_real_of(long long bits)
{
	double real;

	memcpy(&real, &bits, sizeof(real));
	return real;
}

static inline long long pc_bits_of(double real)
{
	long long bits;

	memcpy(&bits, &real, sizeof(bits));
	return bits;
}

/* Rounds toward zero. Unlike a cast, it is defined for every double. */
static inline long long pc_whole_of(double real)
{
	if (real >= -0x1p63 && real < 0x1p63)
		return (long long)real;
	return real > 0 ? LLONG_MAX : real < 0 ? LLONG_MIN : 0;
}
