/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef TOOLS_INITIALISER_H
#define TOOLS_INITIALISER_H

/* Prints the elements of an array of struct pmuctr_kernel_event, or dies. */
void print_initialisers(char **names, int count);

#endif
