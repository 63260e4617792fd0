/* SPDX-License-Identifier: BSD-3-Clause */
/* The one JSON writer. It streams; no other thread may be using its file. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

/* Start from zeros, and set only the first two. */
struct pc_json {
	FILE *out;
	bool indented; /* a line for each member; else all on one line */
	bool needs_comma;
	int depth;
};

/* @bracket is one of "{[]}". @key is NULL at the top and in an array. */
void pc_json_open(struct pc_json *json, const char *key, char bracket);
void pc_json_close(struct pc_json *json, char bracket);

/* @text may hold any bytes; see pc_text_to_utf8(). */
void pc_json_string(struct pc_json *json, const char *key, const char *text);

/* A value that needs no escapes, such as a number. */
void pc_json_value(struct pc_json *json, const char *key, const char *format,
		   ...) __attribute__((format(printf, 3, 4)));
