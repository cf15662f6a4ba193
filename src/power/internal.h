/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_POWER_INTERNAL_H
#define STRATA_POWER_INTERNAL_H

#include "power/power.h"

/* overdraw.c: By layer, its count or that of a lower limit that sheds. */
void overdraw_find_counts(const model_t *model, const limit_t *limits,
			  int count, time_t now, int64_t *counts);

/* meter_node.c: One node's readings, shared out among its jobs. */

/* Whether the node is in a layer of the metered resource. */
bool meter_node_counts(const meter_t *meter, int id);

/* Adds to the sum of each metered layer that has the node. */
void meter_add_over(const meter_t *meter, int id, int64_t amount,
		    int64_t *sums);

/* Lists the job for meter_next_changed(). */
void meter_note_change(meter_t *meter, metered_job_t *job);

/* Brings the layers' tallies up to date, after any change to the node. */
void meter_node_tally(meter_t *meter, int id);

/* The job has stopped drawing there, which the sensor may be slow to show. */
void meter_node_note_stop(meter_t *meter, const alloc_t *stopped, time_t now);

/* Returns whether its allocations may have changed. */
bool meter_node_read(meter_t *meter, int id, const reading_t *reading,
		     time_t now);

/* What an allocation counts as, by its last draw and the trust it earned. */
int meter_alloc_claim(const metering_t *rules, const alloc_t *alloc);

/* The same as the ledger has it, which is as if at its planned share. */
int meter_alloc_booked(const alloc_t *alloc);

#endif
