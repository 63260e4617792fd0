// SPDX-License-Identifier: GPL-2.0
/* Loads the module once, where insmod may try twice, and prints the result. */
#include <stdio.h>
#include <string.h>

#include "../system.h"

int main(void)
{
	return puts(strerror(try_load_module(""))) < 0;
}
