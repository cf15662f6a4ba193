/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Preloaded into slurmctld. After a failed reconfigure it keeps the controller
 * without its accounting records for a while, as a slow slurmdbd would.
 */
#include <dlfcn.h>
#include <unistd.h>

int load_assoc_usage(void)
{
	static int calls;
	int (*slurms)(void) = dlsym(RTLD_NEXT, __func__);

	if (calls++)
		sleep(2);
	return slurms();
}
