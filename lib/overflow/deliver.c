// SPDX-License-Identifier: BSD-3-Clause
/* From the signal to the program's handler or its profile. */
#include <errno.h>
#include <string.h>
#include <sys/time.h>
#include <ucontext.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/real.h"
#include "overflow/pace.h"
#include "overflow/sigframe.h"
#include "overflow/watch.h"
#include "set/handle.h"

/* What the signal did before it was ours. Set under the library lock. */
static struct sigaction displaced;

atomic_int pc_poll_timer = ITIMER_PROF, pc_poll_ns = PC_DEFAULT_POLL_NS;

static __thread struct {
	/* The signal serves each of which the thread has started a watched set. */
	const struct pc_component *components[PC_COMPONENTS + 1];
	struct pc_pace pace;
	/* The signal frame below which the handler runs, until it returns. */
	uintptr_t handler_frame;
} local __attribute__((tls_model("initial-exec")));

static void update_from_counters(const struct pc_set *set, struct pc_trap *trap)
{
	const struct pc_set_event *event = &set->events[trap->index];
	const volatile struct pmuctr_overflow *overflows =
		set->component->overflows(set);
	int terms = event->event->term_count;
	uint64_t raised = 0, lost = 0;

	/* An armed event has one term for each kind of CPU; a clock has none. */
	for (int i = 0; i < (terms ?: 1); i++) {
		const volatile struct pmuctr_overflow *overflow =
			&overflows[terms ? event->term_index[i] :
					   pc_set_clock_place(set, trap->index)];
		uint64_t count = overflow->count;

		if (count != trap->term_raised[i])
			trap->pc = overflow->pc;
		trap->term_raised[i] = count;
		raised += count;
		lost += overflow->lost;
	}
	trap->raised = raised;
	trap->periods = raised + lost;
}

/* Turns values of any nature into counts that a threshold divides. */
__attribute__((noinline)) static void make_counts(const struct pc_set *set,
						  long long *values)
{
	for (int i = 0; i < set->event_count; i++) {
		unsigned int nature = pc_set_nature(set, i);

		if (nature & PC_REAL)
			values[i] = pc_whole_of(pc_real_of(values[i]));
		if (nature & PC_MUST_EXCEED && values[i] > 0)
			values[i]--;
	}
}

/*
 * Counts the periods that have passed. A tick, which has a @pc, also raises
 * each event that has passed any, once. Errors are left to the program's read.
 */
static void poll_periods(struct pc_set *set, uintptr_t pc)
{
	struct pc_watch *watch = pc_watch_of(set);
	long long values[PC_SET_MAX_EVENTS];
	int error;

	pc_debug_suspend();
	error = set->component->totals(set, values);
	pc_debug_resume();
	if (error && error != PAPI_ECLOST)
		return;
	if (pc_unlikely(set->component->nature))
		make_counts(set, values);
	for (int i = 0; i < watch->trap_count; i++) {
		struct pc_trap *trap = &watch->traps[i];
		long long periods = values[trap->index] / trap->threshold;

		if (periods <= (long long)trap->periods)
			continue;
		trap->periods = periods;
		if (pc) {
			trap->raised++;
			trap->pc = pc;
		}
	}
}

static void record_samples(struct pc_trap *trap)
{
	uint64_t samples = trap->raised - trap->handled;

	if (!samples)
		return;
	pc_histogram_add(trap->histogram, trap->pc, samples,
			 trap->periods - trap->weighed);
	trap->weighed = trap->periods;
	trap->delivered += samples;
	trap->handled = trap->raised;
}

/* The overflow vector of the events that wait for the handler. */
PC_INLINE uint64_t waiting(const struct pc_watch *watch)
{
	uint64_t vector = 0;

	for (int i = 0; i < watch->trap_count; i++) {
		if (watch->traps[i].handled != watch->traps[i].raised)
			vector |= watch->traps[i].bit;
	}
	return vector;
}

static void give_up_waiting(struct pc_watch *watch)
{
	for (int i = 0; i < watch->trap_count; i++)
		watch->traps[i].handled = watch->traps[i].raised;
}

