// SPDX-License-Identifier: BSD-3-Clause
/*
 * A chain of frame pointers passes over the caller of any function that has no
 * frame. So the copy of the stack is unwound first, as far as it reaches, and
 * the recorded chain goes on from there. Where neither tells who called
 * a function, a gap is shown: the next address would be a wrong caller.
 */
#include "pmuctr/report/chain.h"

struct chain *create_chain(const struct sample_file *file,
			   const struct history *history,
			   const struct view *view)
{
	static struct label *gap;
	struct chain *chain = allocate(1, sizeof(*chain));

	gap = label_gap();
	chain->history = history;
	chain->view = view;
	chain->machine = find_machine(file->arch);
	chain->gap.labels = (struct labels){ &gap, 1 };
	return chain;
}

static struct site *find_site(struct chain *chain, const struct space *space,
			      uint64_t address)
{
	const struct mapping *mapping = find_mapping(space, address);
	struct binary *binary = mapping ? mapping->binary : NULL;
	uint64_t offset = mapping ? address - mapping->start + mapping->offset :
				    0;
	struct site *site = table_get(&chain->known_sites, binary, offset);

	if (site)
		return site;
	site = allocate(1, sizeof(*site));
	site->binary = binary;
	if (binary) {
		load_binary(binary);
		site->address = address_in_binary(binary, offset);
	}
	site->labels = label_address(binary, site->address, chain->view->key,
				     chain->view->inlined);
	return table_put(&chain->known_sites, binary, offset, site);
}

static const struct rule *rule_of(const struct chain *chain, struct site *site)
{
	if (!site->has_sought_rule && site->binary)
		site->rule =
			make_rule(chain->machine, site->binary, site->address);
	site->has_sought_rule = true;
	return site->rule;
}

static struct site *push(struct chain *chain, struct site *site)
{
	if (site == &chain->gap && chain->count) {
		const struct binary *callee =
			chain->sites[chain->count - 1]->binary;

		chain->gapped_by_binary |= callee && callee->missing;
	}
	if (chain->count < MAX_CHAIN)
		chain->sites[chain->count++] = site;
	chain->gapped |= site == &chain->gap;
	return site;
}

/* The next address, or 0 at the end or at the marker of another mode. */
static uint64_t peek(const struct chain *chain, struct cursor addresses)
{
	uint64_t address = take_u64(&addresses);

	return address >= PERF_CONTEXT_MAX ?
		       0 :
		       address & chain->machine->address_mask;
}

static bool begins_function(struct chain *chain, const struct space *space,
			    uint64_t address)
{
	const struct site *site = find_site(chain, space, address);
	const struct symbol *symbol =
		site->binary ? find_symbol(site->binary, site->address) : NULL;

	return symbol && symbol->start == site->address;
}

/*
 * Adds the callers of @site for as long as they are in code: without frame
 * pointers a chain runs into any data, such as pointers to functions. A return
 * address is looked up one byte earlier, in its call. Returns whether there was any.
 */
static bool add_callers(struct chain *chain, const struct space *space,
			struct site *site, struct cursor callers)
{
	int before = chain->count;

	for (uint64_t next; (next = peek(chain, callers)); take_u64(&callers)) {
		const struct rule *rule = rule_of(chain, site);

		site = find_site(chain, space, next - 1);
		if (!site->binary)
			break;
		if (rule && !rule->has_frame) {
			if (begins_function(chain, space, next))
				break;
			push(chain, &chain->gap);
		}
		push(chain, site);
	}
	return chain->count > before;
}

/*
 * For an innermost function without rules, as in Arm's vDSO. After a call of its
 * own the link register points into itself, so one that points into another
 * binary is its return address. Returns the outermost site so far.
 */
static struct site *add_link(struct chain *chain, const struct space *space,
			     struct site *site, uint64_t link,
			     struct cursor callers)
{
	struct site *caller;

	if (!link || link == peek(chain, callers))
		return site;
	caller = find_site(chain, space, link - 1);
	return caller->binary && caller->binary != site->binary ?
		       push(chain, caller) :
		       site;
}

static const char *symbol_of(const struct site *site)
{
	const struct symbol *symbol =
		site->binary ? find_symbol(site->binary, site->address) : NULL;

	return symbol ? symbol->name : "";
}

/*
 * Whether the outermost of two or more sites is the C library's call of main() or
 * of a thread's function. That has no frame on x86, so a whole chain ends there.
 * A stripped library has no name for it, and a stripped program none for main().
 */
