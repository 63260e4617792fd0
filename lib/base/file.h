/* SPDX-License-Identifier: BSD-3-Clause */
/* Text files that users write, however their editors save them. */
#pragma once

/* Gives @text for free(); or PAPI's code, which is not recorded, and @why. */
int pc_read_text_file(const char *path, char **text, const char **why);

char *pc_skip_byte_order_mark(char *text);

/* Cuts off the line at *@rest, and leaves there what follows it. */
char *pc_next_line(char **rest);
