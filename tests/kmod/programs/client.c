// SPDX-License-Identifier: GPL-2.0
/* client JOB ARGUMENT [JOB ARGUMENT]...: has client.ko do them, for a shell. */
#include "../client.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
	for (int i = 1; i + 1 < argc; i += 2)
		if (client(argv[i], strtoll(argv[i + 1], NULL, 0)).status)
			return 1;
	return 0;
}