static bool has_reached_start(const struct chain *chain)
{
	const struct site *last = chain->sites[chain->count - 1];
	const char *callee = symbol_of(chain->sites[chain->count - 2]);
	const char *library = last->binary ? last->binary->name : "";

	if (!strcmp(callee, "main") || !strcmp(symbol_of(last), "start_thread"))
		return true;
	return (!chain->in_first_thread || !*callee) &&
	       (!strncmp(library, "libc.", 5) ||
		!strncmp(library, "libc-", 5) ||
		!strncmp(library, "libpthread", 10));
}

/* Whether its frame pointer may be any data, as in a library that calls back. */
static bool breaks_chain(const struct chain *chain, struct site *site)
{
	const struct rule *rule = rule_of(chain, site);

	return rule && !rule->has_frame && !rule->is_outermost;
}

/* @callers is what the frame pointers gave, past the address of @site. */
static void add_user(struct chain *chain, const struct space *space,
		     struct site *site, struct unwinding *state,
		     struct cursor callers)
{
	const struct rule *rule;

	while ((rule = rule_of(chain, site)) && chain->count < MAX_CHAIN) {
		struct site *caller;
		bool in_chain;

		if (rule->is_outermost)
			return;
		if (!state->known || !unwind(state, rule))
			break;
		if (!state->address)
			return;
		in_chain = state->address == peek(chain, callers);
		if (in_chain)
			take_u64(&callers);
		caller = find_site(chain, space,
				   state->address - !rule->is_signal);
		if (!caller->binary)
			break;
		site = push(chain, caller);
		/* A whole stack ends where its frames do, deep or shallow. */
		if (chain->by_frames &&
		    !find_mapping(space, peek(chain, callers)) &&
		    (has_reached_start(chain) || (in_chain && rule->has_frame &&
						  !breaks_chain(chain, site))))
			return;
	}
	if (!rule)
		site = add_link(chain, space, site, link_of(state), callers);
	if (add_callers(chain, space, site, callers) ?
		    breaks_chain(chain, chain->sites[chain->count - 1]) &&
			    !has_reached_start(chain) :
		    site->binary != NULL)
		push(chain, &chain->gap);
}

/* Takes all but the user's part from @addresses, and adds the kernel's. */
static void add_kernel(struct chain *chain, const struct sample *sample,
		       struct cursor *addresses)
{
	const struct space *space =
		space_at(chain->history, KERNEL_PID, sample->time);
	bool in_kernel = sample->in_kernel, first = true;

	if (sample->in_kernel || sample->in_guest)
		push(chain, find_site(chain, sample->in_guest ? NULL : space,
				      sample->address));
	while (addresses->left) {
		uint64_t address = take_u64(addresses);

		if (address == PERF_CONTEXT_USER)
			return;
		if (address >= PERF_CONTEXT_MAX) {
			in_kernel = address == PERF_CONTEXT_KERNEL;
			continue;
		}
		if (in_kernel && !(first && address == sample->address))
			push(chain, find_site(chain, space, address - 1));
		first = false;
	}
}

/* Whether the chain is as long as the recorder let it be. */
static bool is_cut_off(const struct sample *sample)
{
	size_t most = sample->event->attr.sample_max_stack;

	return sample->chain.left / sizeof(uint64_t) >
	       (most ? most : PERF_MAX_STACK_DEPTH);
}

void follow_chain(struct chain *chain, const struct sample *sample)
{
	struct cursor addresses = sample->chain;
	struct unwinding state;
	const struct space *space;
	struct site *site;
	uint64_t address;

	chain->count = 0;
	chain->gapped = chain->gapped_by_binary = false;
	chain->by_frames = !sample->event->attr.exclude_callchain_user;
	chain->in_first_thread = sample->tid == sample->pid;
	add_kernel(chain, sample, &addresses);
	begin_unwinding(chain->machine, sample, &state);
	address = take_u64(&addresses) ?: state.address;
	if (!sample->in_kernel && !sample->in_guest)
		address = sample->address;
	else if (!address)
		return;
	space = space_at(chain->history, sample->pid, sample->time);
	site = push(chain, find_site(chain, space, address));
	if (sample->event->attr.sample_type & PERF_SAMPLE_CALLCHAIN)
		add_user(chain, space, site, &state, addresses);
	if (!chain->gapped && is_cut_off(sample))
		push(chain, &chain->gap);
}
