/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Preloaded into a slurmd: its meter alone stamps the readings CLOCK_ERROR
 * seconds off. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

time_t time(time_t *copy)
{
	const char *error = getenv("CLOCK_ERROR");
	struct timespec now;
	Dl_info caller;

	clock_gettime(CLOCK_REALTIME, &now);
	if (error && dladdr(__builtin_return_address(0), &caller) &&
	    strstr(caller.dli_fname, "pm_counters"))
		now.tv_sec += strtol(error, NULL, 10);
	if (copy)
		*copy = now.tv_sec;
	return now.tv_sec;
}
