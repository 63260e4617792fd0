// SPDX-License-Identifier: GPL-2.0
/* The fuzzer's use of the device: mostly sound requests, some with a flaw. */
#include <errno.h>
#include <fcntl.h>
#include <linux/pmuctr_energy.h>
#include <setjmp.h>
#include <signal.h>
#include <stddef.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "context.h"
#include "fuzz.h"
#include "pmu.h"
#include "rota.h"
#include "tasks.h"

/* Fixed numbers and addresses, so that no race can hit anything else. */
#define FIRST_DESCRIPTOR 100
#define DESCRIPTORS 3
#define PLACES 8
#define SIGNALS 3
/* Any kernel starts more than these before its first program. */
#define FIRST_KERNEL_THREAD 2
#define KERNEL_THREADS 20
/* Nanoseconds or events: three days of either. */
#define MOST_IN_A_RUN (1ULL << 48)

/* Each has a page for its mapping, and one for its hint. */
static struct place {
	atomic_int descriptor;
	atomic_uint context;
	atomic_uint target;
	atomic_uint ledger_length; /* of both arrays */
	atomic_uint counter; /* of the first event */
} places[PLACES];
static char *arena;
static size_t page_size;

static __thread sigjmp_buf *recovery;

static void *page_of(const struct place *place)
{
	return arena + 2 * (place - places) * page_size;
}

static volatile struct pmuctr_hint *hint_of(const struct place *place)
{
	return (void *)((char *)page_of(place) + page_size);
}

static struct place *any_place(void)
{
	return &places[below(PLACES)];
}

static void count_signal(int number)
{
	fuzz_world->report.signals++;
}

static void recover(int number)
{
	if (recovery)
		siglongjmp(*recovery, 1);
	signal(number, SIG_DFL);
}

void fuzz_survive(fuzz_operation *operation)
{
	sigjmp_buf here;

	recovery = &here;
	if (!sigsetjmp(here, 0))
		operation();
	recovery = NULL;
}

