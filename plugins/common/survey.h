/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The short way to a placement. cons_tres examines one sample of each class of
 * like nodes; the topology plugin then places the job on all the members, and
 * cons_tres sees only the chosen nodes.
 */
#ifndef STRATA_COMMON_SURVEY_H
#define STRATA_COMMON_SURVEY_H

#include "compat/compat.h"

/* More classes than this, and examining a sample of each would save little. */
#define MOST_CLASSES 512

/* Loops over members wait on memory unless they ask for records this early. */
#define FETCH_AHEAD 16

typedef struct {
	int index; /* Slurm's */
	int class;
} member_t;

typedef struct {
	bitstr_t *candidates;
	member_t *members; /* the same nodes, ascending */
	int count;
	int samples[MOST_CLASSES];
	int class_count;
	uint32_t min_nodes; /* the job's, since the samples may be fewer */

	/* If set, by node index: the job starts once its nodes are free. */
	const time_t *free_at;
	time_t earliest;
	time_t latest;

	/* The result. */
	bool examined;
	ints_t chosen; /* empty after a refusal; the array is xmalloced */
	bool first_pass;
	time_t start;
	int rc;
} survey_t;

#endif
