// SPDX-License-Identifier: GPL-2.0
/* Two leaves, to which no compiler gives a frame, each under its own caller. */
#include "split.h"

static APART void three(long passes)
{
	SPIN(3 * passes);
}

static APART void one(long passes)
{
	SPIN(passes);
}

static APART void calls_three(long passes)
{
	three(passes);
	STAY();
}

static APART void calls_one(long passes)
{
	one(passes);
	STAY();
}

APART void split(long passes)
{
	calls_three(passes);
	calls_one(passes);
	STAY();
}
