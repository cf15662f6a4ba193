/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The text that Strata keeps in a job's SystemComment. It is a stored format:
 * doc/formats.md defines it, and every version must stay readable.
 */
#ifndef STRATA_LEDGER_RECORD_H
#define STRATA_LEDGER_RECORD_H

#include <time.h>

#include "ledger/charge.h"

/* The place that a job waits for. One of the first two is set, or neither. */
typedef struct {
	int levels; /* of switches, from 1 for a leaf */
	int leaves; /* or base blocks */
	time_t until; /* 0: for as long as it takes */
} awaited_t;

/* Why a job waits. */
typedef struct {
	char *text; /* a sentence for people */
	bool at_layer; /* if so, the shortfall is set */
	shortfall_t shortfall;
	uint32_t planned_for; /* the job whose plan has its nodes or some of
				 that layer, or 0 */
	char *terms; /* of the price on its dearest node, or NULL */
	int price;
	awaited_t tight;
} wait_t;

/* These return text for the caller to xfree; NULL if nothing is charged. */
char *record_charged(const model_t *model, const request_t *request,
		     const ints_t *nodes, const charge_t *charge);
char *record_waiting(const model_t *model, const wait_t *wait);

/* Adds to a charge the end that was tested, if there is one. */
void record_add_tested(char **record, time_t end);

/* That end, or 0. */
time_t record_tested(const char *comment);

bool record_is_in(const char *comment);

/* Whether the comment says that the job waits for a tight place. */
bool record_awaits_tight(const char *comment);

/* False if the comment has no wait. Otherwise the caller xfrees the text and
 * terms. */
bool record_read_wait(const model_t *model, const char *comment, wait_t *wait);

/* The comment with Strata's part replaced, or removed if record is NULL. */
char *record_splice(const char *comment, const char *record);

/*
 * Completes a running job's request from its comment: the MODE_1 layers that
 * pay, and the defaults and prices that it started with. Those are in the
 * arena.
 */
void record_recall(arena_t *arena, const model_t *model, const char *comment,
		   const ints_t *nodes, request_t *request);

#endif
