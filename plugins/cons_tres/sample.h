/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Puts a question to cons_tres through a survey; see common/survey.h. */
#ifndef STRATA_CONS_TRES_SAMPLE_H
#define STRATA_CONS_TRES_SAMPLE_H

#include "compat/stock.h"

/*
 * call->nodes has the candidates. Returns true with the answer in *rc, or false
 * if cons_tres must examine them all; call->nodes is then undefined.
 */
bool sample_test(const job_test_args_t *call, pick_context_t *trial, int *rc);

/* A job has started, ended or changed, so nodes come free at other times. */
void sample_jobs_changed(void);

#endif
