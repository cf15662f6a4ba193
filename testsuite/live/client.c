/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A third-party program on Slurm's public interface. */
#include <stdio.h>

#include <slurm/slurm.h>

int main(void)
{
	topo_info_response_msg_t *topology = NULL;
	node_info_msg_t *nodes = NULL;
	job_info_msg_t *jobs = NULL;
	int rc;

	slurm_init(NULL);
#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(25, 5, 0)
	rc = slurm_load_topo(&topology, NULL);
#else
	rc = slurm_load_topo(&topology);
#endif
	if (rc || slurm_load_node(0, &nodes, 0) || slurm_load_jobs(0, &jobs, 0))
		return 1;
	printf("%u nodes, %u jobs, %s topology\n", nodes->record_count,
	       jobs->record_count, topology->topo_info ? "a" : "no");
	slurm_fini();
	return 0;
}