/* The event with the most overflows that wait, so that none starves; or NULL. */
PC_INLINE struct pc_trap *next_waiting(struct pc_watch *watch)
{
	struct pc_trap *next = NULL;
	uint64_t most = 0;

	for (int i = 0; watch && i < watch->trap_count; i++) {
		struct pc_trap *trap = &watch->traps[i];

		if (trap->raised - trap->handled > most) {
			most = trap->raised - trap->handled;
			next = trap;
		}
	}
	return next;
}

/* The set's watch; or NULL if the handler or another thread has stopped it. */
PC_INLINE struct pc_watch *active_watch(const struct pc_set *set)
{
	struct pc_watch *watch = pc_watch_of(set);

	return pc_set_state(set) >= PC_RUNNING && watch && watch->active &&
			       set == set->component->running() ?
		       watch :
		       NULL;
}

static uint64_t digest(const ucontext_t *frame)
{
	uint64_t sum = pc_sigframe_pc(frame);

	for (int i = 0; i < PC_SIGFRAME_REGISTERS; i++)
		sum = sum * 0x100000001b3 + pc_sigframe_register(frame, i);
	return sum;
}

static bool interrupts_fast_read(void)
{
	const volatile struct pmuctr_view *view = pc_local.view;

	return view->reading && view->reading < PC_CHANGING && view->page &&
	       !pc_local.calls;
}

/* Lets pc_read_goes_on() end the read, should the handler leave by a jump. */
static void call_over_read(PAPI_overflow_handler_t handler, int handle,
			   void *pc, long long vector, ucontext_t *frame)
{
	volatile struct pmuctr_view *view = pc_local.view;
	uintptr_t earlier = pc_local.frame_over_read;
	uint32_t reading = view->reading;

	/* Reads that earlier jumps have left must not add up. */
	view->reading = 1;
	pc_local.frame_over_read = (uintptr_t)frame;
	handler(handle, pc, vector, frame);
	pc_local.frame_over_read = earlier;
	view->reading = reading;
}

/*
 * Hands over one overflow of one event, as handlers take only one from a call.
 * The handler may never return, so the set is unlocked and complete by then.
 */
PC_INLINE void call_once(struct pc_set *set, struct pc_trap *trap,
			 ucontext_t *frame)
{
	PAPI_overflow_handler_t handler = pc_watch_of(set)->handler;
	long long vector = (long long)trap->bit;
	void *pc = (void *)trap->pc;
	int handle = set->handle;

	trap->handled++;
	trap->delivered++;
	pc_set_unlock(set);
	if (interrupts_fast_read())
		call_over_read(handler, handle, pc, vector, frame);
	else
		handler(handle, pc, vector, frame);
	/* Waiting is safe: any holder locked after our other locks. */
	pc_set_lock(set);
}

/* Signals merge, so there may be several calls to make. The set is locked. */
static void call_handler(struct pc_set *set, ucontext_t *frame)
{
	struct pc_watch *watch = pc_watch_of(set);
	uint64_t vector = waiting(watch);
	struct pc_trap *trap;
	uint64_t called;

	if (!vector)
		return;
	called = pc_monotonic_ns();
	if (!pc_pace_allow(&local.pace, digest(frame), vector, called)) {
		give_up_waiting(watch);
		return;
	}
	local.handler_frame = (uintptr_t)frame;
	while ((trap = next_waiting(active_watch(set))))
		call_once(set, trap, frame);
	local.handler_frame = 0;
	pc_pace_returned(&local.pace, called, pc_monotonic_ns());
}

static void deliver(struct pc_set *set, ucontext_t *frame)
{
	struct pc_watch *watch = pc_watch_of(set);

	if (watch->polled)
		poll_periods(set, pc_sigframe_pc(frame));
	for (int i = 0; i < watch->trap_count; i++) {
		struct pc_trap *trap = &watch->traps[i];

		if (!watch->polled)
			update_from_counters(set, trap);
		if (trap->histogram)
			record_samples(trap);
	}
	call_handler(set, frame);
}

/* The program has called us, so unlike a signal this cannot starve it. */
void pc_watch_poll(struct pc_set *set, void *pc)
{
	struct pc_watch *watch = active_watch(set);
	struct pc_trap *trap;
	ucontext_t frame;

	if (!watch)
		return;
	poll_periods(set, (uintptr_t)pc);
	for (int i = 0; i < watch->trap_count; i++)
		if (watch->traps[i].histogram)
			record_samples(&watch->traps[i]);
	if (!waiting(watch))
		return;
	getcontext(&frame);
	while ((trap = next_waiting(active_watch(set))))
		call_once(set, trap, &frame);
}

