/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns a job's options into the placer's terms. Callers hold site_lock(). */
#ifndef STRATA_CONS_TRES_SHAPE_H
#define STRATA_CONS_TRES_SHAPE_H

#include "topology/site.h"

/* Slurm's ways to choose nodes that take the place of a tree. */
typedef enum {
	SELECTOR_TOPOLOGY,
	SELECTOR_PLAIN,
	SELECTOR_SPREAD,
	SELECTOR_BUSY,
	SELECTOR_LEAST_LOADED,
	SELECTOR_SERIAL_AT_END,
} selector_t;

/* What a job asks for, as a submission or a job record has it. */
typedef struct {
	const part_record_t *part;
	uint64_t flags;
	uint32_t min_nodes;
	uint32_t want_nodes;
	uint32_t max_nodes;
	uint32_t min_cpus;
	uint16_t segment;
	bool contiguous;
	bool has_switches; /* or waits for a tight place */
	bool least_loaded;
	bool busy_first;
} job_options_t;

job_options_t job_options_of(const job_record_t *job, uint32_t min_nodes,
			     uint32_t req_nodes, uint32_t max_nodes);

typedef struct {
	shape_t shape;
	selector_t selector;
	const topology_t *topology; /* only with SELECTOR_TOPOLOGY */
} method_t;

bool method_equal(const method_t *a, const method_t *b);

/* The topology is the partition's, or NULL. */
method_t method_for(const job_options_t *options, const topology_t *given,
		    bitstr_t *candidates);

#endif
