// SPDX-License-Identifier: GPL-2.0
/* The life of the library's thread. */
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>

#include "base/clock.h"
#include "multiplex/rotator.h"
#include "support.h"

#define TURN_NS 100000
#define SLOW_TURN_MS 20

struct probe {
	struct pc_rotor rotor;
	sem_t turned;
	int turns;
	int last_turn; /* 0 for no end */
	sigset_t blocked;
};

static uint64_t turn(struct pc_rotor *rotor)
{
	struct probe *probe = (struct probe *)rotor;

	pthread_sigmask(SIG_BLOCK, NULL, &probe->blocked);
	sem_post(&probe->turned);
	return ++probe->turns == probe->last_turn ? PC_ROTOR_FINISHED : TURN_NS;
}

static void start_probe(struct probe *probe, int last_turn)
{
	*probe = (struct probe){ .rotor.turn = turn, .last_turn = last_turn };
	sem_init(&probe->turned, 0, 0);
	MUST(!pc_rotator_hold(&probe->rotor));
	pc_rotator_add(&probe->rotor, TURN_NS);
}

static void await_turns(struct probe *probe, int count)
{
	while (count--)
		sem_wait(&probe->turned);
}

TEST(turns_end_at_removal_or_by_choice_and_the_others_go_on)
{
	struct probe endless, finite, removed;
	int turns;

	start_probe(&endless, 0);
	start_probe(&finite, 3);
	start_probe(&removed, 0);
	await_turns(&removed, 5);
	pc_rotator_remove(&removed.rotor);
	turns = removed.turns;
	await_turns(&endless, turns + 50);
	pc_rotator_release(&endless.rotor);
	pc_rotator_release(&finite.rotor);
	pc_rotator_release(&removed.rotor);
	EXPECT_EQ(turns, removed.turns);
	EXPECT_EQ(3, finite.turns);
}

static uint64_t slow_turn_ended, rest_after_it;

static uint64_t slow_turn(struct pc_rotor *rotor)
{
	rest_after_it = pc_monotonic_ns() - slow_turn_ended;
	sleep_ms(SLOW_TURN_MS);
	slow_turn_ended = pc_monotonic_ns();
	return turn(rotor);
}

TEST(slow_turns_leave_time_for_a_read_as_slow)
{
	struct probe probe = { .rotor.turn = slow_turn, .last_turn = 3 };

	sem_init(&probe.turned, 0, 0);
	MUST(!pc_rotator_hold(&probe.rotor));
	pc_rotator_add(&probe.rotor, TURN_NS);
	await_turns(&probe, 3);
	pc_rotator_release(&probe.rotor);
	/* A least time, so no load on the machine can fail it. */
	EXPECT_GE(rest_after_it, 2 * SLOW_TURN_MS * 1000000ULL);
}

TEST(the_thread_takes_no_signal_and_the_caller_keeps_its_mask)
{
	struct probe probe;
	sigset_t blocked;

	start_probe(&probe, 1);
	await_turns(&probe, 1);
	pc_rotator_release(&probe.rotor);
	pthread_sigmask(SIG_BLOCK, NULL, &blocked);
	for (int signal = 1; signal <= SIGRTMAX; signal++) {
		if (signal == SIGKILL || signal == SIGSTOP ||
		    (signal > SIGSYS && signal < SIGRTMIN))
			continue;
		EXPECT_TRUE(sigismember(&probe.blocked, signal));
		EXPECT_FALSE(sigismember(&blocked, signal));
	}
}

TEST(a_child_starts_a_thread_of_its_own)
{
	struct probe parents, childs;
	pid_t child;

	start_probe(&parents, 0);
	await_turns(&parents, 1);
	child = fork_child();
	if (!child) {
		int turns = parents.turns;

		start_probe(&childs, 0);
		pc_rotator_release(&parents.rotor);
		await_turns(&childs, 10);
		pc_rotator_release(&childs.rotor);
		_exit(parents.turns != turns);
	}
	EXPECT_EQ(0, wait_for_child(child));
	pc_rotator_release(&parents.rotor);
}

TEST(the_process_ends_with_the_last_of_its_own_threads)
{
	static struct probe probe;
	pid_t child = fork_child();

	if (!child) {
		start_probe(&probe, 0);
		pthread_exit(NULL);
	}
	EXPECT_EQ(0, wait_for_child(child));
}

TEST_HARNESS_MAIN