static bool is_ours(const siginfo_t *info)
{
	if (info->si_code == SI_TIMER)
		return info->si_value.sival_ptr == &displaced;
	/* Only the kernel sends a positive code. */
	return info->si_code > 0;
}

static void pass_on(int signal, siginfo_t *info, void *frame)
{
	if (displaced.sa_handler == SIG_DFL || displaced.sa_handler == SIG_IGN)
		return;
	if (displaced.sa_flags & SA_SIGINFO)
		displaced.sa_sigaction(signal, info, frame);
	else
		displaced.sa_handler(signal);
}

static void on_signal(int signal, siginfo_t *info, void *frame)
{
	const struct pc_component *const *each = local.components;
	int saved_errno = errno;

	for (; *each; each++) {
		struct pc_set *set = (*each)->running();

		/* If the set cannot be had now, the next signal delivers. */
		if (!set || !pc_set_lock_if_safe(set))
			continue;
		if (active_watch(set))
			deliver(set, frame);
		pc_set_unlock(set);
	}
	if (!is_ours(info))
		pass_on(signal, info, frame);
	errno = saved_errno;
}

static bool signal_is_caught(struct sigaction *present)
{
	sigaction(PC_OVERFLOW_SIGNAL, NULL, present);
	return present->sa_sigaction == on_signal;
}

/* Our handler stays for good, lest a late signal meet the default action. */
static void catch_signal(void)
{
	const struct sigaction ours = { .sa_sigaction = on_signal,
					.sa_flags = SA_SIGINFO | SA_RESTART };
	struct sigaction present;

	if (signal_is_caught(&present))
		return;
	pc_library_lock();
	if (!signal_is_caught(&present)) {
		displaced = present;
		sigaction(PC_OVERFLOW_SIGNAL, &ours, NULL);
	}
	pc_library_unlock();
}

/* Whether the program blocks the signal; not just the kernel, in a handler. */
static bool signal_is_blocked(void)
{
	sigset_t blocked;

	pthread_sigmask(SIG_BLOCK, NULL, &blocked);
	if (sigismember(&blocked, PC_OVERFLOW_SIGNAL))
		return !local.handler_frame;
	/* A handler may have left by siglongjmp(). */
	local.handler_frame = 0;
	return false;
}

/* Only a return or siglongjmp() undoes the kernel's blocking of the signal. */
static void unblock_after_longjmp(void)
{
	sigset_t ours;

	if (!pc_frame_is_gone(local.handler_frame, pc_stack_position()))
		return;
	local.handler_frame = 0;
	sigemptyset(&ours);
	sigaddset(&ours, PC_OVERFLOW_SIGNAL);
	pthread_sigmask(SIG_UNBLOCK, &ours, NULL);
}

static int start_polling(struct pc_watch *watch)
{
	int ns = pc_poll_ns;
	const struct timespec tick = { ns / PC_NS_PER_SECOND,
				       ns % PC_NS_PER_SECOND };
	const struct itimerspec ticks = { tick, tick };
	struct sigevent event = {
		.sigev_notify = SIGEV_THREAD_ID,
		.sigev_signo = PC_OVERFLOW_SIGNAL,
		.sigev_value.sival_ptr = &displaced,
		._sigev_un._tid = gettid(),
	};
	/* The thread's own clock stands still, and wakes nobody, as it sleeps. */
	clockid_t clock = pc_poll_timer == ITIMER_REAL ?
				  CLOCK_MONOTONIC :
				  CLOCK_THREAD_CPUTIME_ID;

	if (timer_create(clock, &event, &watch->timer))
		return pc_fail_because(
			PAPI_ESYS,
			"cannot create the timer that polls for overflows (%s); check the limit on pending signals, ulimit -i",
			strerrordesc_np(errno));
	timer_settime(watch->timer, 0, &ticks, NULL);
	return PAPI_OK;
}

