/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Remembers what cons_tres found for each class of nodes and kind of job. The
 * placer can then choose before cons_tres is asked, and one call examines the
 * samples and lays out the job. A guess counts only if the samples bear it out.
 */
#ifndef STRATA_TOPOLOGY_GUESS_H
#define STRATA_TOPOLOGY_GUESS_H

#include "topology/candidates.h"

/* Fills in the findings from memory; false if a class is new to the job. */
bool guess_findings(candidates_t *candidates);

/* What a guess rests on. The caller xfrees it. */
guess_t *guess_create(const candidates_t *candidates);

/* Whether the findings, now from cons_tres, are those that were guessed. */
bool guess_was_right(const guess_t *guess, const candidates_t *candidates);

/* Takes back what the trial has from a guess, if anything. */
void guess_drop(trial_t *trial);

void guess_learn(const candidates_t *candidates);

#endif
