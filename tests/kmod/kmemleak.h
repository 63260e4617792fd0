/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KMOD_KMEMLEAK_H
#define KMOD_KMEMLEAK_H

#include <stdbool.h>

bool has_kmemleak(void);
/* Prints what it finds. */
bool kernel_has_leaked(void);

#endif
