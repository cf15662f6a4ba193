/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/sync/sync.h"

#include "src/slurmctld/state_save.h"

static limit_list_t limits;
static time_t next_edge = FOREVER;

/* That backfill may plan before the limits are read again. */
static time_t latest_start;
static uint64_t last_hash;

void limits_begin(time_t bf_window)
{
	limits.count = 0;
	latest_start = time(NULL) + bf_window + DAY;
}

/*
 * A job that starts by the latest start cannot reach a later window without
 * meeting the first of them. So that one, with no end, stands for them all.
 */
static void add_windows(const limit_t *limit, time_t now)
{
	limit_t window;

	for (time_t after = now; limit_next_window(limit, after, &window);
	     after = window.end) {
		if (window.start > latest_start)
			window.end = limit->end;
		if (!(limits.count & (limits.count - 1)))
			xrecalloc(limits.at, MAX(2 * limits.count, 1),
				  sizeof(window));
		limits.at[limits.count++] = window;
	}
}

bool limits_add(const slurmctld_resv_t *reservation)
{
	limit_t limit = { .start = reservation->start_time,
			  .end = reservation->end_time,
			  .resv_id = reservation->resv_id };

	if (!limit_read(site.model, reservation->comment, &limit))
		return false;
	add_windows(&limit, time(NULL));
	return true;
}

/* Slurm sees no reason of its own to try the queue again. */
static void wake_if_changed(time_t now)
{
	uint64_t hash = 0;

	FOR_EACH (const limit_t, limit, limits.at, limits.count)
		hash = hash_add(
			hash_add(hash_add(hash, limit->count), limit->end),
			limit_is_in_force(limit, now));
	if (hash == last_hash)
		return;
	last_hash = hash;
	last_job_update = now;
	queue_job_scheduler();
}

void limits_end(ledger_t *ledger)
{
	limit_t *claimed = xcalloc(limits.count + 1, sizeof(*claimed));
	time_t now = time(NULL);

	next_edge = now + DAY;
	for (int i = 0; i < limits.count; i++) {
		const limit_t *limit = &limits.at[i];

		/* Or backfill would start jobs only to have them shed. */
		claimed[i] = *limit;
		if (limit->shed)
			claimed[i].start =
				limit_shed_time(limit, slurm_conf.kill_wait);
		if (limit->end > now)
			next_edge =
				MIN(next_edge, limit->start > now ? limit->start
								  : limit->end);
	}
	limits_claim(ledger, claimed, limits.count);
	xfree(claimed);
	wake_if_changed(now);
}

const limit_list_t *limits_get(void)
{
	return &limits;
}

bool limits_are_stale(void)
{
	return limits.count && time(NULL) >= next_edge;
}

bool limits_may_shed(const limit_t *limit, time_t now)
{
	return limit->shed == SHED_DUE && limit->layer != NONE &&
	       !layer_resource(site.model, limit->layer)->observe &&
	       now < limit->end;
}

void limits_note_shed(int nth)
{
	limits.at[nth].shed = SHED_DONE;
	limits.at[nth].shed_for = limits.at[nth].start;
	FOR_LIST (slurmctld_resv_t, reservation, resv_list) {
		if (reservation->resv_id != limits.at[nth].resv_id)
			continue;
		xfree(reservation->comment);
		reservation->comment = limit_write(&limits.at[nth]);
		last_resv_update = time(NULL);
		schedule_resv_save();
	}
}
