// SPDX-License-Identifier: BSD-3-Clause
#include "driver/driver.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/cancel.h"
#include "base/error.h"
#include "base/library.h"

/* The open device. Changes take the library lock; the atomics' readers none. */
static atomic_int descriptor = -1;
static atomic_uint opening;
static _Atomic(dev_t) device;
static unsigned int open_contexts;

static atomic_bool enabled;
static struct pmuctr_info info;
static int disabled_code;
static char disabled_reason[PAPI_HUGE_STR_LEN];

/*
 * The pages of closed contexts, for threads to come: mapping and unmapping one
 * costs more than all the rest of a thread's counting. A child finds it empty.
 */
#define MAX_SPARE_PAGES 64
static struct {
	unsigned int count;
	void *pages[MAX_SPARE_PAGES];
} * spare;

/* Whether @fd is still ours: programs close it, and reuse the number. */
static bool is_device(int fd)
{
	int saved_errno = errno;
	struct stat status;
	/* The C library's fstat() has the kernel look up an empty path. */
	bool same = fd >= 0 && !syscall(SYS_fstat, fd, &status) &&
		    S_ISCHR(status.st_mode) && status.st_rdev == device;

	errno = saved_errno;
	return same;
}

/* The context's descriptor, or -1. */
static inline int descriptor_of(const struct pc_context *context)
{
	/* The descriptor is loaded first, as a new one is stored last. */
	int fd = atomic_load_explicit(&descriptor, memory_order_acquire);

	if (context->opening !=
	    atomic_load_explicit(&opening, memory_order_relaxed))
		return -1;
	if (pc_likely(pc_driver_surely_reaches(context)))
		return fd;
	return is_device(fd) ? fd : -1;
}

bool pc_driver_reaches(const struct pc_context *context)
{
	return context->opening && descriptor_of(context) >= 0;
}

/* An ioctl that keeps errno, since a signal handler may be the caller. */
static inline int request(int fd, unsigned long number, void *argument)
{
	int saved_errno = errno;
	int error;

	if (pc_unlikely(fd < 0))
		return -EBADF;
	if (pc_likely(!ioctl(fd, number, argument)))
		return 0;
	error = errno;
	errno = saved_errno;
	return -error;
}

static int open_file(const char *path, int access)
{
	int cancel_state = pc_cancel_disable();
	int fd = open(path, access | O_CLOEXEC);

	pc_cancel_restore(cancel_state);
	return fd;
}

static void close_file(int fd)
{
	int cancel_state = pc_cancel_disable();

	close(fd);
	pc_cancel_restore(cancel_state);
}

void pc_driver_forget(void)
{
	int fd = atomic_exchange(&descriptor, -1);

	opening++;
	open_contexts = 0;
	while (spare && spare->count)
		munmap(spare->pages[--spare->count], getpagesize());
	if (is_device(fd))
		close_file(fd);
}

/* Returns the descriptor, opened afresh if need be, or a negative errno. */
static int open_device(void)
{
	struct stat status;
	int fd;

	if (is_device(descriptor))
		return descriptor;
	pc_driver_forget();
	fd = open_file(PMUCTR_DEVICE, O_RDWR);
	if (fd < 0)
		return -errno;
	if (fstat(fd, &status) || !S_ISCHR(status.st_mode)) {
		close_file(fd);
		return -ENOTTY;
	}
	device = status.st_rdev;
	descriptor = fd;
	return fd;
}

static int query(struct pmuctr_info *result)
{
	int fd = open_device();

	return fd < 0 ? fd : request(fd, PMUCTR_IOC_INFO, result);
}

/* The device outlives a shutdown while threads have contexts to read. */
static void close_device_if_unused(void)
{
	if (!enabled && !open_contexts)
		pc_driver_forget();
}

int pc_driver_init(bool wanted)
{
	static bool closes_at_fork;
	int error;

	/* A child closes its copy at once, lest it keep the contexts alive. */
	if (!closes_at_fork && pthread_atfork(NULL, NULL, pc_driver_forget))
		return pc_fail(PAPI_ENOMEM);
	closes_at_fork = true;
	if (!spare && !(spare = pc_map_unshared(sizeof(*spare))))
		return PAPI_ENOMEM;
	pc_library_lock();
	disabled_code = PAPI_OK;
	disabled_reason[0] = '\0';
	error = wanted ? query(&info) : -ECANCELED;
	if (error)
		disabled_code = pc_driver_explain_open(error, disabled_reason,
						       sizeof(disabled_reason));
	enabled = !error;
	close_device_if_unused();
	pc_library_unlock();
	return PAPI_OK;
}

void pc_driver_shutdown(void)
{
	pc_library_lock();
	enabled = false;
	close_device_if_unused();
	pc_library_unlock();
}

const struct pmuctr_info *pc_driver_info(void)
{
	return enabled ? &info : NULL;
}

const char *pc_driver_disabled_reason(int *code)
{
	if (code)
		*code = disabled_code;
	return disabled_reason;
}

uint64_t pc_driver_fit(unsigned int kind, uint64_t code)
{
	struct pmuctr_fit fit = { .code = code,
				  .kind = kind,
				  .counters = (1ULL << PMUCTR_FIXED) - 1 };

	pc_library_lock();
	if (enabled)
		request(open_device(), PMUCTR_IOC_FIT, &fit);
	pc_library_unlock();
	return fit.counters;
}

uint32_t pc_driver_flags(void)
{
	struct pmuctr_info now = { 0 };

	pc_library_lock();
	if (enabled)
		query(&now);
	pc_library_unlock();
	return now.flags;
}

int pc_driver_descriptor(void)
{
	int fd;

	pc_library_lock();
	fd = open_device();
	pc_library_unlock();
	return fd;
}

