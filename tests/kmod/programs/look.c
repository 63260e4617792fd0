// SPDX-License-Identifier: GPL-2.0
/* Begins to count, and fails if any counter shows what came before. */
#include "../pmu.h"
#include "../view.h"

int main(void)
{
	struct context context;
	struct view view;

	open_self(&context);
	count_on(&context, 0);
	look_at_counters(&view);
	return !has_access(&view) ||
	       !shows_at_most(&view, page_value(&context, 0));
}
