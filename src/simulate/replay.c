/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "format/format.h"
#include "simulate/internal.h"

#define HOUR ((time_t) 3600)

/* A wait can end with no event, as for a requeued job or for --switches. */
#define QUIET_SECONDS 600

/* Jobs that wait so long on an idle cluster, with none to come, never start. */
#define HOPELESS_SECONDS (24 * HOUR)

typedef struct {
	uint32_t id;
	const past_job_t *past;
	run_state_t state; /* as the controller last gave it */
	bool is_running; /* as the tally has it */
	run_span_t span;
	time_t ramps; /* when its draw next rises, or 0 */
	bool has_waited; /* for a tight place */
	time_t waits_since;
} live_job_t;

typedef struct {
	const scenario_t *scenario;
	replay_clock_t *clock;
	result_t *result;
	controller_t *controller;
	tally_t *tally;
	live_job_t *jobs; /* that wait or run, by id */
	int count;
	int running;
	time_t now;
	time_t last_event;
	time_t cycle_due; /* unless Strata wakes backfill before */

	/* Of priorities, that had passed when they were last worked out. */
	time_t periods;
} replay_t;

static bool await_rest(stepped_thread_t *thread, result_t *result)
{
	struct timespec until = { .tv_sec = time(NULL) + HOUR };

	while (sem_timedwait(&thread->resting, &until)) {
		if (errno != EINTR) {
			result_fail(
				result,
				"the private slurmctld did not end a step within an hour");
			return false;
		}
	}
	return true;
}

static void drop_gone(replay_t *replay)
{
	int kept = 0;

	for (int i = 0; i < replay->count; i++) {
		if (replay->jobs[i].state != STATE_GONE)
			replay->jobs[kept++] = replay->jobs[i];
	}
	replay->count = kept;
	replay->result->done = replay->result->jobs - kept;
}

static void stop(replay_t *replay, live_job_t *job)
{
	tally_stop(replay->tally, &job->span, replay->now);
	job->is_running = false;
	replay->running--;
	replay->last_event = replay->now;
}

static bool end_jobs(replay_t *replay)
{
	FOR_EACH (live_job_t, job, replay->jobs, replay->count) {
		if (!job->is_running || job->span.end > replay->now)
			continue;
		if (!controller_end(replay->controller, job->id))
			return false;
		stop(replay, job);
		job->state = STATE_GONE;
	}
	drop_gone(replay);
	return true;
}

static const past_job_t *next_arrival(const replay_t *replay)
{
	const history_t *history = replay->scenario->history;

	return replay->result->jobs < history->count
		       ? &history->jobs[replay->result->jobs]
		       : NULL;
}

static void set_clock(const replay_t *replay, time_t time)
{
	replay->clock->now = replay->scenario->first_step + time;
}

static bool submit_jobs(replay_t *replay)
{
	const past_job_t *past;
	uint32_t id;

	while ((past = next_arrival(replay)) &&
	       past_job_arrival(past) <= replay->now) {
		bool is_answered;

		/*
		 * A job that was waiting at the epoch has been gaining
		 * priority.
		 */
		if (replay->scenario->priority_period && past->start > 0)
			set_clock(replay, past->submit);
		is_answered = controller_submit(replay->controller, past, &id);
		set_clock(replay, replay->now);
		if (!is_answered)
			return false;
		replay->result->jobs++;
		replay->last_event = replay->now;
		if (id)
			replay->jobs[replay->count++] =
				(live_job_t) { id, past, STATE_PENDING };
	}
	return true;
}

static int by_id(const void *id, const void *job)
{
	return ORDER(*(const uint32_t *) id, ((const live_job_t *) job)->id);
}

static void note_state(void *context, uint32_t id, run_state_t state)
{
	replay_t *replay = context;
	live_job_t *job =
		bsearch(&id, replay->jobs, replay->count, sizeof(*job), by_id);

	if (job)
		job->state = state;
}

static void note_comment(void *context, uint32_t id, const char *comment)
{
	replay_t *replay = context;
	live_job_t *job =
		bsearch(&id, replay->jobs, replay->count, sizeof(*job), by_id);
	int share = record_read_throttle(comment).share;

	if (job && job->is_running && share)
		tally_set_share(replay->tally, &job->span, share, replay->now);
	if (!job || !record_awaits_tight(comment))
		return;
	if (!job->has_waited)
		job->waits_since = replay->now;
	job->has_waited = true;
	replay->result->longest_tight_wait =
		MAX(replay->result->longest_tight_wait,
		    replay->now - job->waits_since);
}

