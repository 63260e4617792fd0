/* SPDX-License-Identifier: ((GPL-2.0 WITH Linux-syscall-note) OR BSD-3-Clause) */
/*
 * /dev/pmuctr: energy, from the RAPL registers of Intel and AMD.
 *
 * A meter is one domain of one package: the sum of that domain's registers in
 * the package's dies or cores. Meters are numbered from 0 and keep their
 * numbers. One is added if a package first comes online later.
 *
 * The registers have 32 bits. While any descriptor has a hold, the module reads
 * them often enough to see every wrap, and adds up their differences. So only
 * the difference of two totals within one hold means anything. A hold needs no
 * lease of the PMU, and ends with its descriptor. No register is written.
 *
 * Energy follows the data being processed, and so can give away secrets. Each
 * action but a release needs CAP_PERFMON in the initial user namespace.
 */
#ifndef _UAPI_LINUX_PMUCTR_ENERGY_H
#define _UAPI_LINUX_PMUCTR_ENERGY_H

#include <linux/pmuctr.h>

enum pmuctr_energy_action {
	PMUCTR_ENERGY_DESCRIBE = 0, /* all results but @total and @gaps */
	PMUCTR_ENERGY_HOLD = 1, /* holds nest; no results */
	PMUCTR_ENERGY_READ = 2, /* all results */
	PMUCTR_ENERGY_RELEASE = 3, /* no results */
};

enum pmuctr_energy_domain {
	PMUCTR_ENERGY_PACKAGE = 0,
	PMUCTR_ENERGY_CORES = 1,
	PMUCTR_ENERGY_GRAPHICS = 2,
	PMUCTR_ENERGY_DRAM = 3,
	PMUCTR_ENERGY_PLATFORM = 4, /* only one package has it */
	PMUCTR_ENERGY_DOMAINS
};

/**
 * struct pmuctr_energy - a request about the meters; all from @package on are
 *	results
 * @action: an &enum pmuctr_energy_action
 * @meter: which to describe or read; else 0
 * @package: its physical_package_id, as in sysfs
 * @domain: an &enum pmuctr_energy_domain
 * @shift: its unit is 2^-@shift joules
 * @reserved: 0
 * @total: what it has counted
 * @gaps: rises whenever some energy may have gone uncounted: the machine slept,
 *	all CPUs of a package or die were offline, or the polling came too late
 * @units: the processor's register of units
 * @limits: Intel's MSR_PKG_POWER_INFO for a package's own meter, or 0
 *
 * EACCES: needs CAP_PERFMON. ENODEV: the machine has no meter. ENOENT: it has
 * fewer. EINVAL: a read or a release with no hold. EMFILE: too many holds.
 */
struct pmuctr_energy {
	__u32 action;
	__u32 meter;
	__u32 package;
	__u8 domain;
	__u8 shift;
	__u16 reserved;
	__aligned_u64 total;
	__aligned_u64 gaps;
	__aligned_u64 units;
	__aligned_u64 limits;
};

#define PMUCTR_IOC_ENERGY _IOWR(PMUCTR_IOC_MAGIC, 0x20, struct pmuctr_energy)

#endif /* _UAPI_LINUX_PMUCTR_ENERGY_H */
