/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What each candidate node can give a job, as an offer for the placer. */
#ifndef STRATA_TOPOLOGY_CANDIDATES_H
#define STRATA_TOPOLOGY_CANDIDATES_H

#include "common/shape.h"

typedef struct {
	traits_t traits; /* gives no CPUs if the node is of no use */
	int index;
} finding_t;

typedef struct {
	topology_eval_t *eval;
	trial_t *trial;
	survey_t *survey; /* or NULL, if cons_tres has examined them all */
	method_t method;
	bitstr_t *examined; /* by cons_tres */
	finding_t *findings; /* by class of the survey, or else ascending */
	int count;
} candidates_t;

/*
 * Examines the samples, or with no survey every node but those that are known,
 * which may be NULL. Returns false if a required node is of no use.
 */
bool candidates_examine(candidates_t *candidates, const candidates_t *known);

/* NULL unless that very node was examined. */
finding_t *candidates_find(const candidates_t *candidates, int index);

/* With a survey of the future, only the nodes that are free by that time. */
offer_t *candidates_offer(const candidates_t *candidates, time_t when);

/* The survey's members whose samples cons_tres kept. The caller frees it. */
bitstr_t *candidates_usable(const survey_t *survey, bitstr_t *examined);

#endif