static int fail_to_reopen(int error)
{
	char reason[PAPI_HUGE_STR_LEN];
	int code = pc_driver_explain_open(error, reason, sizeof(reason));

	return pc_fail_because(code, "%s", reason);
}

static int map_page(struct pc_context *context)
{
	long size = getpagesize();
	void *page = mmap(NULL, size, PROT_READ, MAP_SHARED, descriptor,
			  (off_t)context->id * size);

	if (page == MAP_FAILED) {
		int error = -errno;

		pc_driver_close(context);
		return pc_driver_fail(error);
	}
	context->page = page;
	return PAPI_OK;
}

static int open_context(struct pc_context *context, struct pmuctr_open *target)
{
	void *page = NULL;
	int fd, error;

	if (!enabled)
		return disabled_code ? pc_fail_because(PAPI_ECMP_DISABLED, "%s",
						       disabled_reason) :
				       pc_fail(PAPI_ENOINIT);
	fd = open_device();
	if (fd < 0)
		return fail_to_reopen(fd);
	if (target->target == PMUCTR_TARGET_SELF && spare->count)
		page = spare->pages[spare->count - 1];
	target->page = (uintptr_t)page;
	error = request(fd, PMUCTR_IOC_OPEN, target);
	if (error)
		return pc_driver_fail_target(error, target);
	open_contexts++;
	*context = (struct pc_context){ target->context, opening, page };
	if (page)
		spare->count--;
	else if (target->target == PMUCTR_TARGET_SELF)
		return map_page(context);
	return PAPI_OK;
}

int pc_driver_open(struct pc_context *context, struct pmuctr_open target)
{
	int error;

	target.proof = -1;
	/* Signal 0 only asks whether the thread is one of this process. */
	if (target.target == PMUCTR_TARGET_TASK &&
	    tgkill(getpid(), target.id, 0)) {
		error = pc_driver_prove(&target);
		if (error)
			return error;
	}
	pc_library_lock();
	error = open_context(context, &target);
	pc_library_unlock();
	if (target.proof >= 0)
		close_file(target.proof);
	return error;
}

void pc_driver_close(struct pc_context *context)
{
	struct pc_context old = *context;
	struct pmuctr_close target = { .context = old.id };
	int error;

	if (!old.opening)
		return;
	/* The context is cleared before its page goes: a handler may look. */
	*context = (struct pc_context){ 0 };
	atomic_signal_fence(memory_order_seq_cst);
	pc_library_lock();
	error = request(descriptor_of(&old), PMUCTR_IOC_CLOSE, &target);
	if (old.page && !error && spare->count < MAX_SPARE_PAGES)
		spare->pages[spare->count++] = (void *)old.page;
	else if (old.page)
		munmap((void *)old.page, getpagesize());
	if (old.opening == opening) {
		open_contexts--;
		close_device_if_unused();
	}
	pc_library_unlock();
}

int pc_driver_configure(const struct pc_context *context,
			struct pmuctr_config *config)
{
	config->context = context->id;
	return request(descriptor_of(context), PMUCTR_IOC_CONFIGURE, config);
}

int pc_driver_read(const struct pc_context *context, uint32_t task,
		   struct pmuctr_counts *counts)
{
	struct pmuctr_read what = { .context = context->id,
				    .task = task,
				    .counts = (uintptr_t)counts };

	return request(descriptor_of(context), PMUCTR_IOC_READ, &what);
}

int pc_driver_read_all(const struct pc_context *context, bool stop,
		       struct pmuctr_counts *counts, uint64_t *ledger,
		       uint32_t length)
{
	struct pmuctr_read what = { .context = context->id,
				    .counts = (uintptr_t)counts,
				    .ledger = (uintptr_t)ledger,
				    .ledger_length = length };

	return request(descriptor_of(context),
		       stop ? PMUCTR_IOC_STOP : PMUCTR_IOC_READ, &what);
}

int pc_driver_pace(const struct pc_context *context, uint32_t flags)
{
	struct pmuctr_pace pace = { context->id, flags };

	return request(descriptor_of(context), PMUCTR_IOC_PACE, &pace);
}

int pc_driver_describe_meter(struct pmuctr_energy *meter)
{
	int fd, error;

	meter->action = PMUCTR_ENERGY_DESCRIBE;
	pc_library_lock();
	fd = open_device();
	error = fd < 0 ? -ENXIO : request(fd, PMUCTR_IOC_ENERGY, meter);
	close_device_if_unused();
	pc_library_unlock();
	return error;
}

int pc_driver_hold_meters(struct pc_context *hold)
{
	struct pmuctr_energy what = { .action = PMUCTR_ENERGY_HOLD };
	int fd, error;

	pc_library_lock();
	fd = open_device();
	error = fd < 0 ? -ENXIO : request(fd, PMUCTR_IOC_ENERGY, &what);
	if (!error) {
		open_contexts++;
		*hold = (struct pc_context){ .opening = opening };
	}
	close_device_if_unused();
	pc_library_unlock();
	return error;
}

int pc_driver_read_meter(const struct pc_context *hold,
			 struct pmuctr_energy *meter)
{
	meter->action = PMUCTR_ENERGY_READ;
	return request(descriptor_of(hold), PMUCTR_IOC_ENERGY, meter);
}

void pc_driver_release_meters(struct pc_context *hold)
{
	struct pmuctr_energy what = { .action = PMUCTR_ENERGY_RELEASE };

	pc_library_lock();
	request(descriptor_of(hold), PMUCTR_IOC_ENERGY, &what);
	if (hold->opening == opening) {
		open_contexts--;
		close_device_if_unused();
	}
	*hold = (struct pc_context){ 0 };
	pc_library_unlock();
}
