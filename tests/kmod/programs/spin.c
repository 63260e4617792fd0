// SPDX-License-Identifier: GPL-2.0
/* spin PASSES */
#include <stdlib.h>

#include "workloads.h"

int main(int argc, char **argv)
{
	if (argc != 2)
		return EXIT_FAILURE;
	workload_spin(strtoull(argv[1], NULL, 10));
	return EXIT_SUCCESS;
}
