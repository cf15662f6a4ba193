/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the meter, enforcement and shedding add to a job's SystemComment;
 * doc/formats.md has the forms. Any comment may be NULL.
 */
#ifndef STRATA_LEDGER_RECORD_METER_H
#define STRATA_LEDGER_RECORD_METER_H

#include "ledger/request.h"

/* All amounts are above idle. */
typedef struct {
	int peak; /* the most that it drew on any one node */
	int64_t draw; /* on all its nodes, or NONE */
	int64_t claim; /* the same */
	bool overdraws; /* it is known to draw more than it pays */

	/* By node. NULL if each claim is the price; or all peaks are that one.
	 */
	const int *claims;
	const int *peaks;
} meter_note_t;

/* Appends to a record of charges. */
void record_add_meter(const model_t *model, char **record,
		      const meter_note_t *note, const ints_t *nodes);

/* False if there is none. The amounts by those nodes are in the arena. */
bool record_read_meter(arena_t *arena, const model_t *model,
		       const char *comment, const ints_t *nodes,
		       meter_note_t *note);

/*
 * By node, the watts that a job was let off and its devices have not given up.
 * NULL stands for none; adding that does nothing.
 */
void record_add_unheld(const model_t *model, char **record, const int *unheld,
		       const ints_t *nodes);
const int *record_read_unheld(arena_t *arena, const model_t *model,
			      const char *comment, const ints_t *nodes);

typedef struct {
	time_t at;
	int price; /* its least on each node from then on, or NONE */
	char why[400]; /* a sentence with no subject but the layer */
} shed_note_t;

/* The comment with this note in place of any earlier one, to be xfreed. */
char *record_with_shed(const char *comment, const shed_note_t *note);

/* { 0, NONE } if the job was never shed. */
shed_note_t record_read_shed(const char *comment);

/* Raises a request, which has its defaults, to the price in such a note. */
void record_raise_request(const model_t *model, const char *comment,
			  request_t *request);

#endif
