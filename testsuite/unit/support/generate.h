/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Random small clusters and jobs, and their form as configuration files. */
#ifndef STRATA_UNIT_GENERATE_H
#define STRATA_UNIT_GENERATE_H

#include "oracle.h"
#include "support.h"

typedef enum {
	INSIDE_PROMISE,
	CROSSING_LAYERS,
	UNEQUAL_NODES,
	FABRIC, /* inside the promise, but for best fit */
	RATES, /* inside the promise too */
	CROSSING_RATES,
	UNEVEN_TASKS,
	FAMILIES
} family_t;

/* Of every layer. */
#define O_COUNT 1000

void generate_cluster(instance_t *instance, family_t family, uint64_t *seed);
void generate_job(instance_t *instance, family_t family, uint64_t *seed);

/* The topology is a topology.yaml on a fabric, and otherwise a topology.conf.
 * Node i is n<i>, and layer j of resource i is r<i>/l<j>. To be xfreed. */
char *topology_text(const instance_t *instance);
char *resources_text(const instance_t *instance);
char *job_text(const instance_t *instance);

#endif
