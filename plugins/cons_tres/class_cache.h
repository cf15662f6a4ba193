/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Remembers what cons_tres found for each class of nodes and kind of job. The
 * placer can then choose before cons_tres is asked, and one call examines the
 * samples and lays out the job. A guess counts only if the samples bear it out.
 * Callers hold site_lock().
 */
#ifndef STRATA_CONS_TRES_CLASS_CACHE_H
#define STRATA_CONS_TRES_CLASS_CACHE_H

#include "cons_tres/node_avail.h"

/* Fills in avail->tres from memory; false if a class is new to the job. */
bool class_cache_recall(node_avail_t *avail);

/* What a guess rests on. The caller xfrees it. */
guess_t *guess_create(const node_avail_t *avail);

/* Whether avail->tres, now from cons_tres, is what was guessed. */
bool guess_was_right(const guess_t *guess, const node_avail_t *avail);

/* Takes back what the context has from a guess, if anything. */
void guess_drop(pick_context_t *context);

/* Remembers avail->tres, as cons_tres found it. */
void class_cache_store(const node_avail_t *avail);

/*
 * Notes that cons_tres has borne out a guess for this very job; and tells
 * whether it has, with all of avail->tres, since anything was updated.
 */
void class_cache_vouch(const node_avail_t *avail);
bool class_cache_is_vouched(const node_avail_t *avail);

/* A job has been updated, and may ask for something else. */
void class_cache_doubt(const job_record_t *job);

#endif
