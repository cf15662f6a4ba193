/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Slurm's records of GRES, in the terms of a price. Needs its job and node read
 * locks. */
#ifndef STRATA_COMPAT_GRES_PRICE_H
#define STRATA_COMPAT_GRES_PRICE_H

#include "compat/compat.h"

void gres_price_add_kind(const model_t *model, const node_record_t *node,
			 node_kind_t *kind);

/* Adds what the job asks for to a quote that has its kinds. */
void gres_price_add_asks(const job_record_t *job, quote_t *quote);

/* One node of a job. */
typedef struct {
	const model_t *model;
	const node_kind_t *kind;
	const rate_t *rate;
	int index; /* Slurm's */
	int nth; /* in the job */
} job_node_t;

/* These add what cons_tres has just selected; and what a started job has. */
void gres_price_allot_selected(const job_record_t *job, const job_node_t *node,
			       allotment_t *allotment);
void gres_price_allot_held(const job_record_t *job, const job_node_t *node,
			   allotment_t *allotment);

#endif
