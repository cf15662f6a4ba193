/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the meter and shedding add to a job's SystemComment; doc/formats.md has
 * the forms. Any comment may be NULL.
 */
#ifndef STRATA_LEDGER_RECORD_METER_H
#define STRATA_LEDGER_RECORD_METER_H

#include "ledger/request.h"

typedef struct {
	int peak; /* the most that it drew on any one node, above idle */
	int64_t draw; /* on all its nodes, or NONE */
	int64_t claim; /* the same */
} meter_note_t;

/* Appends to a record of charges. */
void record_add_meter(char **record, const meter_note_t *note);

/* False if there is none. */
bool record_read_meter(const char *comment, meter_note_t *note);

typedef struct {
	time_t at;
	int price; /* its least on each node from then on, or NONE */
} shed_note_t;

/* The comment with this note in place of any earlier one, to be xfreed. */
char *record_with_shed(const char *comment, const char *why, shed_note_t note);

/* { 0, NONE } if the job was never shed. */
shed_note_t record_read_shed(const char *comment);

/* Raises a request, which has its defaults, to the price in such a note. */
void record_raise_request(const model_t *model, const char *comment,
			  request_t *request);

#endif
