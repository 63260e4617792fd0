// SPDX-License-Identifier: GPL-2.0
/* shares MODE PASSES [LIBRARY]: programs of known profiles, for pmuctr record. */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "split.h"

#define THREADS 4
#define DEPTH 40

static long passes;

static APART void *in_thread(void *unused)
{
	split(passes / THREADS);
	return NULL;
}

static APART void in_threads(void)
{
	pthread_t threads[THREADS];

	for (int i = 0; i < THREADS; i++)
		if (pthread_create(&threads[i], NULL, in_thread, NULL))
			abort();
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
}

static APART void in_library(const char *path)
{
	void *library = dlopen(path, RTLD_NOW);

	if (!library)
		abort();
	((void (*)(long))dlsym(library, "split"))(passes);
	dlclose(library);
}

/* The child is gone, with its mappings, before the recorder looks. */
static void in_child(char **argv)
{
	if (!fork()) {
		argv[1] = "plain";
		execvp(argv[0], argv);
		abort();
	}
	wait(NULL);
}

static APART void recurse(int depth)
{
	if (depth)
		recurse(depth - 1);
	else
		split(passes);
	STAY();
}

static APART void in_handler(int number)
{
	split(passes);
	STAY();
}

static APART void ask_the_time(void)
{
	struct timespec now;

	for (long i = 0; i < passes; i++)
		clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
}

static APART void enter_kernel(void)
{
	for (long i = 0; i < passes; i++)
		getppid();
}

/* Works, says so, and works again at each byte of input. */
static APART void serve(void)
{
	do {
		split(passes);
		puts("ready");
		fflush(stdout);
	} while (getchar() != EOF);
}

int main(int argc, char **argv)
{
	const char *mode = argv[1];

	passes = strtol(argv[2], NULL, 10);
	if (!strcmp(mode, "threads"))
		in_threads();
	else if (!strcmp(mode, "library"))
		in_library(argv[3]);
	else if (!strcmp(mode, "child"))
		in_child(argv);
	else if (!strcmp(mode, "recursion"))
		recurse(DEPTH);
	else if (!strcmp(mode, "handler"))
		signal(SIGUSR1, in_handler), raise(SIGUSR1);
	else if (!strcmp(mode, "time"))
		ask_the_time();
	else if (!strcmp(mode, "kernel"))
		enter_kernel();
	else if (!strcmp(mode, "serve"))
		serve();
	else
		split(passes);
	if (!strcmp(mode, "crash"))
		raise(SIGSEGV);
	return 0;
}
