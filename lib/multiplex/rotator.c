// SPDX-License-Identifier: BSD-3-Clause
#include "multiplex/rotator.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/cancel.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/library.h"
#include "multiplex/multiplex.h"

#define ALONE_CHECK_NS PC_NS_PER_SECOND
#define REST_PER_ROTATION 3

static struct rotator {
	/* Under the library lock, which the thread never takes. */
	pid_t process;
	unsigned int holds;
	pthread_t thread;
	struct pc_rotor until_shutdown;

	pthread_mutex_t lock; /* guards the rest, and is held during a turn */
	pthread_cond_t changed;
	LIST_HEAD(, pc_rotor) rotors;
	bool ending;
} rotator;

static void unlist(struct pc_rotor *rotor)
{
	if (rotor->listed)
		LIST_REMOVE(rotor, link);
	rotor->listed = false;
}

/*
 * The pause after a rotation. A read must fit in it, and is as slow: both visit
 * every task of the set. One slow rotation may only mean that we were stopped.
 */
static uint64_t least_rest(struct pc_rotor *rotor, uint64_t took)
{
	uint64_t usual = MIN(took, rotor->last_took);

	rotor->last_took = took;
	return REST_PER_ROTATION * usual;
}

/* Returns when the next turn is due, or @limit if that is sooner. */
static uint64_t run_due_turns(uint64_t now, uint64_t limit)
{
	struct pc_rotor *rotor, *next;

	for (rotor = LIST_FIRST(&rotator.rotors); rotor; rotor = next) {
		next = LIST_NEXT(rotor, link);
		if (rotor->due <= now) {
			uint64_t began = now, length = rotor->turn(rotor);

			now = pc_monotonic_ns();
			if (length == PC_ROTOR_FINISHED) {
				unlist(rotor);
				continue;
			}
			rotor->due = MAX(began + length,
					 now + least_rest(rotor, now - began));
		}
		limit = MIN(limit, rotor->due);
	}
	return limit;
}

/*
 * After main() has called pthread_exit(), a process ends with its last thread,
 * which must not be this one for long. The task directory has two links and one
 * for each thread, a dead leader included; a dead leader has no executable.
 * Neither test opens a descriptor behind the program's back.
 */
static bool is_last_thread(void)
{
	struct stat tasks;
	char path;

	return !stat("/proc/self/task", &tasks) && tasks.st_nlink == 2 + 2 &&
	       readlink("/proc/self/exe", &path, 1) < 0 && errno == ENOENT;
}

static void *rotate(void *unused)
{
	uint64_t next_check = pc_monotonic_ns() + ALONE_CHECK_NS;

	pthread_setname_np(pthread_self(), "pmuctr-rotator");
	pthread_mutex_lock(&rotator.lock);
	while (!rotator.ending) {
		uint64_t now = pc_monotonic_ns();
		struct timespec until;
		uint64_t due;

		if (now >= next_check) {
			if (is_last_thread())
				break;
			next_check = now + ALONE_CHECK_NS;
		}
		due = run_due_turns(now, next_check);
		until.tv_sec = due / PC_NS_PER_SECOND;
		until.tv_nsec = due % PC_NS_PER_SECOND;
		pthread_cond_clockwait(&rotator.changed, &rotator.lock,
				       CLOCK_MONOTONIC, &until);
	}
	pthread_mutex_unlock(&rotator.lock);
	return NULL;
}

/* Returns an errno value. Forgets all that a fork has left of a parent's. */
static int start_thread(void)
{
	sigset_t all, old;
	int error;

	rotator = (struct rotator){
		.process = getpid(),
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.changed = PTHREAD_COND_INITIALIZER,
	};
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	error = pthread_create(&rotator.thread, NULL, rotate, NULL);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	return error;
}

static void end_thread(void)
{
	pthread_mutex_lock(&rotator.lock);
	rotator.ending = true;
	pthread_cond_signal(&rotator.changed);
	pthread_mutex_unlock(&rotator.lock);
	/* The rotator comes here itself if it runs the exit handlers. */
	if (!pthread_equal(rotator.thread, pthread_self()))
		pthread_join(rotator.thread, NULL);
}

bool pc_rotor_is_held(const struct pc_rotor *rotor)
{
	return rotor->process == getpid();
}

int pc_rotator_hold(struct pc_rotor *rotor)
{
	int error = 0;

	if (pc_rotor_is_held(rotor))
		return PAPI_OK;
	pc_library_lock();
	if (!rotator.holds || rotator.process != getpid())
		error = start_thread();
	if (!error)
		rotator.holds++;
	pc_library_unlock();
	if (error) {
		errno = error;
		return pc_fail_because(
			PAPI_ESYS,
			"cannot start the thread that rotates multiplexed events (%s); check the limits on processes and memory",
			strerrordesc_np(error));
	}
	rotor->process = getpid();
	rotor->listed = false;
	return PAPI_OK;
}

void pc_rotator_release(struct pc_rotor *rotor)
{
	int cancel_state;

	if (!pc_rotor_is_held(rotor))
		return;
	pc_rotator_remove(rotor);
	rotor->process = 0;
	/* pthread_join() is a cancellation point, and a lock is held. */
	cancel_state = pc_cancel_disable();
	pc_library_lock();
	if (!--rotator.holds)
		end_thread();
	pc_library_unlock();
	pc_cancel_restore(cancel_state);
}

void pc_rotator_add(struct pc_rotor *rotor, uint64_t delay)
{
	pthread_mutex_lock(&rotator.lock);
	rotor->due = pc_monotonic_ns() + delay;
	rotor->last_took = 0;
	rotor->listed = true;
	LIST_INSERT_HEAD(&rotator.rotors, rotor, link);
	pthread_mutex_unlock(&rotator.lock);
	pthread_cond_signal(&rotator.changed);
}

void pc_rotator_remove(struct pc_rotor *rotor)
{
	if (!pc_rotor_is_held(rotor))
		return;
	pthread_mutex_lock(&rotator.lock);
	unlist(rotor);
	pthread_mutex_unlock(&rotator.lock);
}

int pc_rotator_prepare(void)
{
	int error;

	pc_library_lock();
	error = pc_rotator_hold(&rotator.until_shutdown);
	pc_library_unlock();
	return error;
}

void pc_rotator_shutdown(void)
{
	pc_library_lock();
	pc_rotator_release(&rotator.until_shutdown);
	pc_library_unlock();
}
