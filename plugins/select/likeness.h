/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Sorts a job's candidates into classes that cons_tres cannot tell apart: the
 * same hardware with the same free, as far as this job can see.
 */
#ifndef STRATA_SELECT_LIKENESS_H
#define STRATA_SELECT_LIKENESS_H

#include "select/hooks.h"

/* Whether classes decide what cons_tres says of this job. */
bool likeness_applies(const call_t *call);

/*
 * Sorts survey->candidates. Returns false if there are too many classes. Either
 * way the caller xfrees the indexes and the runs.
 */
bool likeness_sort(const call_t *call, survey_t *survey);

#endif