static void blank(void *address, size_t size)
{
	MUST(mmap(address, size, PROT_READ | PROT_WRITE,
		  MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == address);
}

void fuzz_device_begin(void)
{
	struct sigaction fault = { .sa_handler = recover,
				   .sa_flags = SA_NODEFER };

	page_size = getpagesize();
	arena = mmap(NULL, page_size * 2 * PLACES, PROT_READ | PROT_WRITE,
		     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	MUST(arena != MAP_FAILED);
	fuzz_unmap_rings();
	for (int i = 0; i < PLACES; i++)
		places[i].descriptor = FIRST_DESCRIPTOR;
	for (int i = 0; i < SIGNALS; i++)
		signal(SIGRTMIN + i, count_signal);
	sigaction(SIGSEGV, &fault, NULL);
	sigaction(SIGBUS, &fault, NULL);
	sigaction(SIGILL, &fault, NULL);
}

int fuzz_any_descriptor(void)
{
	return FIRST_DESCRIPTOR + (int)below(DESCRIPTORS);
}

void fuzz_keep_descriptor(int descriptor)
{
	if (descriptor < 0)
		return;
	dup3(descriptor, fuzz_any_descriptor(), one_in(4) ? 0 : O_CLOEXEC);
	close(descriptor);
}

void fuzz_open_device(void)
{
	fuzz_keep_descriptor(open(PMUCTR_DEVICE, O_RDWR | O_CLOEXEC));
}

void fuzz_close_device(void)
{
	close(fuzz_any_descriptor());
}

void fuzz_let_go(void)
{
	for (int i = 0; i < DESCRIPTORS; i++)
		close(FIRST_DESCRIPTOR + i);
	for (int i = 0; i < PLACES; i++)
		blank(page_of(&places[i]), page_size);
	fuzz_unmap_rings();
}

void flaw(void *data, size_t size, unsigned int odds)
{
	unsigned char *byte = (unsigned char *)data + below(size);

	if (one_in(odds))
		*byte ^= one_in(2) ? 1U << below(8) : below(256);
}

/* The module writes to it, so it is the given one or leads nowhere. */
static __u64 result_address(void *sound)
{
	static const __u64 unsound[] = { 1, 4095, 0xffff800000000000,
					 UINT64_MAX - 7 };

	return one_in(30) ? unsound[below(4)] : (uintptr_t)sound;
}

int fuzz_ask(int descriptor, unsigned long number, void *argument)
{
	static const int documented[] = {
		0,	E2BIG,	EACCES,	    EADDRINUSE, EAGAIN, EBADF,	EBUSY,
		EFAULT, EINTR,	EINVAL,	    EMLINK,	ENODEV, ENOENT, ENOMEM,
		ENOSPC, ENOTTY, EOPNOTSUPP, EPERM,	ESRCH,	EUSERS, ENODATA,
		ENOMSG, ESTALE, EEXIST,	    EDQUOT
	};
	int error = request(descriptor, number, argument);

	for (size_t i = 0; i < sizeof(documented) / sizeof(int); i++)
		if (error == documented[i])
			return error;
	fuzz_violation(strerrorname_np(error) ?: "an unknown errno");
	return error;
}

static void must_be_root(const char *what)
{
	if (geteuid())
		fuzz_violation(what);
}

static void choose_task(struct pmuctr_open *target)
{
	target->target = PMUCTR_TARGET_TASK;
	target->flags = below(4);
	if (one_in(3))
		target->id = gettid();
	else if (one_in(10))
		target->id = fuzz_world->checker;
	else if (one_in(10))
		target->id = FIRST_KERNEL_THREAD + (int)below(KERNEL_THREADS);
	else
		target->id = fuzz_world->targets[below(FUZZ_TARGETS)];
	target->proof = open_proof(one_in(8) ? gettid() : target->id);
}

static void open_in(struct place *place)
{
	struct pmuctr_open target = { .proof = -1 };
	struct pmuctr_close old = { .context = place->context };
	int descriptor = fuzz_any_descriptor(), proof, error;

	if (one_in(3)) {
		choose_task(&target);
	} else if (one_in(12)) {
		target.target = PMUCTR_TARGET_CPU;
		target.id = (int)below(3);
	} else if (!one_in(10)) {
		target.hint = (uintptr_t)hint_of(place);
	}
	proof = target.proof;
	flaw(&target, sizeof(target), 8);
	error = fuzz_ask(descriptor, PMUCTR_IOC_OPEN, &target);
	if (proof >= 0)
		close(proof);
	if (error == EBADF || error == EPERM)
		fuzz_open_device();
	if (error)
		return;

	fuzz_world->report.opened++;
	if (target.target == PMUCTR_TARGET_CPU)
		must_be_root("opened a CPU");
	if (target.target == PMUCTR_TARGET_TASK) {
		fuzz_world->report.attached++;
		if (target.id == fuzz_world->checker ||
		    target.id < FIRST_KERNEL_THREAD + KERNEL_THREADS)
			must_be_root("attached to root's task");
	}
	/* Some are left for the descriptor to take with it. */
	if (!one_in(10))
		fuzz_ask(place->descriptor, PMUCTR_IOC_CLOSE, &old);
	place->descriptor = descriptor;
	place->context = target.context;
	place->target = target.target;
	if (target.target == PMUCTR_TARGET_SELF)
		(void)mmap(page_of(place), page_size, PROT_READ,
			   MAP_FIXED | MAP_SHARED, descriptor,
			   (off_t)(target.context * page_size));
}

void fuzz_open_context(void)
{
	open_in(any_place());
}

/* Mostly with few values, so that contexts both share and contend for them. */
static void add_second(struct pmuctr_event *event)
{
	static const __u32 selects[] = { 0x1b7, 0x1bb, 0x2b7, 0x12a,
					 0x12b, 0x1c6, 0x1cd };

	/* Where there are none, it would only make the request fail. */
	if (pmu_info()->vendor != PMUCTR_VENDOR_INTEL && !one_in(20))
		return;
	event->flags |= PMUCTR_EVENT_SECOND;
	event->select = selects[below(one_in(4) ? 7 : 2)];
	event->code = one_in(8) ? fuzz_bits() >> below(64) : 0x10001 + below(2);
}

static struct pmuctr_event any_event(int counter, unsigned int period_odds)
{
	struct pmuctr_event event = general_event(below(COUNT_FLOPS), counter);

	if (one_in(10))
		event = dedicated_event(PMUCTR_FIXED + (int)below(3));
	else if (one_in(10))
		event.code = fuzz_bits() & pmu_info()->kinds[0].code_mask;
	if (one_in(10))
		event.flags = below(8);
	if (one_in(6))
		add_second(&event);
	if (period_odds && one_in(period_odds))
		event.period = one_in(10) ? 1 + below(200) : 1 + below(1 << 20);
	if (event.period && one_in(4))
		event = (struct pmuctr_event){ .period = event.period,
					       .flags = event.flags |
							PMUCTR_EVENT_CLOCK };
	flaw(&event, sizeof(event), 16);
	return event;
}

static __u32 any_signal(void)
{
	static const __u32 refused[] = { 0, SIGKILL, SIGSTOP, 65, UINT32_MAX };

	return one_in(20) ? refused[below(5)] : SIGRTMIN + below(SIGNALS);
}

static __u32 any_flags(bool own, bool has_rota, bool records)
{
	__u32 flags = own ? !one_in(4) : one_in(8) * PMUCTR_CONFIG_ON_EXEC;

	if ((has_rota || records) && one_in(3))
		flags = (flags & ~PMUCTR_CONFIG_USER_READ) |
			PMUCTR_CONFIG_GIVE_WAY;
	return flags | one_in(4) * PMUCTR_CONFIG_SAME_RIGHTS |
	       one_in(50) * PMUCTR_CONFIG_TRACE |
	       records * PMUCTR_CONFIG_RECORD |
	       one_in(2) * PMUCTR_CONFIG_KERNEL_ADDRESSES;
}

/* A group, which is all the events of a configuration without a rota. */
static void add_any_group(struct rota *rota, unsigned int period_odds)
{
	unsigned int first = below(general_counters());
	unsigned int size = one_in(4) ? below(5) : 1;
	struct pmuctr_event events[4];

	for (unsigned int i = 0; i < size; i++)
		events[i] = any_event((int)(first + i) % general_counters(),
				      period_odds);
	rota_add(rota, events, (int)size);
}

static void add_any_turns(struct rota *rota)
{
	struct pmuctr_rota *head = &rota->head;

	while (head->group_count < PMUCTR_MAX_GROUPS && !one_in(3))
		add_any_group(rota, one_in(20) * 8);
	head->turn_count = 1 + below(one_in(20) ? PMUCTR_MAX_TURNS : 8);
	for (__u32 i = 0; i < head->turn_count; i++)
		rota->turns[i] = (struct pmuctr_turn){ below(head->group_count),
						       1 + below(255) };
	head->longest_ns = head->shortest_ns << below(8);
	head->run_divisor = 1 + below(100);
	head->interval_divisor = 1 + below(100);
	flaw(rota->turns, head->turn_count * sizeof(*rota->turns), 16);
	flaw(rota->sizes, head->group_count, 16);
	/* Not the addresses: the events that they led to would be unknown. */
	flaw(head, offsetof(struct pmuctr_rota, sizes), 16);
	flaw(&head->shortest_ns,
	     sizeof(*head) - offsetof(struct pmuctr_rota, shortest_ns), 16);
}

void fuzz_configure(void)
{
	/* Zero at first, as a flaw can make the module read any of it. */
	static __thread struct rota rota;
	struct place *place = any_place();
	bool own = place->target == PMUCTR_TARGET_SELF, periods = false;
	bool has_rota = one_in(4), records = one_in(has_rota ? 50 : 5);
	struct pmuctr_config config = { .context = place->context,
					.flags = any_flags(own, has_rota,
							   records),
					.events = (uintptr_t)rota.events };
	int error;

	rota_init(&rota, PMUCTR_SHORTEST_TURN_NS << below(6));
	if (records)
		fuzz_make_recording(place->descriptor);
	add_any_group(&rota, records ? 1 : (own && !has_rota) * 8);
	if (has_rota) {
		add_any_turns(&rota);
		config.rota = (uintptr_t)&rota.head;
	}
	config.event_count = rota.event_count;
	for (int i = 0; i < rota.event_count; i++)
		periods |= rota.events[i].period && !records;
	if (periods && one_in(2))
		config.handler = (uintptr_t)count_signal + one_in(10);
	flaw(&config, sizeof(config), 10);
	/* Any other signal would end the actor. */
	config.signal = periods ? any_signal() : 0;
	error = fuzz_ask(place->descriptor, PMUCTR_IOC_CONFIGURE, &config);
	if (error == EBADF || error == EPERM || error == ENOENT ||
	    error == ESRCH)
		open_in(place);
	if (error)
		return;

	fuzz_world->report.configured++;
	fuzz_world->report.rotas += has_rota;
	place->counter = rota.events[0].counter;
	place->ledger_length = has_rota ? 2 * rota_length(&rota) : 0;
	for (__u32 i = 0; i < config.event_count; i++)
		if (config.events == (uintptr_t)rota.events &&
		    rota.events[i].flags & PMUCTR_EVENT_KERNEL)
			must_be_root("configured kernel mode");
}

void fuzz_pace(void)
{
	struct place *place = any_place();
	struct pmuctr_pace pace = { place->context, one_in(3) };

	flaw(&pace, sizeof(pace), 16);
	if (!fuzz_ask(place->descriptor, PMUCTR_IOC_PACE, &pace))
		fuzz_world->report.paces++;
}

void fuzz_read(void)
{
	static __thread __u64 ledger[2 * LONGEST_LEDGER];
	struct place *place = any_place();
	struct pmuctr_read read = { .context = place->context,
				    .task = one_in(8) * below(4),
				    .ledger_length = place->ledger_length };
	struct pmuctr_counts counts;

	flaw(&read, sizeof(read), 16);
	read.counts = result_address(&counts);
	read.ledger = result_address(ledger);
	if (fuzz_ask(place->descriptor,
		     one_in(3) ? PMUCTR_IOC_STOP : PMUCTR_IOC_READ, &read) ||
	    !read.ledger_length)
		return;
	fuzz_world->report.ledgers++;
	for (__u32 i = 0; i < read.ledger_length; i++)
		if (ledger[i] > MOST_IN_A_RUN)
			fuzz_violation("read a ledger that had gone backwards");
}

void fuzz_close_context(void)
{
	struct place *place = any_place();
	struct pmuctr_close argument = { .context = place->context };

	/* Numbers come in order, so this may be one that is just opening. */
	argument.context += one_in(3) * below(PLACES);
	flaw(&argument, sizeof(argument), 8);
	fuzz_ask(one_in(4) ? fuzz_any_descriptor() : place->descriptor,
		 PMUCTR_IOC_CLOSE, &argument);
}

void fuzz_query(void)
{
	struct pmuctr_register room[PMUCTR_MAX_REGISTERS];
	struct pmuctr_registers registers = { below(3), below(2) * fuzz_bits(),
					      result_address(room) };
	struct pmuctr_cpu_kind kind = { .cpu = below(3) };
	int descriptor = fuzz_any_descriptor();
	struct pmuctr_info info;

	flaw(&kind, sizeof(kind), 2);
	flaw(&registers.cpu, sizeof(registers.cpu), 4);
	if (pmu_info()->flags & PMUCTR_INFO_FIT && one_in(2))
		fuzz_ask(descriptor, PMUCTR_IOC_FIT,
			 &(struct pmuctr_fit){ .code = fuzz_bits() >> below(64),
					       .kind = below(2) });
	else if (one_in(3))
		fuzz_ask(descriptor, PMUCTR_IOC_CPU_KIND, &kind);
	else if (one_in(2))
		fuzz_ask(descriptor, PMUCTR_IOC_INFO, &info);
	else if (!fuzz_ask(descriptor, PMUCTR_IOC_REGISTERS, &registers))
		must_be_root("read the registers");
}

void fuzz_energy(void)
{
	struct pmuctr_energy request = { .action = below(4),
					 .meter = one_in(2) * below(8) };

	flaw(&request, sizeof(request), 16);
	if (!fuzz_ask(fuzz_any_descriptor(), PMUCTR_IOC_ENERGY, &request) &&
	    request.action != PMUCTR_ENERGY_RELEASE)
		must_be_root("asked about energy");
}

/* Any number, direction and size, over bytes that are mostly zero. */
void fuzz_any_request(void)
{
	static const unsigned int sizes[] = {
		0, 7, 8, 16, 32, 56, 64, 344, 511
	};
	unsigned char bytes[512] = {};

	for (unsigned int i = below(4); i; i--)
		bytes[below(one_in(2) ? 16 : sizeof(bytes))] = below(8);
	fuzz_ask(fuzz_any_descriptor(),
		 _IOC(below(4), PMUCTR_IOC_MAGIC,
		      _IOC_NR(PMUCTR_IOC_INFO) - 1 + below(11),
		      sizes[below(9)]),
		 (void *)(uintptr_t)result_address(bytes));
}

void fuzz_map(void)
{
	struct place *place = any_place();
	int protection = one_in(2) ? PROT_READ : (int)below(8);
	off_t page = one_in(4) ? below(1 << 20) : place->context;
	size_t size = page_size * (1 + one_in(8));
	void *address = mmap(NULL, size, protection,
			     one_in(2) ? MAP_SHARED : MAP_PRIVATE,
			     place->descriptor, page * (off_t)page_size);

	if (address == MAP_FAILED)
		return;
	if (protection & PROT_WRITE ||
	    !mprotect(address, size, PROT_READ | PROT_WRITE))
		fuzz_violation("made the page writable");
	if (mremap(address, size, 2 * size, MREMAP_MAYMOVE) != MAP_FAILED)
		fuzz_violation("grew the mapping");
	munmap(address, size);
}

/* Takes the page, or the pinned hint, from under the module. */
void fuzz_remap(void)
{
	char *address = (char *)page_of(any_place()) + below(2) * page_size;

	if (one_in(2))
		blank(address, page_size);
	else
		madvise(address, page_size, MADV_DONTNEED);
}

static void scribble(void)
{
	volatile struct pmuctr_hint *hint = hint_of(any_place());

	hint->epoch = fuzz_bits();
	/* Rarely, as it keeps root from a CPU for half a second. */
	hint->reading = one_in(200) ? fuzz_bits() : 0;
}

void fuzz_scribble(void)
{
	fuzz_survive(scribble);
}

/* By any thread and with no hint, so it may fault. */
static void read_page(void)
{
	struct place *place = any_place();
	const volatile struct pmuctr_page *page = page_of(place);

	if ((__s64)page->overflow[0].pc < 0)
		must_be_root("saw a kernel address");
	if (page->sequence && !(page->sequence & 1)) {
		read_counter((int)place->counter);
		fuzz_world->report.page_reads++;
	}
}

void fuzz_read_page(void)
{
	fuzz_survive(read_page);
}
