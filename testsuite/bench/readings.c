/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A stand-in for locks.c: it gives every node a new reading in each period, as
 * its slurmd would.
 */
#include "config.h"

#include <stdlib.h>
#include <sys/prctl.h>

#include "src/common/node_conf.h"
#include "src/common/read_config.h"
#include "src/slurmctld/locks.h"

#define MOST_PERIODS 1000

void *stand_in(void *unused)
{
	slurmctld_lock_t locks = { .node = WRITE_LOCK };
	node_record_t *node;

	prctl(PR_SET_NAME, "readings");
	for (int period = 0; period < MOST_PERIODS; period++) {
		sleep(slurm_conf.acct_gather_node_freq);
		lock_slurmctld(locks);
		for (int i = 0; (node = next_node(&i)); i++) {
			node->energy->current_watts = 500 + random() % 300;
			node->energy->poll_time = time(NULL);
		}
		unlock_slurmctld(locks);
	}
	return unused;
}
