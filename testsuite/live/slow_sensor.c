/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Preloaded into slurmd. The meter's samples get a new time only every 12
 * seconds, as ipmi's can. */
#include <dlfcn.h>
#include <string.h>
#include <time.h>

time_t time(time_t *copy)
{
	struct timespec now;
	Dl_info caller;

	clock_gettime(CLOCK_REALTIME_COARSE, &now);
	if (dladdr(__builtin_return_address(0), &caller) &&
	    strstr(caller.dli_fname, "acct_gather_energy"))
		now.tv_sec -= now.tv_sec % 12;
	if (copy)
		*copy = now.tv_sec;
	return now.tv_sec;
}
