/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The state of one sampled search. cons_tres examines one sample of each class
 * of like nodes; the topology plugin then places the job on all the members,
 * and cons_tres sees only the chosen nodes. sample.c owns it, and its arrays.
 */
#ifndef STRATA_CONS_TRES_SAMPLE_STATE_H
#define STRATA_CONS_TRES_SAMPLE_STATE_H

#include "cons_tres/free_times.h"

/* More classes than this, and examining a sample of each would save little. */
#define MOST_CLASSES 512

/* Candidates in a row that differ only in their leaves and layers. */
typedef struct {
	uint64_t weight;
	time_t free_at;
	int first; /* in the state's indexes */
	int count;
	int class;
	bool required;
} class_run_t;

typedef struct guess guess_t;

typedef struct {
	/* The question, from sample.c. */
	bitstr_t *candidates;
	uint32_t min_nodes; /* the job's, since the samples may be fewer */
	bool as_if_idle;
	const time_t
		*free_at; /* if set, by index: it starts once they are free */
	const holdings_t *holdings; /* if set, they limit each node's CPUs */
	const uint8_t
		*leaving; /* if set, the samples are examined at a later time */
	time_t earliest;
	time_t latest;

	/* The classes, from node_class.c. */
	ints_t indexes; /* the candidates, ascending */
	class_run_t *runs;
	int run_count;
	int sample_of[MOST_CLASSES]; /* by class: a node's index */
	uint64_t keys[MOST_CLASSES]; /* equal for like nodes in any search */
	int class_count;

	/* The answer, from eval_nodes.c and its rounds. */
	guess_t *
		guess; /* if set, it stands only once the samples bear it out */
	bool is_borne_out; /* they have done so before, for this very job */
	bool reached; /* cons_tres kept some sample, and called the plugin */
	bool examined;
	bool assigned; /* or tried to be: cons_tres has had the chosen nodes */
	ints_t chosen; /* empty after a refusal; the array is xmalloced */
	bool first_pass;
	time_t start;
	int rc;
} sample_state_t;

#endif
