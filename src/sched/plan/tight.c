/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/plan/plan.h"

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

/* No job behind it can put its first start in a cycle past the wait's end. */
static bool starts_anew(const job_test_t *test, time_t start)
{
	const sched_job_t *job = test->job;
	const tight_wait_t *wait = &job->tight;

	if (!job->cycle || job->is_reserved || !wait->has_one_queue)
		return false;
	return wait->is_inherited
		       ? start > test->now
		       : wait->since > test->now &&
				 start > end_of_wait(wait, wait->since);
}

bool tight_note_loose(const job_test_t *test, time_t start, tight_note_t *note)
{
	sched_t *sched = test->sched;
	time_t end;

	if (!test->job->tight.option.kind)
		return false;
	if (!note->since || start < note->since || starts_anew(test, start))
		set_since(test->job, start, test->now, note);
	end = end_of_wait(&test->job->tight, note->since);
	if (end > test->now && (!sched->next_bound || end < sched->next_bound))
		sched->next_bound = end;
	return start < end;
}

static bool is_measured(const job_test_t *test)
{
	const measured_t *last = &test->sched->measured;
	const sched_job_t *job = test->job;

	return last->job_id == job->id && last->queue == job->queue &&
	       last->min_nodes == job->min_nodes &&
	       last->max_nodes == job->max_nodes &&
	       (last->made == test->now ||
		(job->cycle && last->cycle == job->cycle));
}

static bool measure_on(const job_test_t *asker, node_scope_t scope,
		       tight_limit_t *limit)
{
	job_test_t test;
	bool fits;

	job_test_init(&test, asker->sched, asker->job, asker->selector,
		      MODE_TEST_ONLY, scope, asker->now);
	test.args.explain = false;
	test.args.measure = limit;
	if (!(fits = job_test_select(&test)))
		limit->count = 0;
	job_test_clear(&test);
	return fits;
}

/* A down or reserved node must not make it wait for what it cannot have. */
static void measure(const job_test_t *test)
{
	measured_t *measured = &test->sched->measured;
	const sched_job_t *job = test->job;

	*measured = (measured_t) { job->id,	   job->queue,
				   job->min_nodes, job->max_nodes,
				   test->now,	   { job->tight.option.kind } };
	if (!measure_on(test, NODES_UP, &measured->limit))
		measure_on(test, NODES_ALL, &measured->limit);
}

void tight_restrict(job_test_t *test, tight_note_t *note)
{
	const tight_limit_t *limit = &test->sched->measured.limit;

	if (!is_measured(test))
		measure(test);
	test->args.tight = limit->count ? limit : NULL;
	note->most = limit->count
			     ? tight_step(limit, test->job->min_nodes)->most
			     : 0;
	if (note->most == INT_MAX)
		note->most = 0;
}

static bool has_had_loose_start(const job_test_t *test)
{
	const measured_t *last = &test->sched->measured;

	return test->job->cycle && is_measured(test) &&
	       last->cycle == test->job->cycle && last->turn == test->job->turn;
}

static bool forecast_tight(job_test_t *test, window_t window, time_t end,
			   bool *cut_short, tight_note_t *note)
{
	bool found;

	if (end < (window.end ? window.end : FOREVER))
		window.end = end;
	tight_restrict(test, note);
	test->sched->measured.cycle = test->job->cycle;
	test->sched->measured.turn = test->job->turn;
	found = future_start_find(test, &window, cut_short) &&
		test->result.start <= end;
	test->args.tight = NULL;
	return found;
}

static bool find_start(job_test_t *test, const window_t *window,
		       bool *cut_short, tight_note_t *note)
{
	window_t rest = *window;
	time_t end;

	if (!test->job->tight.option.kind)
		return future_start_find(test, window, cut_short);
	if (!note->since || !has_had_loose_start(test)) {
		if (!future_start_find(test, window, cut_short))
			return false;
		rest.start = test->result.start;
		if (!tight_note_loose(test, rest.start, note))
			return true;
	}
	end = end_of_wait(&test->job->tight, note->since);
	if (rest.start < end &&
	    forecast_tight(test, rest, end, cut_short, note))
		return true;
	rest.start = MAX(rest.start, end);
	return end < FOREVER && (!rest.end || rest.start <= rest.end) &&
	       (!test->job->now_only || rest.start <= test->now) &&
	       future_start_find(test, &rest, cut_short);
}

will_run_t plan_forecast(job_test_t *test, window_t window)
{
	will_run_t answer = { .tight = tight_note(test->job, test->now) };

	/* On a full cluster, most of backfill's questions end at this count. */
	if (!(window.start = future_start_bound(test, &window)))
		return answer;
	job_test_init(test, test->sched, test->job, test->selector,
		      MODE_WILL_RUN, test->args.scope, test->now);
	if (find_start(test, &window, &answer.cut_short, &answer.tight))
		answer.start = test->result.start;
	return answer;
}
