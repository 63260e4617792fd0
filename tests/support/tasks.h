/* SPDX-License-Identifier: GPL-2.0 */
/* Where, and as whom, a test runs.  A helper that fails aborts the test. */
#ifndef SUPPORT_TASKS_H
#define SUPPORT_TASKS_H

#include <stdbool.h>
#include <sys/types.h>

#define MEMBER_UID 1000
#define OUTSIDER_UID 1001

/* Aborts with the expression and errno unless it holds; for set-up code. */
#define MUST(condition) \
	((condition) ? (void)0 : must_fail(__FILE__, __LINE__, #condition))
__attribute__((noreturn)) void must_fail(const char *file, int line,
					 const char *condition);

/* Pins the calling thread to machine_cpu(@index). */
void pin_to_cpu(int index);
void unpin(void);

/* Gives up root for good, as a user who is in the device's group or is not. */
void become_member(void);
void become_outsider(void);
/* Any user in the device's group. */
void become_user(uid_t uid);

/* fork(), but the child dies with its parent. */
pid_t fork_child(void);

/* Its exit status, or 128 plus the signal that killed it. */
int wait_for_child(pid_t child);
void kill_child(pid_t child);

/* A process that spins on machine_cpu(@index) until kill_child(). */
pid_t start_busy_neighbour(int index);

/* Sleeps that long, whatever signals arrive. */
void sleep_ms(unsigned int milliseconds);

/* Waits until no other task wants a CPU, as do those that pass on our output. */
void let_others_finish(void);

/* Lets nothing preempt the calling thread on CPU 0, or undoes that.  Root. */
void keep_the_cpu(bool keep);

/* Less than that, and needs no undoing: ordinary tasks wait up to 950 ms. */
void become_real_time(void);

/* How often the calling thread has left its CPU, willingly or not. */
long context_switches(void);

/* Lets one thread or process wait for another.  Make it before the fork. */
struct gate {
	int ends[2];
};

void gate_init(struct gate *gate);
/* Lets one gate_wait() pass. */
void gate_open(const struct gate *gate);
void gate_wait(const struct gate *gate);

/* Zeroed memory that children share with their parent. */
void *shared_memory(size_t size);

/* For /proc and /sys.  Both leave the cause of a failure in errno. */
bool write_setting(const char *path, const char *text);
bool read_setting(const char *path, long *value);

#endif
