/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_FORMAT_FORMAT_H
#define STRATA_FORMAT_FORMAT_H

#include "price/price.h"

#include <time.h>

/*
 * record.c: The text that Strata keeps in a job's SystemComment. It is a stored
 * format: doc/formats.md defines it, and every version must stay readable.
 */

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

/*
 * record_meter.c: What the meter, enforcement and shedding add to a job's
 * SystemComment; doc/formats.md has the forms. Any comment may be NULL.
 */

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

/*
 * layers_in_use.c: Layers that limits and reservations name, which an edit must
 * not take away.
 */

/*
 * For a reservation that has not ended, with that comment and licences: NULL,
 * or a message on the first layer that it names and the model lacks, to be
 * xfreed. plain is slurm.conf's Licenses. Any text but the name may be NULL.
 */
char *layers_in_use_check(const model_t *model, const char *name,
			  const char *comment, const char *licences,
			  const char *plain);

#endif
