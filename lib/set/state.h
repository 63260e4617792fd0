/* SPDX-License-Identifier: BSD-3-Clause */
/* The states of an event set, and every way from one to another. */
#pragma once

/* In this order: each is further on in a set's life than the one before. */
enum pc_state {
	PC_FREE, /* the handle names no set */
	PC_UNBOUND, /* it has no component, and so no events */
	PC_STOPPED,
	PC_RUNNING,
	/*
	 * Running for the program, but with its last values: its thread has
	 * gone, or stayed with the parent of a fork.
	 */
	PC_ENDED,
};

enum pc_move {
	PC_CREATE,
	PC_BIND,
	PC_START,
	PC_END,
	PC_STOP,
	PC_CLEAN,
	PC_DESTROY,
};

static const struct {
	unsigned int from; /* a bit for each state */
	enum pc_state to;
} pc_moves[] = {
	[PC_CREATE] = { 1 << PC_FREE, PC_UNBOUND },
	[PC_BIND] = { 1 << PC_UNBOUND, PC_STOPPED },
	/* The fast path repeats a start, to leave out the slow one's cost. */
	[PC_START] = { 1 << PC_STOPPED | 1 << PC_RUNNING, PC_RUNNING },
	[PC_END] = { 1 << PC_RUNNING, PC_ENDED },
	[PC_STOP] = { 1 << PC_RUNNING | 1 << PC_ENDED, PC_STOPPED },
	[PC_CLEAN] = { 1 << PC_STOPPED, PC_UNBOUND },
	[PC_DESTROY] = { 1 << PC_UNBOUND, PC_FREE },
};