void pc_watch_number_traps(const struct pc_set *set)
{
	struct pc_watch *watch = pc_watch_of(set);
	bool all_have_one = true;
	uint64_t used = 0;

	for (int i = 0; i < watch->trap_count; i++) {
		struct pc_trap *trap = &watch->traps[i];

		trap->bit = pc_usual_bit(&set->events[trap->index]) & ~used;
		used |= trap->bit;
		all_have_one &= trap->bit != 0;
	}
	for (int i = 0; !all_have_one && i < watch->trap_count; i++) {
		struct pc_trap *trap = &watch->traps[i];

		if (!trap->bit)
			trap->bit = 1ULL << __builtin_ctzll(~used);
		used |= trap->bit;
	}
}

int pc_watch_catch_signal(void)
{
	unblock_after_longjmp();
	if (signal_is_blocked())
		return pc_fail_because(
			PAPI_EMISC,
			"this thread blocks signal %d (SIGRTMIN+2), which delivers overflows; unblock it before PAPI_start()",
			PC_OVERFLOW_SIGNAL);
	catch_signal();
	return PAPI_OK;
}

static void serve_component(const struct pc_component *component)
{
	const struct pc_component **each = local.components;

	if (pc_likely(*each == component))
		return;
	while (*each != component && *each)
		each++;
	*each = component;
}

int pc_watch_starting(struct pc_set *set)
{
	struct pc_watch *watch = pc_watch_of(set);
	int error = PAPI_OK;

	/* The look also tells whether a handler has left by a jump. */
	if (watch->polled || local.handler_frame)
		error = pc_watch_catch_signal();
	if (error)
		return error;
	watch->watcher.handler = (uintptr_t)on_signal;
	serve_component(set->component);
	for (int i = 0; i < watch->trap_count; i++) {
		struct pc_trap *trap = &watch->traps[i];

		*trap = (struct pc_trap){ .index = trap->index,
					  .threshold = trap->threshold,
					  .histogram = trap->histogram };
	}
	pc_watch_number_traps(set);
	error = watch->polled ? start_polling(watch) : PAPI_OK;
	watch->active = !error;
	return error;
}

/* Whether overflows have piled up. One may be on its way at any stop. */
static bool has_backlog(const struct pc_watch *watch)
{
	for (int i = 0; i < watch->trap_count; i++) {
		if (watch->traps[i].raised - watch->traps[i].handled > 1)
			return true;
	}
	return false;
}

static bool missed_a_tick(void)
{
	struct sigaction present;
	sigset_t pending;

	sigpending(&pending);
	return sigismember(&pending, PC_OVERFLOW_SIGNAL) ||
	       !signal_is_caught(&present);
}

static int check_signal(void)
{
	struct sigaction present;
	const char *deed = NULL;

	if (!signal_is_caught(&present))
		deed = "replaced the handler of";
	else if (signal_is_blocked())
		deed = "blocked";
	if (!deed)
		return PAPI_OK;
	return pc_fail_because(
		PAPI_ECLOST,
		"overflows were not delivered, because the program has %s signal %d (SIGRTMIN+2); leave that signal alone while the set runs. The counts are right",
		deed, PC_OVERFLOW_SIGNAL);
}

int pc_watch_stopped(struct pc_set *set, bool forked)
{
	struct pc_watch *watch = pc_watch_of(set);
	int error = PAPI_OK;
	bool suspect = false;

	if (!watch->active)
		return PAPI_OK;
	watch->active = false;
	/* A child has neither the timer nor the page. */
	if (forked)
		return PAPI_OK;
	if (watch->polled) {
		suspect = missed_a_tick();
		timer_delete(watch->timer);
	}
	/* After a failed start, the page and the counts are an older run's. */
	if (pc_set_state(set) < PC_RUNNING)
		return PAPI_OK;
	for (int i = 0; !watch->polled && i < watch->trap_count; i++)
		update_from_counters(set, &watch->traps[i]);
	if ((suspect || has_backlog(watch)) && set == set->component->running())
		error = check_signal();
	for (int i = 0; !error && i < watch->trap_count; i++) {
		if (watch->traps[i].histogram)
			record_samples(&watch->traps[i]);
	}
	give_up_waiting(watch);
	/* The periods since the last interrupt or tick had no signal. */
	poll_periods(set, 0);
	return error;
}
