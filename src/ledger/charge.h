/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a request costs each layer on given nodes. The only such routine. */
#ifndef STRATA_LEDGER_CHARGE_H
#define STRATA_LEDGER_CHARGE_H

#include "ledger/quote.h"

typedef struct {
	int layer;
	int64_t amount;
} debit_t;

/* Each demand's debits stand together, narrowest layer first. */
typedef struct {
	debit_t *at;
	int count;
} charge_t;

typedef struct {
	int resource;
	int layer; /* NONE: a node is in no layer of the resource */
	int64_t need;
	int64_t room;
} shortfall_t;

/*
 * Sets the charge for the nodes, and returns whether room, which is indexed by
 * layer, can pay it. If not, the charge is still whole, since a running job
 * must be counted, and *shortfall, if given, is the widest layer that binds.
 * A demand that has no prices is charged the least that its quote allows.
 */
bool charge_compute(const model_t *model, const request_t *request,
		    const ints_t *nodes, const int64_t *room, charge_t *charge,
		    shortfall_t *shortfall);

/* Whether room can pay for the nodes. */
bool charge_fits(const model_t *model, const request_t *request,
		 const ints_t *nodes, const int64_t *room,
		 shortfall_t *shortfall);

/* What the whole job pays of a resource. */
int64_t charge_total(const model_t *model, const charge_t *charge,
		     int resource);

void charge_add(charge_t *charge, int layer, int64_t amount);

/* Adds a debit, and in MODE_3 the same to the layers around it. */
void charge_add_layer(const model_t *model, charge_t *charge, int layer,
		      int64_t amount);

/* Adds what a reservation's licence string, which may be NULL, sets aside. */
void charge_add_reserved(const model_t *model, const char *licences,
			 charge_t *charge);

/* The caller clears it. */
charge_t charge_copy(const charge_t *charge);

void charge_clear(charge_t *charge);

/* One sentence; the caller xfrees it. */
char *shortfall_describe(const model_t *model, const shortfall_t *shortfall);

#endif
