// SPDX-License-Identifier: GPL-2.0
#include "driver.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "counter.h"

#define MAX_CONTEXTS 16

struct context {
	bool open, counting, own, readable;
	pid_t tid;
	const struct pmuctr_hint *hint;
	struct pmuctr_page *page;
	unsigned int event_count;
	struct pmuctr_event events[PMUCTR_MAX_EVENTS];
	struct pmuctr_counts counts;
};

#define FOR_EACH_CONTEXT(c)                                                  \
	for (struct context * (c) = contexts; (c) < contexts + MAX_CONTEXTS; \
	     (c)++)

struct fake fake;

/* The lock is for the thread that rotates multiplexed sets. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct context contexts[MAX_CONTEXTS];
static int device = -1;
static bool reads_forbidden;

/* The counters start below zero, as the module's do. */
static void update_page(struct context *c)
{
	if (!c->page)
		return;
	c->page->sequence = (c->page->sequence | 1) + 1 +
			    !(c->counting && c->readable && !reads_forbidden);
	for (unsigned int i = 0; i < c->event_count; i++)
		c->page->offset[i] = c->counts.value[i] + INT32_MAX - i;
}

long fake_counter(unsigned int counter)
{
	pid_t tid = gettid();

	fake.counter_reads++;
	FOR_EACH_CONTEXT(c)
	{
		if (!c->open || !c->own || c->tid != tid)
			continue;
		assert(c->hint->reading && !(c->page->sequence & 1));
		for (unsigned int i = 0; i < c->event_count; i++)
			if (c->events[i].counter == counter)
				return (int32_t)(c->counts.value[i] -
						 c->page->offset[i]);
	}
	assert(!"the library read a counter that it has not configured");
	return 0;
}

void fake_work(pid_t tid, uint64_t ns)
{
	pthread_mutex_lock(&lock);
	FOR_EACH_CONTEXT(c)
	{
		if (!c->counting || c->tid != tid)
			continue;
		c->counts.time[0] += ns;
		for (unsigned int i = 0; i < c->event_count; i++)
			c->counts.value[i] += c->events[i].code * ns;
	}
	pthread_mutex_unlock(&lock);
}

void fake_switch(void)
{
	FOR_EACH_CONTEXT(c)
	update_page(c);
}

void fake_park(void)
{
	FOR_EACH_CONTEXT(c)
	{
		if (c->counting && c->readable && !(c->hint->epoch & 1)) {
			c->counting = false;
			fake.parkings++;
		}
	}
	fake_switch();
}

void fake_allow_reads(bool allowed)
{
	reads_forbidden = !allowed;
	fake_switch();
}

unsigned int fake_open_contexts(void)
{
	unsigned int count = 0;

	FOR_EACH_CONTEXT(c)
	count += c->open;
	return count;
}

static int open_context(struct pmuctr_open *request)
{
	bool own = request->target == PMUCTR_TARGET_SELF;

	FOR_EACH_CONTEXT(c)
	{
		if (c->open)
			continue;
		*c = (struct context){
			.open = true,
			.own = own,
			.tid = own ? gettid() : request->id,
			.hint = (void *)(uintptr_t)request->hint
		};
		request->context = c - contexts;
		return 0;
	}
	return EUSERS;
}

static void give_counts(const struct context *c, uint64_t address)
{
	struct pmuctr_counts *counts = (void *)(uintptr_t)address;

	if (!counts)
		return;
	*counts = c->counts;
	counts->status = c->counting ? PMUCTR_STATUS_COUNTING : 0;
	counts->status |= fake.status;
}

static int configure(struct context *c, const struct pmuctr_config *config)
{
	const struct pmuctr_event *events = (void *)(uintptr_t)config->events;
	uint64_t unused = fake.info.kinds[0].counters;

	if (fake.refusal) {
		fake.refusals++;
		return fake.refusal;
	}
	for (unsigned int i = 0; i < config->event_count; i++) {
		if (!(unused >> events[i].counter & 1) ||
		    (events[i].period && !config->signal))
			return EINVAL;
		unused &= ~(1ULL << events[i].counter);
	}
	give_counts(c, config->previous);
	c->event_count = config->event_count;
	memcpy(c->events, events, c->event_count * sizeof(*events));
	memset(&c->counts, 0, sizeof(c->counts));
	c->readable = config->flags & PMUCTR_CONFIG_USER_READ;
	c->counting = true;
	update_page(c);
	return 0;
}

/* Returns an errno. The requests on a context all begin with its number. */
static int serve(unsigned long request, void *argument)
{
	struct context *c;

	if (request == PMUCTR_IOC_INFO) {
		memcpy(argument, &fake.info, sizeof(fake.info));
		return 0;
	}
	if (request == PMUCTR_IOC_OPEN)
		return open_context(argument);
	c = &contexts[*(uint32_t *)argument];
	if (!c->open)
		return ENOENT;
	switch (request) {
	case PMUCTR_IOC_CONFIGURE:
		return configure(c, argument);
	case PMUCTR_IOC_CLOSE:
		*c = (struct context){ 0 };
		return 0;
	case PMUCTR_IOC_STOP:
	case PMUCTR_IOC_READ:
		c->counting &= request == PMUCTR_IOC_READ;
		update_page(c);
		give_counts(c, ((struct pmuctr_read *)argument)->counts);
		fake.module_reads++;
		return 0;
	default:
		return ENOTTY;
	}
}

/* The linker sends the library's calls here; see mk/fake.mk. */
int __real_open(const char *path, int flags, ...);
int __real_ioctl(int fd, unsigned long request, ...);
void *__real_mmap(void *at, size_t size, int access, int flags, int fd,
		  off_t offset);

int __wrap_open(const char *path, int flags, mode_t mode)
{
	if (!fnmatch("/proc/*/auxv", path, 0))
		return __real_open("/dev/null", flags);
	if (strcmp(path, PMUCTR_DEVICE))
		return __real_open(path, flags, mode);
	/* A new descriptor has no contexts; the library wants a device. */
	memset(contexts, 0, sizeof(contexts));
	device = __real_open("/dev/null", flags);
	return device;
}

int __wrap_ioctl(int fd, unsigned long request, void *argument)
{
	int error;

	if (fd != device)
		return __real_ioctl(fd, request, argument);
	pthread_mutex_lock(&lock);
	error = serve(request, argument);
	pthread_mutex_unlock(&lock);
	errno = error;
	return error ? -1 : 0;
}

void *__wrap_mmap(void *at, size_t size, int access, int flags, int fd,
		  off_t offset)
{
	struct context *c;

	if (fd < 0 || fd != device)
		return __real_mmap(at, size, access, flags, fd, offset);
	c = &contexts[offset / getpagesize()];
	c->page = __real_mmap(NULL, size, PROT_READ | PROT_WRITE,
			      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	assert(c->page != MAP_FAILED);
	update_page(c);
	return c->page;
}
