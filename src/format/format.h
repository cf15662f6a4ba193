/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_FORMAT_FORMAT_H
#define STRATA_FORMAT_FORMAT_H

#include "ledger/ledger.h"

#include <time.h>

/*
 * pairs.c: Reads the key=value pairs of every stored form. Spaces separate
 * them, and a closing brace or a line end ends them. A NULL text has none. Keys
 * that a later release adds are passed over.
 */

/* It points into the text. A word with no = has an empty value. */
typedef struct {
	const char *key;
	size_t key_length;
	const char *value;
	size_t value_length;
} stored_pair_t;

/* Steps *text over a pair. False at the end. */
bool pairs_next(const char **text, stored_pair_t *pair);
bool pair_has_key(const stored_pair_t *pair, const char *key);

/* Copies a value. False if it is missing, or does not fit. */
bool pairs_text(const char *text, const char *key, char *value, size_t size);

/* A whole number from 0 to most, or else otherwise. */
int64_t pairs_number(const char *text, const char *key, int64_t most,
		     int64_t otherwise);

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
	uint32_t planned_for; /* the job whose plan is in its way, or 0 */
	char *terms; /* of the price on its dearest node, or NULL */
	int price;
	awaited_t tight;
} wait_t;

/* These return text for the caller to xfree; NULL if nothing is charged. */
char *record_charged(const model_t *model, const request_t *request,
		     const ints_t *nodes, const charge_t *charge);
char *record_waiting(const model_t *model, const wait_t *wait);

/* For a job that pays nothing, and yet has notes to keep. */
char *record_charged_nothing(void);

/* Adds to a charge the end that was tested, if there is one. */
void record_add_tested(char **record, time_t end);

/* That end, or 0. */
time_t record_tested(const char *comment);

bool record_is_in(const char *comment);
bool record_has_charges(const char *comment);

/* Whether the comment says that the job waits for a tight place. */
bool record_awaits_tight(const char *comment);

/* False if there is none. Otherwise the caller xfrees the text and terms. */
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

	/* By node. NULL if each claim is the price, or each peak that one. */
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

/*
 * The only routine that makes what a job names into what it pays for. It adds
 * the defaults, and the price in the comment's note of shedding.
 */
void request_complete(const model_t *model, const char *comment,
		      request_t *request);

/*
 * record_throttle.c: What throttle adds to a job's SystemComment, which may be
 * NULL.
 */

/* Adding a job's range does nothing if it has none. Reading uses the arena. */
void record_add_range(const model_t *model, char **record,
		      const share_range_t *range, const ints_t *nodes);
share_range_t record_read_range(arena_t *arena, const model_t *model,
				const char *comment, const ints_t *nodes);

typedef struct {
	int share; /* that its nodes were last told; 0 if there is no note */

	/* Percent of each second that counts against its time limit. */
	int pace;
	time_t at;
	time_t credit; /* seconds that had not counted by then */
	int given; /* minutes that have been added to its time limit */
} throttle_note_t;

void record_add_throttle(char **record, const throttle_note_t *note);
throttle_note_t record_read_throttle(const char *comment);

/* The credit at a later time, if the pace has not changed. */
time_t throttle_note_credit(const throttle_note_t *note, time_t now);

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

/* limit_comment.c: The comment that makes a reservation a limit. */

/* Whether the comment, or NULL, is a limit's. Sets only what it stores. */
bool limit_read(const model_t *model, const char *comment, limit_t *limit);

/* The comment, to be xfreed. */
char *limit_write(const limit_t *limit);

#endif
