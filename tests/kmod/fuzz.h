/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A fuzzer for the device.  Actors, some of them root, each run several threads
 * that share descriptors, contexts and mappings without any lock, so that they
 * pull these from under each other.  The seed fixes each thread's choices; how
 * the threads interleave is up to the machine.
 */
#ifndef KMOD_FUZZ_H
#define KMOD_FUZZ_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#define FUZZ_TARGETS 16

struct fuzz_report {
	atomic_long operations;
	/* What succeeded, to show that the run got past the argument checks. */
	atomic_long opened, configured, attached, page_reads, signals, children;
	atomic_long rotas, paces, ledgers, samples;
	atomic_long surveys;
	atomic_long hotplugs, reloads, perf_events;
	/* What the module should have refused or hidden. */
	atomic_long violations;
	/* The checker's loops. */
	atomic_long exact, revoked, wrong;
	/* Actors that did not end well. */
	atomic_long crashes;
};

/* Needs root, in a guest. */
const struct fuzz_report *fuzz(unsigned long seed, long operations);

/* The rest is shared by the fuzzer's own files. */
struct fuzz_world {
	struct fuzz_report report;
	long round_end; /* in operations */
	atomic_bool round_is_over;
	atomic_int targets[FUZZ_TARGETS];
	atomic_flag system_is_busy;
	pid_t checker;
	int sockets[2]; /* for passing descriptors */
};

extern struct fuzz_world *fuzz_world;

void fuzz_seed(uint64_t seed);
uint64_t fuzz_bits(void);
unsigned int below(unsigned int limit);
bool one_in(unsigned int odds);
void fuzz_violation(const char *what);
/* One operation, chosen at random; a light one creates no task. */
void fuzz_step(bool light);

typedef void fuzz_operation(void);

/* fuzz_device.c */
void fuzz_device_begin(void);
int fuzz_any_descriptor(void);
void fuzz_keep_descriptor(int descriptor);
/* Now and then, flips a bit or overwrites a byte. */
void flaw(void *data, size_t size, unsigned int odds);
/* request(), with a check of its errno. */
int fuzz_ask(int descriptor, unsigned long number, void *argument);
/* A fault ends only the operation. */
void fuzz_survive(fuzz_operation *operation);
fuzz_operation fuzz_open_device, fuzz_close_device, fuzz_let_go;
fuzz_operation fuzz_open_context, fuzz_configure, fuzz_read, fuzz_close_context;
fuzz_operation fuzz_pace, fuzz_energy, fuzz_query, fuzz_any_request;
fuzz_operation fuzz_map, fuzz_remap, fuzz_scribble, fuzz_read_page;

/* fuzz_survey.c */
fuzz_operation fuzz_survey;

/* fuzz_ring.c */
void fuzz_make_recording(int descriptor);
fuzz_operation fuzz_unmap_rings, fuzz_read_ring, fuzz_make_code;

/* fuzz_task.c */
fuzz_operation fuzz_fork, fuzz_spawn, fuzz_thread, fuzz_migrate, fuzz_pause;
fuzz_operation fuzz_send_descriptor, fuzz_receive_descriptor;
fuzz_operation fuzz_perf, fuzz_hotplug, fuzz_reload;

#endif
