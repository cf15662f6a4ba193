/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Puts a question to cons_tres through a survey; see common/survey.h. */
#ifndef STRATA_SELECT_SHORTCUT_H
#define STRATA_SELECT_SHORTCUT_H

#include "select/stock.h"

/*
 * call->nodes has the candidates. Returns true with the answer in *rc, or false
 * if cons_tres must examine them all; call->nodes is then undefined.
 */
bool shortcut_test(const call_t *call, trial_t *trial, int *rc);

/* A job has started, ended or changed, so nodes come free at other times. */
void shortcut_jobs_changed(void);

#endif
