/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A thread that is cancelled with a lock held would keep it for ever. Put these
 * around each cancellation point, such as open() or close(), under a lock.
 */
#pragma once

#include <pthread.h>

static inline int pc_cancel_disable(void)
{
	int state;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
	return state;
}

static inline void pc_cancel_restore(int state)
{
	pthread_setcancelstate(state, NULL);
}
