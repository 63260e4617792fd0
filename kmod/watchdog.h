/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_WATCHDOG_H
#define PMUCTR_WATCHDOG_H

/* Only this kind of hard-lockup detector uses the PMU. */
#if defined(CONFIG_HARDLOCKUP_DETECTOR_PERF) && defined(CONFIG_SYSCTL)
#define PMUCTR_HAS_WATCHDOG true

int pmuctr_watchdog_init(void);
/* Once the last lease has ended. Resumes the watchdog now. */
void pmuctr_watchdog_exit(void);

/* Has pausing been forbidden since it was paused? */
bool pmuctr_watchdog_is_wanted_back(void);
/* May sleep. ENOLCK: it is on and stays on, or is wanted back. */
int pmuctr_watchdog_pause(void);
/* At the end of a lease. */
void pmuctr_watchdog_resume_later(void);
#else
#define PMUCTR_HAS_WATCHDOG false

static inline int pmuctr_watchdog_init(void)
{
	return 0;
}

static inline void pmuctr_watchdog_exit(void)
{
}

static inline bool pmuctr_watchdog_is_wanted_back(void)
{
	return false;
}

static inline int pmuctr_watchdog_pause(void)
{
	return 0;
}

static inline void pmuctr_watchdog_resume_later(void)
{
}
#endif

#endif
