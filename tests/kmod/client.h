/* SPDX-License-Identifier: GPL-2.0 */
/* The module of the folder client/, which "scripts/vm --module" brings along. */
#ifndef KMOD_CLIENT_H
#define KMOD_CLIENT_H

#include <stdbool.h>
#include <stdint.h>

#include "client/call.h"

#define REQUIRE_CLIENT() REQUIRE(has_client(), "client.ko, in a guest")

bool has_client(void);
void load_client(void);
/* If it is loaded. */
void unload_client(void);

struct client_call call_client(struct client_call call);
struct client_call client(const char *job, int64_t argument);

#endif