static bool start(replay_t *replay, live_job_t *job)
{
	grant_t grant;

	if (!controller_grant(replay->controller, job->id, &grant))
		return false;
	job->span = tally_start(replay->tally, job->past, &grant, replay->now);
	xfree(grant.comment);
	job->ramps = tally_ramp(replay->tally, &job->span, replay->now);
	job->is_running = true;
	job->has_waited = false;
	replay->running++;
	replay->last_event = replay->now;
	return true;
}

static bool stop_victim(replay_t *replay, live_job_t *job)
{
	grant_t grant = { 0 };
	bool was_shed;

	if (scenario_is_polled(replay->scenario) &&
	    !controller_grant(replay->controller, job->id, &grant))
		return false;
	was_shed = record_read_shed(grant.comment).at == replay->clock->now;
	xfree(grant.comment);
	xfree(grant.nodes.at);
	replay->result->preemptions += !was_shed;
	replay->result->shed += was_shed;
	if (was_shed)
		replay->result->node_hours_lost +=
			tally_node_hours(&job->span, replay->now);
	stop(replay, job);
	return true;
}

/* Victims go first, so that no peak counts them with their preemptors. */
static bool follow_controller(replay_t *replay)
{
	live_job_t *end = replay->jobs + replay->count;

	for (live_job_t *job = replay->jobs; job < end; job++)
		job->state = STATE_GONE;
	if (!controller_states(replay->controller, note_state, replay))
		return false;
	for (live_job_t *job = replay->jobs; job < end; job++) {
		if (job->is_running && job->state != STATE_RUNNING &&
		    !stop_victim(replay, job))
			return false;
	}
	for (live_job_t *job = replay->jobs; job < end; job++) {
		if (!job->is_running && job->state == STATE_RUNNING &&
		    !start(replay, job))
			return false;
	}
	drop_gone(replay);
	return true;
}

static bool take_turn(replay_t *replay, stepped_thread_t *thread)
{
	sem_post(&thread->go);
	return await_rest(thread, replay->result);
}

/*
 * Slurm works out usage and priorities once in each period, at the site's own
 * moments.
 */
static bool run_decay(replay_t *replay)
{
	const scenario_t *scenario = replay->scenario;
	time_t before = replay->periods;

	if (!scenario->priority_period)
		return true;
	replay->periods =
		(scenario->history->epoch + replay->now -
		 scenario->state->decayed_at % scenario->priority_period) /
		scenario->priority_period;
	return replay->periods == before ||
	       take_turn(replay, &replay->clock->decay);
}

/* Strata reads the meters, and sheds if it must. */
static bool run_poll(replay_t *replay)
{
	ints_t nodes = controller_node_ids(replay->controller);

	FOR_EACH (live_job_t, job, replay->jobs, replay->count)
		if (job->is_running)
			job->ramps = tally_ramp(replay->tally, &job->span,
						replay->now);
	if (!scenario_is_polled(replay->scenario))
		return true;
	for (int i = 0; i < MIN(nodes.count, MOST_REPLAY_NODES); i++)
		replay->clock->watts[i] =
			draw_of_node(tally_draw(replay->tally), nodes.at[i]);
	return take_turn(replay, &replay->clock->poll) &&
	       ((!replay->scenario->model->meter.shed &&
		 !replay->scenario->limits_shed) ||
		follow_controller(replay));
}

static bool run_cycle(replay_t *replay)
{
	stepped_thread_t *backfill = &replay->clock->backfill;
	int64_t before = backfill->cpu_nanoseconds;

	if (replay->count == replay->running ||
	    (replay->now < replay->cycle_due &&
	     !replay->clock->poll.has_changed_jobs))
		return true;
	if (!take_turn(replay, backfill))
		return false;
	replay->result->cycles++;
	replay->result->scheduler_cpu +=
		(double) (backfill->cpu_nanoseconds - before) / 1e9;
	return follow_controller(replay);
}

/* The jobs that backfill has just started may need others to slow down. */
static bool read_comments(replay_t *replay)
{
	const scenario_t *scenario = replay->scenario;

	if (scenario_throttles(scenario) &&
	    !take_turn(replay, &replay->clock->poll))
		return false;
	return (!scenario_throttles(scenario) && !scenario->is_tight) ||
	       controller_comments(replay->controller, note_comment, replay);
}

/*
 * The queue may wait for a window's end, but not for one that has come round in
 * vain.
 */
