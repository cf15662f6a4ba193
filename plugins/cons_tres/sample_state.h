/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The short way to a placement. cons_tres examines one sample of each class of
 * like nodes; the topology plugin then places the job on all the members, and
 * cons_tres sees only the chosen nodes.
 */
#ifndef STRATA_CONS_TRES_SAMPLE_STATE_H
#define STRATA_CONS_TRES_SAMPLE_STATE_H

#include "compat/compat.h"

/* More classes than this, and examining a sample of each would save little. */
#define MOST_CLASSES 512

/* Candidates in a row that differ only in their leaves and layers. */
typedef struct {
	uint64_t weight;
	time_t free_at;
	int first; /* in the survey's indexes */
	int count;
	int class;
	bool required;
} class_run_t;

typedef struct guess guess_t;

typedef struct {
	bitstr_t *candidates;
	ints_t indexes; /* the same nodes, ascending */
	class_run_t *runs;
	int run_count;
	int sample_of[MOST_CLASSES]; /* by class: a node's index */
	uint64_t keys[MOST_CLASSES]; /* equal for like nodes in any samples */
	int class_count;
	uint32_t min_nodes; /* the job's, since the samples may be fewer */
	bool as_if_idle;

	/* If set, by node index: the job starts once its nodes are free. */
	const time_t *free_at;
	time_t earliest;
	time_t latest;

	/* If set, the result is a guess until the samples are examined. */
	guess_t *guess;

	/* The result. */
	bool reached; /* cons_tres kept some sample, and called the plugin */
	bool examined;
	bool assigned; /* or tried to be: cons_tres has had the chosen nodes */
	ints_t chosen; /* empty after a refusal; the array is xmalloced */
	bool first_pass;
	time_t start;
	int rc;
} sample_state_t;

#endif
