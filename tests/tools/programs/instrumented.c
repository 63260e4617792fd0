// SPDX-License-Identifier: GPL-2.0
/* Does as its arguments say, in turn, with the library of tests/sde. */
#include <dlfcn.h>
#include <sde_lib.h>
#include <signal.h>
#include <sys/wait.h>

#include "support.h"

static void *demo;
static long long late;

static void call(const char *function, long long argument)
{
	((void (*)(long long))dlsym(demo, function))(argument);
}

static void offer(const char *name, long long *variable)
{
	MUST(!papi_sde_register_counter(papi_sde_init("Own"), name,
					PAPI_SDE_DELTA, PAPI_SDE_long_long,
					variable));
}

__attribute__((destructor)) static void count_late(void)
{
	late += 7;
}

static void load(void)
{
	demo = dlopen("$ORIGIN/libdemo.so", RTLD_NOW);
	MUST(demo);
	call("demo_register", 0);
}

static void use_the_heap(bool tidy)
{
	long long *variable = calloc(1, sizeof(*variable));

	offer("heap", variable);
	*variable = 9;
	if (tidy)
		papi_sde_unregister_counter(papi_sde_init("Own"), "heap");
	free(variable);
}

/* The child takes one step. */
static void have_a_child(void (*end)(int status))
{
	if (!fork()) {
		call("demo_step", 10);
		end(0);
	}
	MUST(wait(NULL) > 0);
}

/* The child obeys the words that follow, in place of the parent. */
static void leave_it_to_a_child(void)
{
	if (!fork())
		return;
	MUST(wait(NULL) > 0);
	exit(0);
}

static void obey(const char *word)
{
	if (!strcmp(word, "load"))
		load();
	else if (!strcmp(word, "unload"))
		MUST(!dlclose(demo));
	else if (!strncmp(word, "demo_", strlen("demo_")))
		call(word, 0);
	else if (!strcmp(word, "late"))
		offer("k", &late);
	else if (strchr(word, '/'))
		offer(word, &late);
	else if (!strcmp(word, "heap") || !strcmp(word, "tidy-heap"))
		use_the_heap(*word == 't');
	else if (!strcmp(word, "child") || !strcmp(word, "_child"))
		have_a_child(*word == '_' ? _exit : exit);
	else if (!strcmp(word, "fork"))
		leave_it_to_a_child();
	else if (!strcmp(word, "die"))
		raise(SIGKILL);
	else
		call("demo_step", strtoll(word, NULL, 10));
}

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++)
		obey(argv[i]);
	return 0;
}
