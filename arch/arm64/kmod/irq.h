/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_ARM64_IRQ_H
#define PMUCTR_ARM64_IRQ_H

#include <linux/interrupt.h>

/* @quieten runs on each CPU before its interrupt is let in. */
int pmuctr_irqs_request(irq_handler_t handler, void (*quieten)(void));
void pmuctr_irqs_free(void);
bool pmuctr_this_cpu_has_irq(void);

#endif
