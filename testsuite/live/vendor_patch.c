/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Preloaded into slurmctld. Lengthens what one function of Slurm's allocates,
 * as a vendor's field at the end of a structure would.
 */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef void *allocate_fn(size_t, size_t, bool, bool, const char *, int,
			  const char *);

void *slurm_xcalloc(size_t count, size_t size, bool clear, bool try,
		    const char *file, int line, const char *function)
{
	static allocate_fn *slurms;
	static const char *patched;

	if (!slurms) {
		patched = getenv("PATCHED_FUNCTION");
		slurms = dlsym(RTLD_NEXT, __func__);
	}
	if (patched && !strcmp(function, patched))
		size += sizeof(long);
	return slurms(count, size, clear, try, file, line, function);
}
