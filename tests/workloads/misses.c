// SPDX-License-Identifier: GPL-2.0
#include "misses.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "tasks.h"

/* The start of each loop is that of a line, which it does not outgrow. */
#if defined(__x86_64__)
#define LOAD "mov (%[start], %[at]), %%eax"
#define STORE "mov %%eax, (%[start], %[at])"
#define PREFETCH "prefetcht0 (%[start], %[at])"
#define CHOOSE "cmpb $0, (%[start], %[at]); je 2f; nop; 2:"
#define ADVANCE                                    \
	"add %[stride], %[at]; cmp %[end], %[at];" \
	"cmove %[zero], %[at]; dec %[steps]; jnz 1b"
#define SCRATCH "rax"

static void write_step(char *place, const char *next)
{
	/* dec %rdi; jz 1f; jmp next; 1: ret */
	uint8_t code[] = { 0x48, 0xff, 0xcf, 0x74, 5, 0xe9, 0, 0, 0, 0, 0xc3 };
	int32_t distance = next - (place + 10);

	memcpy(&code[6], &distance, sizeof(distance));
	memcpy(place, code, sizeof(code));
}
#elif defined(__aarch64__)
#define LOAD "ldr w9, [%[start], %[at]]"
#define STORE "str w9, [%[start], %[at]]"
#define PREFETCH "prfm pldl1keep, [%[start], %[at]]"
#define CHOOSE "ldrb w9, [%[start], %[at]]; cbz w9, 2f; nop; 2:"
#define ADVANCE                                           \
	"add %[at], %[at], %[stride]; cmp %[at], %[end];" \
	"csel %[at], %[zero], %[at], eq;"                 \
	"subs %[steps], %[steps], 1; b.ne 1b"
#define SCRATCH "x9"

static void write_step(char *place, const char *next)
{
	/* subs x0, x0, 1; b.eq 1f; b next; 1: ret */
	uint32_t code[] = { 0xf1000400, 0x54000040, 0x14000000, 0xd65f03c0 };

	code[2] |= (next - (place + 8)) / 4 & 0x3ffffff;
	memcpy(place, code, sizeof(code));
	__builtin___clear_cache(place, place + sizeof(code));
}
#endif

#ifdef ADVANCE
#define DEFINE_STEPS(name, step)                                                 \
	void name(struct tour *tour, long steps)                                 \
	{                                                                        \
		size_t at = tour->next * tour->stride;                           \
                                                                                 \
		__asm__ volatile(                                                \
			".p2align 6; 1: " step "; " ADVANCE                      \
			: [at] "+&r"(at), [steps] "+&r"(steps)                   \
			: [start] "r"(tour->start), [stride] "r"(tour->stride),  \
			  [zero] "r"(0L), [end] "r"(tour->places * tour->stride) \
			: SCRATCH, "cc", "memory");                              \
		tour->next = at / tour->stride;                                  \
	}

DEFINE_STEPS(tour_load, LOAD)
DEFINE_STEPS(tour_store, STORE)
DEFINE_STEPS(tour_prefetch, PREFETCH)
DEFINE_STEPS(tour_choose, CHOOSE)

/* The pages are the tour's own from the start, not the shared page of zeros. */
static struct tour map_tour(size_t stride, size_t places, int protection)
{
	char *start = mmap(NULL, stride * places,
			   protection | PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);

	MUST(start != MAP_FAILED);
	return (struct tour){ start, stride, places, 0 };
}

struct tour tour_of_data(size_t stride, size_t places)
{
	return map_tour(stride, places, 0);
}

struct tour tour_of_code(size_t stride, size_t places)
{
	struct tour tour = map_tour(stride, places, PROT_EXEC);

	for (size_t i = 0; i < places; i++)
		write_step(tour.start + i * stride,
			   tour.start + (i + 1) % places * stride);
	return tour;
}

void tour_execute(struct tour *tour, long steps)
{
	((void (*)(long))(tour->start + tour->next * tour->stride))(steps);
	tour->next = (tour->next + steps) % tour->places;
}

struct tour tour_of_choices(size_t places, bool sorted)
{
	struct tour tour = tour_of_data(1, places);
	unsigned short seed[3] = { 1, 2, 3 };

	for (size_t i = 0; i < places; i++)
		tour.start[i] =
			(char)(sorted ? i >= places / 2 : jrand48(seed) < 0);
	return tour;
}
#endif

/* Not in .bss, all of whose pages would be one until written. */
static volatile int32_t matrix[MATRIX_SIDE][MATRIX_SIDE]
	__attribute__((aligned(LINE_BYTES))) = { { 1 } };

void matrix_by_rows(void)
{
	for (int row = 0; row < MATRIX_SIDE; row++)
		for (int column = 0; column < MATRIX_SIDE; column++)
			(void)matrix[row][column];
}

void matrix_by_columns(void)
{
	for (int column = 0; column < MATRIX_SIDE; column++)
		for (int row = 0; row < MATRIX_SIDE; row++)
			(void)matrix[row][column];
}
