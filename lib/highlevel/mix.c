// SPDX-License-Identifier: BSD-3-Clause
#include "highlevel/mix.h"

#include "base/real.h"
#include "highlevel/implicit.h"
#include "set/mark.h"

/* The end of the run of one component's events that begins at @first. */
static int end_of(const struct pc_hl_settings *settings, int first,
		  int component)
{
	while (first < settings->num_events &&
	       settings->events[first].component == component)
		first++;
	return first;
}

int pc_hl_own_events(const struct pc_hl_settings *settings)
{
	return end_of(settings, 0, PC_CPU_COMPONENT);
}

int pc_hl_start_others(const struct pc_hl_settings *settings, const int *codes)
{
	int error = PAPI_OK;

	for (int first = pc_hl_own_events(settings), end;
	     !error && first < settings->num_events; first = end) {
		end = end_of(settings, first,
			     settings->events[first].component);
		error = pc_implicit_start_beside(&pc_own_implicit,
						 codes + first, end - first);
	}
	if (error)
		pc_implicit_stop(&pc_own_implicit, NULL);
	return error;
}

int pc_hl_restart_others(void)
{
	int error = PAPI_OK;

	for (int i = 0; !error && i < pc_own_implicit.beside_count; i++) {
		PAPI_stop(pc_own_implicit.beside[i], NULL);
		error = PAPI_start(pc_own_implicit.beside[i]);
	}
	return error;
}

int pc_hl_read_others(const struct pc_hl_settings *settings, long long *events)
{
	int first = pc_hl_own_events(settings), error = PAPI_OK;
	bool real[settings->num_events + 1];

	for (int i = first; i < settings->num_events; i++)
		real[i] = settings->events[i].real;
	for (int i = 0; !error && i < pc_own_implicit.beside_count; i++) {
		error = pc_set_totals(pc_own_implicit.beside[i], real + first,
				      events + first);
		first = end_of(settings, first,
			       settings->events[first].component);
	}
	return error;
}

long long pc_hl_plus(bool real, long long a, long long b, int sign)
{
	uint64_t sum;

	if (real)
		return pc_bits_of(pc_real_of(a) + pc_real_of(b) * sign);
	sum = (uint64_t)a + (uint64_t)b * sign;
	return (long long)sum;
}

static bool is_less(bool real, long long a, long long b)
{
	return real ? pc_real_of(a) < pc_real_of(b) : a < b;
}

void pc_hl_add_with_reals(const struct pc_hl_settings *settings,
			  struct pc_hl_sums *sums, const long long *start,
			  const long long *now, const long long *included,
			  long long *results)
{
	uint64_t ended =
		atomic_load_explicit(&sums->ended, memory_order_relaxed);

	/* A reader of the spare copy must see by @ended that it is stale. */
	atomic_thread_fence(memory_order_release);
	for (size_t i = 0; i < pc_hl_num_values(settings); i++) {
		bool real = pc_hl_is_real(settings, i);
		long long value = pc_hl_plus(real, now[i], start[i], -1);
		struct pc_hl_sum sum = sums->values[i][ended & 1];

		results[i] = value;
		sum.total = pc_hl_plus(real, sum.total, value, 1);
		sum.total = pc_hl_plus(real, sum.total, included[i], -1);
		if (!ended || is_less(real, value, sum.min))
			sum.min = value;
		if (!ended || is_less(real, sum.max, value))
			sum.max = value;
		sums->values[i][~ended & 1] = sum;
	}
	atomic_store_explicit(&sums->ended, ended + 1, memory_order_release);
}
