/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The calling thread's last error. Record an error once, where it arises, and
 * pass the code up unchanged: recording it again loses the reason, and reports
 * it twice under PAPI_set_debug(). An ordinary "no", such as the end of an
 * enumeration, is returned without being recorded.
 *
 * Both pc_fail functions keep errno, take no lock and do not call malloc(), so
 * a signal handler may use them.
 */
#pragma once

#include <papi.h>
#include <stdio.h>

/* Records @code (with errno, if it is PAPI_ESYS) and returns it. */
int pc_fail(int code) __attribute__((cold));

/* The same, with a sentence that names the cause and the cure. No newline. */
int pc_fail_because(int code, const char *format, ...)
	__attribute__((cold, format(printf, 2, 3)));

/* The PAPI_DEBUG option. A NULL handler selects the default, which prints. */
void pc_debug_get(PAPI_debug_option_t *option);
int pc_debug_set(const PAPI_debug_option_t *option);

/*
 * Between these two calls the thread's errors are recorded but do not reach
 * the debug handler: for attempts whose failure the library handles itself.
 */
void pc_debug_suspend(void);
void pc_debug_resume(void);

/* Unlike strerror(), this takes no lock. Before glibc 2.32 it was a table. */
#if !__GLIBC_PREREQ(2, 32)
static inline const char *strerrordesc_np(int error)
{
	if (error < 0 || error >= _sys_nerr || !_sys_errlist[error])
		return "Unknown error";
	return _sys_errlist[error];
}
#endif
