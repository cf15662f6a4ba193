/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Preloaded into slurmctld. Hands each job test straight to Slurm's own
 * cons_tres, as a selector that knows nothing of layers would.
 */
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>

typedef int test_fn(void *, void *, uint32_t, uint32_t, uint32_t, uint16_t,
		    void *, void *, void *, void *);

int select_g_job_test(void *job, void *nodes, uint32_t min_nodes,
		      uint32_t max_nodes, uint32_t req_nodes, uint16_t mode,
		      void *candidates, void *victims, void *reserved,
		      void *window)
{
	void *stock = dlopen(getenv("STOCK_SELECT"), RTLD_LAZY);
	test_fn *test = dlsym(stock, "select_p_job_test");

	return test(job, nodes, min_nodes, max_nodes, req_nodes, mode,
		    candidates, victims, reserved, window);
}
