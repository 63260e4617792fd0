/* SPDX-License-Identifier: BSD-3-Clause */
/* Writing users' text, which may hold any bytes, so that it stays text. */
#ifndef PC_JSON_H
#define PC_JSON_H

#include <stdio.h>

/* The length of the UTF-8 character at @text, or 0 if none starts there. */
size_t pc_utf8_length(const char *text);

/*
 * Writes @text as a JSON string, with its quotes. A byte that is not UTF-8 is
 * spelt out as \xNN, so that different names stay different. No other thread
 * may be using @out.
 */
void pc_json_string(FILE *out, const char *text);

#endif
