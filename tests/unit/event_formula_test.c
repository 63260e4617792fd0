// SPDX-License-Identifier: GPL-2.0
/* Formulas: random trees, written both ways, against their own values. */
#include "catalog.h"
#include "events/formula.h"
#include "support.h"

#define ROUNDS 20000
#define OPERANDS 4
#define HERTZ 2e9

struct tree {
	char infix[4096], postfix[4096];
	int precedence;
	uint64_t integer; /* modulo 2^64 */
	double real;
	bool fractional;
};

static char reason[256];

static void random_leaf(struct tree *tree, const uint64_t *counts)
{
	unsigned int index = draw(OPERANDS), number = draw(1000);

	*tree = (struct tree){ .precedence = 2 };
	if (draw(3)) {
		sprintf(tree->infix, "%c%u", "Nn"[draw(2)], index);
		tree->integer = counts[index];
	} else if (draw(8)) {
		sprintf(tree->infix, "%u", number);
		tree->integer = number;
	} else {
		sprintf(tree->infix, "%u.25", number);
		tree->fractional = true;
	}
	tree->real = tree->fractional ? number + 0.25 : (double)tree->integer;
	sprintf(tree->postfix, "%.20s|", tree->infix);
}

static void apply(struct tree *tree, char sign, const struct tree *right)
{
	if (sign == '+') {
		tree->integer += right->integer;
		tree->real += right->real;
	} else if (sign == '-') {
		tree->integer -= right->integer;
		tree->real -= right->real;
	} else if (sign == '*') {
		tree->integer *= right->integer;
		tree->real *= right->real;
	} else {
		tree->real = right->real != 0 ? tree->real / right->real : 0;
	}
	tree->fractional |= right->fractional || sign == '/';
}