static time_t next_edge(const replay_t *replay)
{
	const scenario_t *scenario = replay->scenario;
	time_t now = scenario->first_step + replay->now, next = INT64_MAX;
	limit_t window;

	FOR_EACH (const limit_t, limit, scenario->limits,
		  scenario->limit_count) {
		if (limit_next_window(limit, now, &window) &&
		    window.end < LIMIT_ENDLESS &&
		    (!limit->repeat || replay->now < replay->last_event + WEEK))
			next = MIN(next, (window.start > now ? window.start
							     : window.end) -
						 scenario->first_step);
	}
	return next;
}

static time_t step_at(const scenario_t *scenario, time_t time)
{
	return time > 0 ? divide_up(time, scenario->step) * scenario->step
			: time / scenario->step * scenario->step;
}

/*
 * The next step at which anything can happen but by Strata's thread, or
 * INT64_MAX.
 */
static time_t next_step(const replay_t *replay, bool must_follow_up)
{
	const past_job_t *arrival = next_arrival(replay);
	time_t next = arrival ? past_job_arrival(arrival) : INT64_MAX;

	FOR_EACH (const live_job_t, job, replay->jobs, replay->count)
		if (job->is_running)
			next = MIN(next,
				   job->ramps ? MIN(job->ramps, job->span.end)
					      : job->span.end);
	if (replay->count)
		next = MIN(next, next_edge(replay));
	if (replay->count > replay->running)
		next = MIN(next, controller_next_outage(replay->controller));
	if (replay->count > replay->running &&
	    replay->now < replay->last_event + HOPELESS_SECONDS)
		next = MIN(next,
			   replay->now + (must_follow_up ? 1 : QUIET_SECONDS));
	return next == INT64_MAX ? next : step_at(replay->scenario, next);
}

static void pass_time(replay_t *replay, time_t until)
{
	draw_pass(tally_draw(replay->tally), replay->now, until);
	replay->now = until;
}

static bool run_steps(replay_t *replay)
{
	time_t until = replay->scenario->until;

	for (;;) {
		int running, preemptions = replay->result->preemptions;
		time_t next;

		set_clock(replay, replay->now);
		if (!end_jobs(replay) ||
		    !controller_follow_events(replay->controller,
					      replay->now) ||
		    !run_decay(replay) || !run_poll(replay) ||
		    !submit_jobs(replay))
			return false;
		running = replay->running;
		if (!run_cycle(replay) || !read_comments(replay))
			return false;
		tally_sample(replay->tally, replay->now);
		/* A cycle has a depth, and a preemptor starts in the next. */
		next = next_step(replay, replay->running != running ||
						 replay->result->preemptions !=
							 preemptions);
		if (next == INT64_MAX)
			return true;
		replay->cycle_due = replay->now < replay->cycle_due
					    ? MIN(next, replay->cycle_due)
					    : next;
		if (replay->running && scenario_is_polled(replay->scenario))
			next = replay->now + replay->scenario->step;
		if ((until && next > until) || next > LAST_STEP) {
			pass_time(replay,
				  until ? MIN(until, LAST_STEP) : LAST_STEP);
			return true;
		}
		pass_time(replay, next);
	}
}

static bool await_threads(replay_clock_t *clock, result_t *result)
{
	return await_rest(&clock->backfill, result) &&
	       (!clock->steps_poll || await_rest(&clock->poll, result)) &&
	       (!clock->steps_decay || await_rest(&clock->decay, result));
}

static bool run_queue(replay_t *replay, arena_t *arena)
{
	const history_t *history = replay->scenario->history;

	replay->jobs = ARENA_NEW(arena, live_job_t, history->count);
	replay->cycle_due = replay->last_event = replay->now =
		step_at(replay->scenario, past_job_arrival(history->jobs));
	if (!controller_reserve(replay->controller, replay->now) ||
	    !run_steps(replay))
		return false;
	FOR_EACH (live_job_t, job, replay->jobs, replay->count) {
		if (job->is_running && job->span.end > replay->now)
			replay->result->node_hours_running +=
				tally_node_hours(&job->span, replay->now);
		if (job->is_running)
			tally_stop(replay->tally, &job->span, replay->now);
	}
	return true;
}

void replay(const scenario_t *scenario, replay_clock_t *clock, result_t *result)
{
	arena_t *arena = arena_create();
	replay_t replay = { scenario, clock, result,
			    .tally = tally_create(arena, scenario, result) };

	if (await_threads(clock, result) &&
	    (replay.controller = controller_open(arena, scenario, result))) {
		if (scenario->is_recorded)
			replay.now = recount(replay.controller, scenario,
					     replay.tally, result);
		if (scenario->is_recorded || run_queue(&replay, arena)) {
			tally_finish(replay.tally, replay.now);
			result->complete = true;
		}
	}
	arena_destroy(arena);
}
