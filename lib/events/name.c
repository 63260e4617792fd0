// SPDX-License-Identifier: BSD-3-Clause
/* Takes native event names apart. The modes never reach libpfm4. */
#include "events/name.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "events/machine.h"

/* Modifiers of libpfm4 and perf that we know, and accept only when off. */
static const struct {
	const char *names;
	const char *refusal;
} unsupported[] = {
	{ "t", "AnyThread (t) would count another task on the same core" },
	{ "h hv g mg", "guests and the hypervisor are not counted apart" },
	{ "intx intxcp", "transactions are not counted apart" },
	{ "p pp ppp precise",
	  "precise sampling is not supported; leave the modifier out" },
	{ "hw_smpl", "hardware sampling is not supported; leave hw_smpl out" },
	{ "period freq", "a period is set with PAPI_overflow()" },
	{ "excl", "counters are not reserved for one set; leave excl out" },
};

struct modifier {
	const char *key;
	size_t length;
	unsigned long value; /* 1 if it gives none */
	bool valid;
};

struct modes {
	unsigned int on, off;
};

static struct modifier split_modifier(const char *token)
{
	struct modifier modifier = { token, strcspn(token, "="), 1, true };
	const char *value = token + modifier.length;
	char *end;

	if (!*value++)
		return modifier;
	if (pc_word_in(value, strlen(value), "y t n f")) {
		modifier.value = pc_word_in(value, 1, "y t");
	} else {
		modifier.value = strtoul(value, &end, 0);
		modifier.valid = *value >= '0' && *value <= '9' && !*end;
	}
	return modifier;
}

static bool is(const struct modifier *modifier, const char *names)
{
	return pc_word_in(modifier->key, modifier->length, names);
}

static bool take_mode(struct pc_name *name, const struct modifier *modifier,
		      struct modes *modes)
{
	unsigned int named =
		(is(modifier, "u uk ku") ? PMUCTR_EVENT_USER : 0) |
		(is(modifier, "k uk ku") ? PMUCTR_EVENT_KERNEL : 0);

	if (named && (!modifier->valid || modifier->value > 1))
		name->refusal = "u and k take 0 or 1";
	*(modifier->value ? &modes->on : &modes->off) |= named;
	return named;
}

static bool take_unsupported(struct pc_name *name,
			     const struct modifier *modifier)
{
	if (is(modifier, "cpu")) {
		name->refusal =
			"a CPU is chosen for the whole set, with the option PAPI_CPU_ATTACH";
		return true;
	}
	for (size_t i = 0; i < sizeof(unsupported) / sizeof(*unsupported);
	     i++) {
		if (!is(modifier, unsupported[i].names))
			continue;
		if (modifier->value || !modifier->valid)
			name->refusal = unsupported[i].refusal;
		return true;
	}
	return false;
}

/* The host is always counted, and no count depends on being pinned. */
static bool take_harmless(struct pc_name *name, const struct modifier *modifier)
{
	if (!is(modifier, "mh pinned"))
		return false;
	if (!modifier->valid || modifier->value > 1)
		name->refusal = "mh and pinned take 0 or 1";
	else if (is(modifier, "mh") && !modifier->value)
		name->refusal = "the host cannot be left out; leave mh=0 out";
	return true;
}

static bool take_filter(struct pc_name *name, const struct modifier *modifier)
{
	uint64_t field = is(modifier, "c") ? PC_X86_CMASK :
			 is(modifier, "e") ? PC_X86_EDGE :
			 is(modifier, "i") ? PC_X86_INVERT :
					     0;
	uint64_t one = field & -field;

	name->has_filter |= field != 0;
	if (!field || !pc_machine_is(PC_ARCH_X86))
		return false;
	if (!modifier->valid || modifier->value > field / one)
		name->refusal = "c takes 0 to 255; e and i take 0 or 1";
	else if (name->filter_bits & field)
		name->refusal = "it has the same modifier twice";
	else
		name->filter |= modifier->value * one;
	name->filter_bits |= field;
	return true;
}

static bool take_second(struct pc_name *name, const struct modifier *modifier)
{
	if (!is(modifier, "offcore_rsp frontend snoop_rsp") ||
	    modifier->key[modifier->length] != '=')
		return false;
	if (!modifier->valid || !modifier->value)
		name->refusal =
			"a second register takes a number other than 0, such as 0x10001";
	else if (name->second)
		name->refusal = "it has two values for its second register";
	name->second = modifier->value;
	return true;
}

static void settle_modes(struct pc_name *name, struct modes modes)
{
	if (modes.on & modes.off)
		name->refusal = "it turns one mode both on and off";
	else if (modes.off == PC_MODES)
		name->refusal = "with u=0 and k=0 it would count nothing";
	else if (modes.on)
		name->modes = modes.on;
	else if (modes.off)
		name->modes = PC_MODES & ~modes.off;
}

static const char *parse_event(char *rest, struct pc_name *name)
{
	struct pc_text event = pc_text_start(name->event, PC_NAME_SIZE);
	struct pc_text unfiltered =
		pc_text_start(name->unfiltered, PC_NAME_SIZE);
	const char *token = strsep(&rest, ":.");
	struct modes modes = { 0 };

	if (!*token)
		return "the event's own name is missing";
	pc_text_add(&event, "%s", token);
	pc_text_add(&unfiltered, "%s", token);
	while ((token = strsep(&rest, ":."))) {
		struct modifier modifier = split_modifier(token);

		if (!*token)
			return "a mask or modifier is missing after a colon";
		if (take_mode(name, &modifier, &modes) ||
		    take_unsupported(name, &modifier) ||
		    take_harmless(name, &modifier) ||
		    take_second(name, &modifier))
			continue;
		pc_text_add(&event, ":%s", token);
		if (!take_filter(name, &modifier))
			pc_text_add(&unfiltered, ":%s", token);
	}
	settle_modes(name, modes);
	return NULL;
}

const char *pc_name_parse(const char *text, struct pc_name *name)
{
	char copy[PC_NAME_SIZE], *rest = copy, *end;
	size_t length = strlen(text);

	if (length >= sizeof(copy))
		return "a name has at most 255 characters";
	if (strchr(text, ','))
		return "a name has no comma; add events one by one";
	memcpy(copy, text, length + 1);
	memset(name, 0, sizeof(*name));

	end = strstr(rest, ":::");
	if (end) {
		if (!pc_word_in(rest, end - rest, "perf_event pmuctr perf"))
			return "the processor's events begin with perf_event:::; papi_component_avail lists the other components, whose events cannot be in a formula";
		rest = end + 3;
	}
	end = strstr(rest, "::");
	if (end) {
		memcpy(name->pmu, rest, end - rest);
		rest = end + 2;
	}
	return parse_event(rest, name);
}
