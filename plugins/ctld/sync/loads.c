/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/sync/sync.h"

static int64_t *last_used; /* by layer */

int64_t loads_proven_stray(const ledger_t *ledger, int layer)
{
	const meter_t *meter = metering_get();

	return ledger_stray_of(ledger, STRAY_AWAKE, layer) +
	       (meter ? meter->tallies[TALLY_PROVEN_STRAY][layer] : 0);
}

/* Without base. A layer's own reading sees more than its nodes' do. */
static int64_t measured_in(int layer)
{
	const outside_t *outside = readings_get();

	if (outside && outside->layers[layer].is_fresh)
		return MAX(outside->layers[layer].watts[0] -
				   site.model->layers[layer].base,
			   0);
	return metering_get() ? metering_get()->tallies[TALLY_MEASURED][layer]
			      : INFINITE;
}

/* Slurm sees no reason of its own to try the queue again. */
static void wake_if_fallen(sched_t *sched)
{
	const int64_t *used = ledger_used(sched->ledger);
	bool has_fallen = false;

	xrecalloc(last_used, site.model->layer_count + 1, sizeof(*last_used));
	for (int i = 0; i < site.model->layer_count; i++) {
		has_fallen |= used[i] < last_used[i];
		last_used[i] = used[i];
	}
	if (!has_fallen)
		return;
	sched->releases++;
	last_job_update = time(NULL);
	queue_job_scheduler();
}

void loads_show(sched_t *sched)
{
	if (site.model->meter.resource == NONE && !sleep_is_followed())
		return;
	for (int i = 0; i < site.model->layer_count; i++)
		license_row_set_load(
			i, measured_in(i),
			licence_pack_stray(ledger_stray(sched->ledger, i),
					   loads_proven_stray(sched->ledger, i),
					   readings_get() &&
						   outside_is_unmetered(
							   readings_get(), i)));
	if (metering_get())
		license_row_set_unmetered(site.model,
					  metering_get()->unmetered);
	throttling_get()->due = 0;
	throttling_show_use();
	wake_if_fallen(sched);
}
