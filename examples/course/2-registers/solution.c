// SPDX-License-Identifier: BSD-3-Clause
#include "../exercises.h"

/* U and P say what to leave out. NSH adds EL2, where a kernel may run too. */
struct selection decode_arm(uint64_t pmevtyper)
{
	return (struct selection){
		.event = pmevtyper & 0xffff,
		.user = !(pmevtyper >> 30 & 1),
		.kernel = !(pmevtyper >> 31 & 1) || pmevtyper >> 27 & 1,
	};
}

/* x86's USR and OS bits say what to count. */
struct selection decode_x86(uint64_t perfevtsel)
{
	return (struct selection){
		.event = perfevtsel & 0xff,
		.user = perfevtsel >> 16 & 1,
		.kernel = perfevtsel >> 17 & 1,
	};
}
