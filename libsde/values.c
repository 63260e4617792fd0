// SPDX-License-Identifier: BSD-3-Clause
/* The values that an event set reads, and where its counts begin. */
#include <stdlib.h>
#include <string.h>

#include "base/real.h"
#include "counter.h"

/* What a set reads for an event that is not registered, as in PAPI. */
#define NO_VALUE (-1)

/* So that a reset, perhaps in a signal handler, seldom needs memory. */
#define SPARE_BASES 64

struct sde_point {
	struct sde_amount amount;
	unsigned int retirements;
	bool alive;
};

/* By the counter's number. Zeros are right for one that is registered later. */
struct sde_base {
	struct sde_point start, reset;
};

struct reading {
	const struct sde_request *request;
	bool final;
	int error;
};

static uint64_t request_number;
static unsigned int running_sets;

static struct sde_amount plus(struct sde_amount a, struct sde_amount b,
			      int sign)
{
	return (struct sde_amount){ (long long)((uint64_t)a.whole +
						(uint64_t)b.whole * sign),
				    a.real + b.real * sign };
}

static long double size_of(struct sde_amount amount)
{
	return (long double)amount.whole + amount.real;
}

static struct sde_amount load(int type, const volatile void *address)
{
	struct sde_amount amount = { 0 };

	if (type == PAPI_SDE_long_long)
		amount.whole = *(const volatile long long *)address;
	else if (type == PAPI_SDE_int)
		amount.whole = *(const volatile int *)address;
	else if (type == PAPI_SDE_double)
		amount.real = *(const volatile double *)address;
	else
		amount.real = *(const volatile float *)address;
	return amount;
}

static struct sde_amount fetch(const struct sde_counter *counter)
{
	/* A callback returns the bits of its type, in the low end. */
	union {
		long long whole;
		int narrow;
		double real;
		float single;
	} result;

	if (counter->is.kind == SDE_VARIABLE)
		return load(counter->is.type, counter->is.address);
	if (counter->is.kind != SDE_CALLBACK)
		return (struct sde_amount){ .whole = counter->value };
	result.whole = counter->is.callback(counter->is.address);
	if (counter->is.type == PAPI_SDE_double)
		return (struct sde_amount){ .real = result.real };
	if (counter->is.type == PAPI_SDE_float)
		return (struct sde_amount){ .real = result.single };
	return (struct sde_amount){ .whole = counter->is.type == PAPI_SDE_int ?
						     result.narrow :
						     result.whole };
}

/* Once for each request, so that its events and their new bases all agree. */
static struct sde_amount sample(struct sde_counter *counter)
{
	if (counter->is.kind == SDE_RECORD_COUNT && counter->alive_as)
		counter = counter->is.recorder;
	if (counter->alive_as && counter->sampled_for != request_number) {
		counter->sampled_for = request_number;
		counter->latest = fetch(counter);
		if (!(counter->nature & PC_INSTANT))
			counter->latest =
				plus(counter->latest, counter->carried, 1);
	}
	return counter->latest;
}

/* NOLINTNEXTLINE(misc-no-recursion): once for each level of groups */
static bool is_read(const struct sde_counter *counter)
{
	for (size_t i = 0; !counter->in_a_set && i < counter->groups.count; i++)
		if (is_read(counter->groups.items[i]))
			return true;
	return counter->in_a_set;
}

bool sde_carry_over(struct sde_counter *counter, bool unloaded)
{
	enum sde_kind kind = counter->is.kind;
	bool foreign = kind == SDE_VARIABLE || kind == SDE_CALLBACK;
	/* The library's own memory is touched only if a set may be reading it. */
	bool known = !foreign ||
		     (!unloaded && running_sets && is_read(counter));

	request_number++;
	if (known)
		counter->latest = sample(counter);
	if (!(counter->nature & PC_INSTANT))
		counter->carried = counter->latest;
	return known;
}

void sde_resume(struct sde_counter *counter)
{
	if (!(counter->nature & PC_INSTANT) && running_sets && is_read(counter))
		counter->carried = plus(counter->carried, fetch(counter), -1);
}

static const struct sde_point *origin_of(const struct sde_request *request,
					 const struct sde_counter *counter)
{
	static const struct sde_point none;
	const struct sde_base *base;

	if (counter->number >= request->bases->count)
		return &none;
	base = &request->bases->items[counter->number];
	return request->action == SDE_TOTALS ? &base->start : &base->reset;
}

