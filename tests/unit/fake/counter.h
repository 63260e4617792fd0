/* SPDX-License-Identifier: GPL-2.0 */
/* Included first in the library's files, so they read the fake's counters. */
#ifndef FAKE_COUNTER_H
#define FAKE_COUNTER_H

long fake_counter(unsigned int counter);
#define PMUCTR_COUNTER fake_counter

#endif
