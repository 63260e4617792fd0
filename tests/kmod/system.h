/* SPDX-License-Identifier: GPL-2.0 */
/* What only a guest's root may do: load the module, unplug CPUs. */
#ifndef KMOD_SYSTEM_H
#define KMOD_SYSTEM_H

#include <stdbool.h>

#define PARAMETERS "/sys/module/pmuctr/parameters/"
#define MAX_RATE PARAMETERS "max_interrupt_rate"

/* These return 0 or an errno.  The device keeps its group and mode. */
int try_load_file(const char *path, const char *parameters);
int try_load_module(const char *parameters);
int try_unload_module(void);

/* Both wait until the module is unused. */
void unload_module(void);
void reload_module(const char *parameters);

/* In the kernel's log. */
int log_lines_with(const char *text);

/* For machine_cpu(@index). */
bool set_cpu_online(int index, bool online);

#endif
