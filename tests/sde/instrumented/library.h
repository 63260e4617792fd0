/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include <sde_lib.h>

struct demo_block {
	long long key, size;
};

void demo_register(void);
void demo_step(long long n);
void demo_reset(void);
void demo_reset_count(void);
long long demo_limit(void);
void demo_shutdown(void);
