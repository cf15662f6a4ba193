/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Under enforce, counts only what the nodes confirm: what each can take off,
 * which prices go by, and what it has failed to take off each job, which goes
 * back on the job's claim. Callers hold site_lock(), and Slurm's job and node
 * read locks unless it says otherwise. Without enforce, nothing here does
 * anything.
 */
#ifndef STRATA_CTLD_CONFIRM_H
#define STRATA_CTLD_CONFIRM_H

#include "ctld/inquiry.h"
#include "topology/site.h"

/* At start-up, before any job is priced. */
void confirm_open(void);
void confirm_close(void);

/* Needs no lock of Slurm's. */
bool confirm_is_on(void);

/* The job has started, been suspended or resumed; or is ending. */
void confirm_note_change(const job_record_t *job);
void confirm_note_end(const job_record_t *job);

/* Whether one of the nodes has just come up, and is about to say what it can
 * do. */
bool confirm_is_imminent(bitstr_t *nodes);

/*
 * The two stages of a look for news, and of an inquiry; between them the caller
 * puts it. The first returns whether there is any node in it.
 */
bool confirm_list_watched(inquiry_t *inquiry);
void confirm_take_news(const inquiry_t *inquiry);
bool confirm_list_due(inquiry_t *inquiry);
void confirm_take_answers(
	const inquiry_t *inquiry); /* needs the job write lock */

#endif
