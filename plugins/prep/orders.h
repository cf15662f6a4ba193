/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A node's end of the channel in compat/order.h. One thread at a time. */
#ifndef STRATA_PREP_ORDERS_H
#define STRATA_PREP_ORDERS_H

#include "util/base.h"

typedef struct {
	uint32_t id;
	bool is_suspended;
} ordered_job_t;

typedef struct {
	int64_t serial;
	bool wants_reach;
	ordered_job_t *jobs; /* all that run here; the caller xfrees it */
	int count;
} order_t;

/* Returns the listening socket, or -1 after logging why not. */
int orders_open(void);

/*
 * Accepts a connection. False if it only looked for a link, is not from the
 * controller, or has an order that a newer one has overtaken.
 */
bool orders_receive(int listener, order_t *order);

/* Replaces the last answer. */
void orders_answer(const order_t *order, const int *numbers, int count);

/* Any thread may call this. */
void orders_set_quiet(bool is_quiet);

#endif
