// SPDX-License-Identifier: BSD-3-Clause
/* Fill in the two modes. Only the function for your machine is checked. */
#include "../exercises.h"

struct selection decode_arm(uint64_t pmevtyper)
{
	return (struct selection){ .event = pmevtyper & 0xffff };
}

struct selection decode_x86(uint64_t perfevtsel)
{
	return (struct selection){ .event = perfevtsel & 0xff };
}
