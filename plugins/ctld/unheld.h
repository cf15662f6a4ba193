/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Puts back on jobs' claims what their nodes have not taken off. Callers hold
 * site_lock(), and the job write and node read locks.
 */
#ifndef STRATA_CTLD_UNHELD_H
#define STRATA_CTLD_UNHELD_H

#include "topology/site.h"

typedef struct {
	uint32_t job_id;
	time_t start; /* of the run that it is about */
	int node; /* the model's id */
	int watts; /* MOST_AMOUNT: all that the job was let off */
} unheld_report_t;

typedef struct {
	unheld_report_t *at;
	int count;
} unheld_reports_t;

/* It reorders them. Returns whether any claim has changed. */
bool unheld_take(unheld_reports_t *reports);

#endif
