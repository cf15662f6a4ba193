/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Just enough of cons_tres, and of the records that it reads, for the sampled
 * search. It counts cores, and tries the jobs' ends and the victims one by one.
 */
#ifndef STRATA_TESTSUITE_FAKE_CONS_TRES_H
#define STRATA_TESTSUITE_FAKE_CONS_TRES_H

#include "support.h"

#include "cons_tres/cons_tres.h"
#include "cons_tres/eval/eval.h"
#include "cons_tres/sampled/sampled.h"

#define FAKE_CORES 4
#define FAKE_LEAF 8

typedef struct {
	int nodes;
	bool blocks; /* in place of a tree */
	int kinds; /* of hardware, which differ in memory */
	int cap; /* of power over all nodes, if not 0 */
} fake_site_t;

/* Nodes that cons_tres has examined so far. */
extern long fake_examined;

/* Each test has a process of its own, and so opens one site. */
void fake_open(fake_site_t given);
void fake_close(void);

/* A pending job for so many cores of each node, or with 0 for whole nodes. */
job_record_t *fake_job(int nodes, int cores);

/* Starts a job on the nodes from first on. */
job_record_t *fake_start(int first, int nodes, int cores, time_t end);

/* The nodes that the job could have now, once the victims, or NULL, are gone.
 */
bitstr_t *fake_usable(const job_record_t *job, list_t *victims);

#endif