static void add_operand(struct pc_text *text, const struct tree *tree,
			int least)
{
	bool parentheses = tree->precedence < least || !draw(10);

	pc_text_add(text, "%s%s%s%s", parentheses ? "(" : "", tree->infix,
		    parentheses ? ")" : "", draw(2) ? " " : "");
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void random_tree(struct tree *tree, int depth, const uint64_t *counts)
{
	char sign = "++--**/"[draw(7)];
	struct tree left, right;
	struct pc_text text;

	if (!depth || !draw(4)) {
		random_leaf(tree, counts);
		return;
	}
	random_tree(&left, depth - 1, counts);
	random_tree(&right, depth - 1, counts);
	*tree = left;
	tree->precedence = sign == '*' || sign == '/';
	apply(tree, sign, &right);

	text = pc_text_start(tree->infix, sizeof(tree->infix));
	add_operand(&text, &left, tree->precedence);
	pc_text_add(&text, "%c%s", sign, draw(2) ? " " : "");
	add_operand(&text, &right, tree->precedence + 1);
	text = pc_text_start(tree->postfix, sizeof(tree->postfix));
	pc_text_add(&text, "%s%s%c|", left.postfix, right.postfix, sign);
}

static long long expected_value(const struct tree *tree)
{
	if (!tree->fractional)
		return (long long)tree->integer;
	if (tree->real >= 0x1p63 || tree->real <= -0x1p63)
		return tree->real > 0 ? LLONG_MAX : LLONG_MIN;
	return (long long)tree->real;
}

/* The event lasts until the next call; NULL, with @reason, if it is refused. */
static const struct pc_event *compile(const char *text, bool infix)
{
	static const struct pc_term terms[OPERANDS] = {
		{ .kinds = 1 }, { .kinds = 2 }, { .kinds = 1 }, { .kinds = 3 }
	};
	static struct pc_formula formula;
	static struct pc_event event;
	struct pc_text why = pc_text_start(reason, sizeof(reason));

	event = (struct pc_event){ .terms = terms, .formula = formula.steps };
	if (!(infix ? pc_parse_infix : pc_parse_postfix)(text, OPERANDS, HERTZ,
							 &formula, &why))
		return NULL;
	return pc_formula_classify(&event) ? &event : NULL;
}

static long long value_of(const char *infix, const uint64_t *counts)
{
	return pc_event_value(compile(infix, true), counts, NULL, NULL);
}

TEST(both_notations_give_the_value_of_the_tree)
{
	static const uint8_t term_index[OPERANDS] = { 3, 2, 1, 0 };

	for (int round = 0; round < ROUNDS; round++) {
		uint64_t counts[OPERANDS], reversed[OPERANDS];
		const struct pc_event *event;
		struct tree tree;

		for (int i = 0; i < OPERANDS; i++)
			counts[i] = reversed[term_index[i]] =
				(uint64_t)draw(1000) << draw(40);
		random_tree(&tree, 4, counts);
		event = compile(tree.infix, true);
		ASSERT_NE(NULL, event) TH_LOG("%s: %s", tree.infix, reason);
		ASSERT_EQ(expected_value(&tree),
			  pc_event_value(event, counts, NULL, NULL))
		TH_LOG("%s", tree.infix);
		event = compile(tree.postfix, false);
		ASSERT_NE(NULL, event) TH_LOG("%s: %s", tree.postfix, reason);
		ASSERT_EQ(expected_value(&tree),
			  pc_event_value(event, reversed, term_index, NULL))
		TH_LOG("%s", tree.postfix);
	}
}

TEST(linear_means_that_values_add_up)
{
	int linear = 0;

	for (int round = 0; round < ROUNDS; round++) {
		uint64_t first[OPERANDS], second[OPERANDS], both[OPERANDS];
		const struct pc_event *event;
		struct tree tree;

		for (int i = 0; i < OPERANDS; i++) {
			first[i] = draw(1000);
			second[i] = draw(1000);
			both[i] = first[i] + second[i];
		}
		random_tree(&tree, 3, both);
		event = compile(tree.infix, true);
		if (!event->linear || event->fractional)
			continue;
		linear++;
		ASSERT_EQ(expected_value(&tree),
			  pc_event_value(event, first, NULL, NULL) +
				  pc_event_value(event, second, NULL, NULL))
		TH_LOG("%s", tree.infix);
	}
	EXPECT_GT(linear, ROUNDS / 10);
	EXPECT_TRUE(compile("(N0 + 3 * N1) / 2", true)->linear);
	EXPECT_FALSE(compile("N0 / N1", true)->linear);
	EXPECT_FALSE(compile("N0 + 1", true)->linear);
}

TEST(additive_means_one_term_for_each_kind)
{
	EXPECT_TRUE(compile("N0 + N1", true)->additive);
	EXPECT_FALSE(compile("N0 + N2", true)->additive);
	EXPECT_FALSE(compile("N0 + N0", true)->additive);
	EXPECT_FALSE(compile("N0 - N1", true)->additive);
}

TEST(sums_stay_exact_beyond_the_digits_of_a_double)
{
	const uint64_t counts[OPERANDS] = { (1ULL << 60) + 1, 1ULL << 59, 0,
					    7 };

	EXPECT_EQ(1, value_of("N0 - 2 * N1", counts));
	EXPECT_EQ(0, value_of("N0 / N2", counts));
	EXPECT_EQ(-21, value_of("3 * -N3", counts));
	EXPECT_EQ(14, value_of("N3 * # / 1000000000", counts));
}

TEST(a_bad_formula_is_refused_with_the_place)
{
	static const struct {
		bool infix;
		const char *text, *reason;
	} cases[] = {
		{ true, "", "a number or an event (N0, N1, ...) at its end" },
		{ true, "N0 +", "at its end" },
		{ true, "N0 N1", "one of + - * / at \"N1\"" },
		{ true, "(N0", "')'" },
		{ true, "N0)", "at \")\"" },
		{ true, "N4", "uses N4, but the events after it end at N3" },
		{ true, "N4294967296", "uses N4294967296" },
		{ true, "N0 * 1234567890123456", "at most 15 digits" },
		{ false, "", "a value" },
		{ false, "N0|+|", "two values" },
		{ false, "N0|N1|", "an operator" },
		{ false, "N0+N1", "'|' at \"+N1\"" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		EXPECT_EQ(NULL, compile(cases[i].text, cases[i].infix));
		EXPECT_NE(NULL, strstr(reason, cases[i].reason))
		TH_LOG("%s: %s", cases[i].text, reason);
	}
}

static const char *repeated(const char *before, const char *middle,
			    const char *after, int times)
{
	static char buffer[4096];
	struct pc_text text = pc_text_start(buffer, sizeof(buffer));

	for (int i = 0; i < times; i++)
		pc_text_add(&text, "%s", before);
	pc_text_add(&text, "%s", middle);
	for (int i = 0; i < times; i++)
		pc_text_add(&text, "%s", after);
	return buffer;
}

TEST(limits_hold_to_the_step)
{
	const uint64_t counts[OPERANDS] = { 1 };
	const struct pc_event *event;

	EXPECT_NE(NULL, compile(repeated("(", "N0", ")", PC_MAX_DEPTH), true));
	EXPECT_EQ(NULL,
		  compile(repeated("(", "N0", ")", PC_MAX_DEPTH + 1), true));
	EXPECT_EQ(NULL, compile(repeated("-", "N0", "", 4000), true));

	event = compile(repeated("N0|", "N0|", "+|", PC_MAX_DEPTH - 1), false);
	ASSERT_NE(NULL, event);
	EXPECT_EQ(PC_MAX_DEPTH, pc_event_value(event, counts, NULL, NULL));
	EXPECT_EQ(NULL,
		  compile(repeated("N0|", "N0|", "+|", PC_MAX_DEPTH), false));

	EXPECT_EQ(PC_MAX_STEPS / 2,
		  value_of(repeated("N0+", "N0", "", PC_MAX_STEPS / 2 - 1),
			   counts));
	EXPECT_EQ(NULL,
		  compile(repeated("N0+", "N0", "", PC_MAX_STEPS / 2), true));
}

TEST_HARNESS_MAIN
