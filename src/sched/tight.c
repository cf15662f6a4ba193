/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/tight.h"

bool sched_bound_is_due(const sched_t *sched, time_t now)
{
	return sched->next_bound && sched->next_bound <= now;
}

void sched_take_bound(sched_t *sched)
{
	sched->next_bound = 0;
}

void tight_forget(sched_t *sched)
{
	sched->measured.job_id = 0;
}

static time_t end_of_wait(const tight_wait_t *wait, time_t since)
{
	if (wait->option.bound == NONE)
		return FOREVER;
	return MIN(since + wait->option.bound,
		   wait->latest ? wait->latest : FOREVER);
}

static void set_since(const sched_job_t *job, time_t since, time_t now,
		      tight_note_t *note)
{
	time_t end = end_of_wait(&job->tight, since);

	note->since = since;
	note->until =
		job->tight.option.kind && since && since <= now && now < end
			? end
			: 0;
}

tight_note_t tight_note(const sched_job_t *job, time_t now)
{
	tight_note_t note = { 0 };

	set_since(job, job->tight.since, now, &note);
	return note;
}

/* No job behind it can put off its first start in a cycle beyond the wait's
 * end. */
static bool starts_anew(const pick_t *pick, time_t start)
{
	const sched_job_t *job = pick->job;
	const tight_wait_t *wait = &job->tight;

	if (!job->cycle || job->is_reserved || !wait->has_one_queue)
		return false;
	return wait->is_inherited
		       ? start > pick->now
		       : wait->since > pick->now &&
				 start > end_of_wait(wait, wait->since);
}

bool tight_note_loose(const pick_t *pick, time_t start, tight_note_t *note)
{
	sched_t *sched = pick->sched;
	time_t end;

	if (!pick->job->tight.option.kind)
		return false;
	if (!note->since || start < note->since || starts_anew(pick, start))
		set_since(pick->job, start, pick->now, note);
	end = end_of_wait(&pick->job->tight, note->since);
	if (end > pick->now && (!sched->next_bound || end < sched->next_bound))
		sched->next_bound = end;
	return start < end;
}

static bool is_measured(const pick_t *pick)
{
	const measured_t *last = &pick->sched->measured;
	const sched_job_t *job = pick->job;

	return last->job_id == job->id && last->queue == job->queue &&
	       last->min_nodes == job->min_nodes &&
	       last->max_nodes == job->max_nodes &&
	       (last->made == pick->now ||
		(job->cycle && last->cycle == job->cycle));
}

static bool measure_on(const pick_t *asker, pick_scope_t scope,
		       tight_limit_t *limit)
{
	pick_t pick;
	bool fits;

	pick_init(&pick, asker->sched, asker->job, asker->picker, PICK_EVER,
		  scope, asker->now);
	pick.args.explain = false;
	pick.args.measure = limit;
	if (!(fits = pick_nodes(&pick)))
		limit->count = 0;
	pick_clear(&pick);
	return fits;
}

/* A node that is down or reserved must not make the job wait for what it cannot
 * have. */
static void measure(const pick_t *pick)
{
	measured_t *measured = &pick->sched->measured;
	const sched_job_t *job = pick->job;

	*measured = (measured_t) { job->id,	   job->queue,
				   job->min_nodes, job->max_nodes,
				   pick->now,	   { job->tight.option.kind } };
	if (!measure_on(pick, NODES_UP, &measured->limit))
		measure_on(pick, NODES_ALL, &measured->limit);
}

void tight_restrict(pick_t *pick, tight_note_t *note)
{
	const tight_limit_t *limit = &pick->sched->measured.limit;

	if (!is_measured(pick))
		measure(pick);
	pick->args.tight = limit->count ? limit : NULL;
	note->most = limit->count
			     ? tight_step(limit, pick->job->min_nodes)->most
			     : 0;
	if (note->most == INT_MAX)
		note->most = 0;
}

static bool has_had_loose_start(const pick_t *pick)
{
	const measured_t *last = &pick->sched->measured;

	return pick->job->cycle && is_measured(pick) &&
	       last->cycle == pick->job->cycle && last->turn == pick->job->turn;
}

static bool forecast_tight(pick_t *pick, window_t window, time_t end,
			   bool *cut_short, tight_note_t *note)
{
	bool found;

	if (end < (window.end ? window.end : FOREVER))
		window.end = end;
	tight_restrict(pick, note);
	pick->sched->measured.cycle = pick->job->cycle;
	pick->sched->measured.turn = pick->job->turn;
	found = forecast_start(pick, &window, cut_short) &&
		pick->result.start <= end;
	pick->args.tight = NULL;
	return found;
}

bool tight_forecast(pick_t *pick, const window_t *window, bool *cut_short,
		    tight_note_t *note)
{
	window_t rest = *window;
	time_t end;

	if (!pick->job->tight.option.kind)
		return forecast_start(pick, window, cut_short);
	if (!note->since || !has_had_loose_start(pick)) {
		if (!forecast_start(pick, window, cut_short))
			return false;
		rest.start = pick->result.start;
		if (!tight_note_loose(pick, rest.start, note))
			return true;
	}
	end = end_of_wait(&pick->job->tight, note->since);
	if (rest.start < end &&
	    forecast_tight(pick, rest, end, cut_short, note))
		return true;
	rest.start = MAX(rest.start, end);
	return end < FOREVER && (!rest.end || rest.start <= rest.end) &&
	       (!pick->job->now_only || rest.start <= pick->now) &&
	       forecast_start(pick, &rest, cut_short);
}