static struct sde_amount amount_of(struct reading *reading,
				   struct sde_counter *counter);

/* NOLINTNEXTLINE(misc-no-recursion): once for each level of groups */
static struct sde_amount combine(struct reading *reading,
				 const struct sde_counter *group)
{
	uint32_t operation = group->is.operation;
	struct sde_amount result = { 0 };
	bool first = true;

	for (size_t i = 0; i < group->members.count; i++) {
		struct sde_counter *member = group->members.items[i];
		struct sde_amount own;

		/* What a member counted before it left stays in a sum. */
		if (member->nature & PC_ADDRESS ||
		    (group->alive_as && !member->alive_as && !reading->final &&
		     (operation != PAPI_SDE_SUM ||
		      member->nature & PC_INSTANT)))
			continue;
		own = amount_of(reading, member);
		if (operation == PAPI_SDE_SUM)
			result = plus(result, own, 1);
		else if (first || (operation == PAPI_SDE_MAX) ==
					  (size_of(own) > size_of(result)))
			result = own;
		first = false;
	}
	return result;
}

/* NOLINTNEXTLINE(misc-no-recursion): once for each level of groups */
static struct sde_amount amount_of(struct reading *reading,
				   struct sde_counter *counter)
{
	const struct sde_point *origin = origin_of(reading->request, counter);

	if (counter->is.kind == SDE_GROUP)
		return combine(reading, counter);
	if (counter->nature & PC_INSTANT && counter->alive_as)
		return sample(counter);
	if (counter->lost_at > origin->retirements)
		reading->error = reading->error ?: PAPI_ECLOST;
	if (counter->nature & PC_INSTANT)
		return sample(counter);
	return plus(sample(counter), origin->amount, -1);
}

static long long address_of(struct reading *reading,
			    struct sde_counter *counter)
{
	void *copy = NULL;
	bool copied = true;

	if (counter->alive_as == SDE_RECORDER)
		copied =
			sde_copy_records(counter, sample(counter).whole, &copy);
	else if (counter->alive_as == SDE_QUARTILE)
		copied = sde_copy_quartile(
			counter, sample(counter->is.recorder).whole, &copy);
	else if (counter->alive_as == SDE_COUNTING_SET)
		copied = sde_copy_elements(counter, &copy);
	if (!copied)
		reading->error = PAPI_ENOMEM;
	return (long long)(uintptr_t)copy;
}

/* Whether it has been registered at any time since the set's start. */
static bool has_lived(const struct sde_bases *bases,
		      const struct sde_counter *counter)
{
	struct sde_point start = { 0 };

	if (counter->number < bases->count)
		start = bases->items[counter->number].start;
	return counter->alive_as || start.alive ||
	       counter->retirements != start.retirements;
}

static long long value_of(struct reading *reading, struct sde_counter *counter)
{
	bool totals = reading->request->action == SDE_TOTALS;
	struct sde_amount amount;

	if (counter->nature & PC_ADDRESS)
		return totals ? 0 : address_of(reading, counter);
	if (!has_lived(reading->request->bases, counter))
		return totals ? 0 : NO_VALUE;
	amount = amount_of(reading, counter);
	if (counter->nature & PC_REAL)
		return pc_bits_of((double)size_of(amount));
	return amount.whole;
}

bool sde_final_value(struct sde_bases *bases, struct sde_counter *counter,
		     long long *value)
{
	const struct sde_request request = { SDE_READ, .bases = bases };
	struct reading reading = { .request = &request, .final = true };

	request_number++;
	*value = value_of(&reading, counter);
	return !reading.error;
}

/* NOLINTNEXTLINE(misc-no-recursion): once for each level of groups */
static void rebase(const struct sde_request *request,
		   struct sde_counter *counter)
{
	struct sde_point now = { counter->carried, counter->retirements,
				 counter->alive_as };
	struct sde_base *base;

	for (size_t i = 0; i < counter->members.count; i++)
		rebase(request, counter->members.items[i]);
	if (!(counter->nature & PC_INSTANT))
		now.amount = sample(counter);
	counter->in_a_set = true;
	/* A callback may just have added the counter. */
	if (counter->number >= request->bases->count)
		return;
	base = &request->bases->items[counter->number];
	base->reset = now;
	if (request->action == SDE_START)
		base->start = now;
}

