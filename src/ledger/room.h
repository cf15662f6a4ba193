/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The room in each layer over a span of time, as one job sees it. */
#ifndef STRATA_LEDGER_ROOM_H
#define STRATA_LEDGER_ROOM_H

#include "ledger/viewpoint.h"

/* Fills room, by layer, with the least during the span; it may be negative. */
void room_over(const ledger_t *ledger, const viewpoint_t *view, int64_t *room);

/* The room of an empty cluster. */
void room_when_empty(const model_t *model, int64_t *room);

#endif
