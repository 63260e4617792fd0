/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel options that the module cannot do without. */
#ifndef PMUCTR_COMPAT_CONFIG_H
#define PMUCTR_COMPAT_CONFIG_H

#if !defined(CONFIG_X86_64) && !defined(CONFIG_ARM64) && \
	!(defined(CONFIG_ARCH_RV64I) && defined(CONFIG_RISCV_SBI))
#error "pmuctr needs CONFIG_X86_64, CONFIG_ARM64, or CONFIG_ARCH_RV64I with CONFIG_RISCV_SBI"
#endif
#ifndef CONFIG_TRACEPOINTS
#error "pmuctr needs CONFIG_TRACEPOINTS: select it with CONFIG_FTRACE and CONFIG_ENABLE_DEFAULT_TRACERS"
#endif
#ifndef CONFIG_IRQ_WORK
#error "pmuctr needs CONFIG_IRQ_WORK: select it with CONFIG_PRINTK"
#endif
#ifndef CONFIG_SMP
#error "pmuctr needs CONFIG_SMP"
#endif

#endif
