// SPDX-License-Identifier: GPL-2.0
/*
 * Energy from time and cycles, in Intel's registers (SDM volume 3B, "RAPL
 * Interface") and AMD's (the PPR's RAPL_PWR_UNIT and its neighbours).
 * All sums are in nanojoules, of which a watt is one each nanosecond.
 */
#include "qemu/osdep.h"
#include "qemu/timer.h"
#include "sysemu/reset.h"
#include "pmu/caches.h"
#include "pmu/energy.h"

#define INTEL_UNIT 0x606
#define INTEL_PACKAGE 0x611
#define INTEL_POWER_INFO 0x614
#define INTEL_DRAM 0x619
#define INTEL_CORES 0x639
#define AMD_UNIT 0xc0010299
#define AMD_CORE 0xc001029a
#define AMD_PACKAGE 0xc001029b
#define AMD_CPUID_RAPL BIT(14)

/* A unit is 2^-N joules, watts or seconds. */
#define INTEL_ENERGY_SHIFT 14
#define SERVER_DRAM_SHIFT 16
#define AMD_ENERGY_SHIFT 16
#define POWER_SHIFT 3
#define TIME_SHIFT 10

#define NANOJOULES_PER_CYCLE 10
#define IDLE_CORE_WATTS 1
/* Each further package draws more, so that a test can tell them apart. */
#define UNCORE_WATTS(package) (20 + 5 * (package))
#define DRAM_WATTS(package) (3 + (package))
#define THERMAL_WATTS 150ULL
#define LEAST_WATTS 20ULL
#define MOST_WATTS 300ULL

#define MAX_CPUS 256

/* What a CPU has used beyond idling. Only its own thread writes. */
static struct usage {
	uint64_t core, dram;
	uint64_t cycles_seen;
} usages[MAX_CPUS];

static bool hidden;
static uint32_t start_value;
static int64_t start_time;

static struct usage *usage_of(X86CPU *cpu)
{
	return &usages[CPU(cpu)->cpu_index];
}

void energy_settle(X86CPU *cpu)
{
	struct usage *usage = usage_of(cpu);
	int64_t cycles = caches_cycles(CPU(cpu)) - usage->cycles_seen;

	/* A fault takes cycles back, but energy never falls. */
	if (cycles <= 0)
		return;
	usage->cycles_seen += cycles;
	qatomic_set(&usage->core, usage->core + cycles * NANOJOULES_PER_CYCLE);
}

void energy_leap(X86CPU *cpu, uint64_t microjoules)
{
	struct usage *usage = usage_of(cpu);

	qatomic_set(&usage->core, usage->core + microjoules * 1000);
	qatomic_set(&usage->dram, usage->dram + microjoules * 1000);
}

static uint64_t core_energy(X86CPU *cpu, uint64_t time)
{
	return qatomic_read(&usage_of(cpu)->core) + IDLE_CORE_WATTS * time;
}

static uint64_t package_energy(int package, uint32_t msr, uint64_t time)
{
	uint64_t cores = 0, dram = DRAM_WATTS(package) * time;
	CPUState *cs;

	CPU_FOREACH(cs) {
		if (X86_CPU(cs)->socket_id != package)
			continue;
		cores += core_energy(X86_CPU(cs), time);
		dram += qatomic_read(&usage_of(X86_CPU(cs))->dram);
	}
	if (msr == INTEL_DRAM)
		return dram;
	return msr == INTEL_CORES ? cores :
				    cores + UNCORE_WATTS(package) * time;
}

/* The servers from Haswell to Ice Lake ignore the unit register for DRAM. */
static bool has_fixed_dram_unit(const CPUX86State *env)
{
	static const uint8_t models[] = { 0x3f, 0x4f, 0x55, 0x56, 0x6a, 0x6c };
	int model = extract32(env->cpuid_version, 16, 4) << 4 |
		    extract32(env->cpuid_version, 4, 4);

	return memchr(models, model, sizeof(models));
}

static unsigned int energy_shift(const CPUX86State *env, uint32_t msr)
{
	if (IS_AMD_CPU(env))
		return AMD_ENERGY_SHIFT;
	if (msr == INTEL_DRAM && has_fixed_dram_unit(env))
		return SERVER_DRAM_SHIFT;
	return INTEL_ENERGY_SHIFT;
}

bool energy_has_msr(X86CPU *cpu, uint32_t msr)
{
	if (hidden)
		return false;
	if (IS_AMD_CPU(&cpu->env))
		return msr >= AMD_UNIT && msr <= AMD_PACKAGE;
	return msr == INTEL_UNIT || msr == INTEL_PACKAGE ||
	       msr == INTEL_POWER_INFO || msr == INTEL_DRAM ||
	       msr == INTEL_CORES;
}

uint64_t energy_read(X86CPU *cpu, uint32_t msr)
{
	unsigned int shift = energy_shift(&cpu->env, msr);
	uint64_t time, energy;

	if (msr == INTEL_UNIT || msr == AMD_UNIT)
		return TIME_SHIFT << 16 | shift << 8 | POWER_SHIFT;
	if (msr == INTEL_POWER_INFO)
		return (MOST_WATTS << 32 | LEAST_WATTS << 16 | THERMAL_WATTS)
		       << POWER_SHIFT;

	/* rdmsr ends its block, so under -icount it may read the clock. */
	CPU(cpu)->can_do_io = 1;
	time = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL) - start_time;
	energy_settle(cpu);
	energy = msr == AMD_CORE ? core_energy(cpu, time) :
				   package_energy(cpu->socket_id, msr, time);
	return (uint32_t)(start_value +
			  muldiv64(energy, 1 << shift, NANOSECONDS_PER_SECOND));
}

uint32_t energy_power_features(X86CPU *cpu)
{
	return energy_has_msr(cpu, AMD_UNIT) ? AMD_CPUID_RAPL : 0;
}

/* Power-up and the return from S3. */
static void reset(void *cpu)
{
	energy_settle(cpu);
	usage_of(cpu)->core = 0;
	usage_of(cpu)->dram = 0;
	start_time = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
}

void energy_realize(X86CPU *cpu)
{
	qemu_register_reset(reset, cpu);
}

static void set_shown(Object *cpu, bool value, Error **errp)
{
	hidden = !value;
}

void energy_add_properties(Object *cpu)
{
	object_property_add_bool(cpu, "pmu-energy", NULL, set_shown);
	object_property_add_uint32_ptr(cpu, "pmu-energy-start", &start_value,
				       OBJ_PROP_FLAG_READWRITE);
}
