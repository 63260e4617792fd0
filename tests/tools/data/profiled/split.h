/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SPLIT_H
#define SPLIT_H

#define APART __attribute__((noinline))
/* Keeps the call before it from becoming a jump. */
#define STAY() __asm__ volatile("")

/* The same instructions for each pass, wherever it stands, and on one line. */
#define SPIN(passes)                             \
	for (long left = (passes); left; left--) \
	__asm__ volatile("" : "+r"(left))

/* Spins 3 * @passes in three(), and @passes in one(). */
void split(long passes);

#endif