static void store(struct sde_counter *counter, long long value)
{
	volatile void *address = counter->is.address;

	if (counter->is.kind == SDE_CREATED)
		counter->value = value;
	else if (counter->is.type == PAPI_SDE_long_long)
		*(volatile long long *)address = value;
	else if (counter->is.type == PAPI_SDE_int)
		*(volatile int *)address = (int)value;
	else if (counter->is.type == PAPI_SDE_double)
		*(volatile double *)address = pc_real_of(value);
	else
		*(volatile float *)address = (float)pc_real_of(value);
}

/* A writable counter takes the value. Any count then goes on from it. */
static void write_value(const struct sde_request *request,
			struct sde_counter *counter, long long value)
{
	enum sde_kind kind = counter->alive_as;
	struct sde_point *reset = &request->bases->items[counter->number].reset;
	struct sde_amount written = { .whole = value };

	if (counter->is.mode & PAPI_SDE_RW &&
	    (kind == SDE_VARIABLE || kind == SDE_CREATED))
		store(counter, value);
	if (counter->nature & PC_REAL)
		written = (struct sde_amount){ .real = pc_real_of(value) };
	if (has_lived(request->bases, counter) &&
	    counter->is.kind != SDE_GROUP && !(counter->nature & PC_INSTANT)) {
		rebase(request, counter);
		reset->amount = plus(reset->amount, written, -1);
	}
}

static bool make_room(struct sde_bases *bases, bool afresh)
{
	size_t kept = afresh ? 0 : bases->count;

	if (bases->count < sde_counter_count) {
		size_t count = sde_counter_count + SPARE_BASES;
		void *larger = reallocarray(bases->items, count,
					    sizeof(*bases->items));

		if (!larger)
			return false;
		*bases = (struct sde_bases){ larger, count };
	}
	memset(bases->items + kept, 0,
	       (bases->count - kept) * sizeof(*bases->items));
	return true;
}

bool sde_add_to_count(struct sde_bases *bases,
		      const struct sde_counter *counter, long long more)
{
	struct sde_amount *origin;

	if (!make_room(bases, false))
		return false;
	origin = &bases->items[counter->number].reset.amount;
	*origin = plus(*origin, (struct sde_amount){ .whole = more }, -1);
	return true;
}

static int serve(const struct sde_request *request)
{
	enum sde_action action = request->action;
	bool rebases = action == SDE_START || action == SDE_RESET;
	struct reading reading = { .request = request };

	if ((rebases || action == SDE_WRITE) &&
	    !make_room(request->bases, action == SDE_START))
		return PAPI_ENOMEM;
	request_number++;
	for (int i = 0; request->values && i < request->count; i++) {
		struct sde_counter *counter = request->counters[i];

		if (action == SDE_WRITE)
			write_value(request, counter, request->values[i]);
		else
			request->values[i] = value_of(&reading, counter);
	}
	for (int i = 0; rebases && i < request->count; i++)
		rebase(request, request->counters[i]);
	running_sets += (action == SDE_START) - (action == SDE_STOP);
	return reading.error;
}

int sde_serve(const struct sde_request *request)
{
	int error;

	if (!sde_lock_unless_locking())
		return PAPI_EISRUN;
	error = serve(request);
	sde_unlock();
	return error;
}

/* Where it is, if the counter is a long long that has counted in one piece. */
static const volatile void *plain_count(const struct sde_counter *counter,
					const struct sde_bases *bases)
{
	enum sde_kind kind = counter->alive_as;

	if (counter->nature & (PC_INSTANT | PC_REAL) || counter->retirements ||
	    counter->number >= bases->count)
		return NULL;
	if (kind == SDE_VARIABLE && counter->is.type == PAPI_SDE_long_long)
		return counter->is.address;
	return kind == SDE_CREATED ? &counter->value : NULL;
}

/* Plain counts need none of what serve() does for the others. */
int sde_read(struct sde_counter *const *counters, long long *values, int count,
	     struct sde_bases *bases)
{
	int error = PAPI_OK;

	if (!sde_lock_unless_locking())
		return PAPI_EISRUN;
	for (int i = 0; i < count; i++) {
		struct sde_counter *counter = counters[i];
		const volatile void *place = plain_count(counter, bases);
		uint64_t seen;

		if (!place) {
			error = serve(&(const struct sde_request){
				SDE_READ, bases, counters, count, values });
			break;
		}
		seen = __atomic_load_n((const volatile uint64_t *)place,
				       __ATOMIC_RELAXED);
		counter->latest.whole = (long long)seen;
		values[i] = (long long)(seen - bases->items[counter->number]
						       .reset.amount.whole);
	}
	sde_unlock();
	return error;
}
