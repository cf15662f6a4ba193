/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "throttle/internal.h"

/*
 * A smaller change is sent only if a layer needs it, or it is the job's last.
 */
#define LEAST_POINTS 2

typedef struct {
	throttle_t *throttle;
	time_t now;
	int64_t *room; /* by layer, for the throttled jobs together */
	share_job_t *jobs; /* these two by slot */
	int *targets;
	time_t due;
} step_t;

/* Every held claim counts in a view whose present is that moment. */
static void narrow_room(const throttle_t *throttle, time_t moment,
			int64_t *room)
{
	const model_t *model = throttle->model;
	int64_t *left = xcalloc(model->layer_count + 1, sizeof(*left));

	room_over(throttle->ledger,
		  &(viewpoint_t) { moment, moment, moment + 1,
				   .priority = ABOVE_ALL_PLANS },
		  left);
	for (int i = 0; i < model->layer_count; i++) {
		if (!layer_resource(model, i)->observe)
			room[i] = MIN(room[i], left[i] + throttle->booked[i]);
	}
	xfree(left);
}

/* Also says when a limit or a reservation next changes it. To be xfreed. */
static int64_t *find_room(const throttle_t *throttle, time_t now,
			  time_t *changes)
{
	int64_t *room =
		xcalloc(throttle->model->layer_count + 1, sizeof(*room));

	for (int i = 0; i < throttle->model->layer_count; i++)
		room[i] = UNLIMITED;
	narrow_room(throttle, now, room);
	*changes = FOREVER;
	FOR_CLAIMS (claim, throttle->ledger, CLAIM_RESERVED) {
		time_t lead = claim->start - THROTTLE_LEAD_SECONDS;

		if (lead <= now && now < claim->start)
			narrow_room(throttle, claim->start, room);
		if (claim->end > now)
			*changes =
				MIN(*changes, lead > now ? lead : claim->end);
	}
	return room;
}

/*
 * A job is as slow as its slowest node, so one that cannot be told holds it
 * down.
 */
static int top_among(const throttled_job_t *job, contact_t contact)
{
	int top = job->range.asked;

	FOR_EACH (const throttled_node_t, node, job->nodes, job->node_count) {
		if (node->contact == contact)
			top = MIN(top, node->held);
	}
	return top;
}

/*
 * Without enforce no node is asked, and each falls back to the planned share.
 */
static share_job_t describe(const throttle_t *throttle,
			    const throttled_job_t *job)
{
	const throttled_job_t *leader = throttle_find(throttle, job->leader);
	int top = top_among(job, CONTACT_SILENT);

	if (job->stage == STAGE_SUSPENDED || throttle->model->enforced == NONE)
		top = MIN(top, job->range.planned);
	return (share_job_t) { job->range.minimum,
			       job->range.asked,
			       top,
			       job->range.is_exempt || job->lacks_time,
			       leader ? leader->slot : job->slot,
			       job->costs,
			       job->count };
}

static void find_targets(const throttle_t *throttle, step_t *step)
{
	step->room = find_room(throttle, step->now, &step->due);
	step->jobs = xcalloc(throttle->count + 1, sizeof(*step->jobs));
	step->targets = xcalloc(throttle->count + 1, sizeof(*step->targets));
	for (int i = 0; i < throttle->count; i++)
		step->jobs[i] = describe(throttle, throttle->jobs[i]);
	shares_fill(step->jobs, throttle->count, step->room,
		    throttle->model->layer_count, step->targets);
}

int *throttle_targets(const throttle_t *throttle, time_t when)
{
	step_t step = { .now = when };

	find_targets(throttle, &step);
	xfree(step.room);
	xfree(step.jobs);
	return step.targets;
}

bool throttle_must_delay(const throttle_t *throttle, const throttled_job_t *job,
			 time_t now)
{
	time_t changes;
	int64_t *room = find_room(throttle, now, &changes);
	bool must = throttle->delayed;

	FOR_EACH (const share_cost_t, cost, job->costs, job->count)
		must |= cost->most &&
			throttle->granted[cost->layer] > room[cost->layer];
	xfree(room);
	return must;
}

static int64_t cost_of(const throttled_job_t *job, int nth, int share)
{
	return share_cost_at(&job->costs[nth], job->range.minimum, share);
}

/*
 * By layer: what the jobs will claim once every node has obeyed. To be xfreed.
 */
static int64_t *sum_ordered(const throttle_t *throttle)
{
	int64_t *sums =
		xcalloc(throttle->model->layer_count + 1, sizeof(*sums));

	for (int i = 0; i < throttle->count; i++) {
		const throttled_job_t *job = throttle->jobs[i];

		for (int j = 0; j < job->count; j++)
			sums[job->costs[j].layer] +=
				cost_of(job, j, job->note.share);
	}
	return sums;
}

static void order(throttle_t *throttle, throttled_job_t *job, int share)
{
	if (share == job->note.share)
		return;
	job->note.share = share;
	job->has_order = job->has_changed = throttle->has_changes = true;
}

static bool is_in_full_layer(const step_t *step, const throttled_job_t *job,
			     const int64_t *ordered)
{
	for (int i = 0; i < job->count; i++) {
		if (ordered[job->costs[i].layer] >
		    step->room[job->costs[i].layer])
			return true;
	}
	return false;
}

/*
 * A delayed job's nodes have been told nothing yet, so its share is free to
 * set.
 */
static void choose_starting_shares(const step_t *step)
{
	for (int i = 0; i < step->throttle->count; i++) {
		throttled_job_t *job = step->throttle->jobs[i];

		if (job->stage == STAGE_DELAYED)
			order(step->throttle, job,
			      MIN(step->targets[i], job->range.planned));
	}
}

static void lower_shares(const step_t *step)
{
	int64_t *ordered = sum_ordered(step->throttle);

	for (int i = 0; i < step->throttle->count; i++) {
		throttled_job_t *job = step->throttle->jobs[i];
		int fall = job->note.share - step->targets[i];

		if (job->stage != STAGE_LEAVING && fall > 0 &&
		    (fall >= LEAST_POINTS ||
		     job->note.share > step->jobs[i].top ||
		     is_in_full_layer(step, job, ordered)))
			order(step->throttle, job, step->targets[i]);
	}
	xfree(ordered);
}

static void note_falling_layers(const step_t *step)
{
	throttle_t *throttle = step->throttle;
	int64_t *ordered = sum_ordered(throttle);

	for (int i = 0; i < throttle->model->layer_count; i++)
		throttle->is_falling[i] =
			throttle->granted[i] > MAX(step->room[i], ordered[i]);
	xfree(ordered);
}

/* Only watts that nodes have given back count as free. */
static bool fits(const step_t *step, const throttled_job_t *job, int share)
{
	for (int i = 0; i < job->count; i++) {
		int layer = job->costs[i].layer;
		int64_t added = cost_of(job, i, share) -
				(job->stage == STAGE_DELAYED
					 ? 0
					 : cost_of(job, i, job->note.share));

		if (added &&
		    step->throttle->granted[layer] + added > step->room[layer])
			return false;
	}
	return true;
}

static void end_delays(const step_t *step)
{
	for (int i = 0; i < step->throttle->count; i++) {
		throttled_job_t *job = step->throttle->jobs[i];

		if (job->stage != STAGE_DELAYED ||
		    !fits(step, job, job->note.share))
			continue;
		FOR_EACH (throttled_node_t, node, job->nodes, job->node_count)
			node->held = job->note.share;
		throttle_set_stage(step->throttle, job, STAGE_RUNNING,
				   step->now);
		job->has_changed = step->throttle->has_changes = true;
	}
}

/* So that jobs which rise leave them what they wait for. */
static void keep_room_for_delayed(const step_t *step)
{
	for (int i = 0; i < step->throttle->count; i++) {
		const throttled_job_t *job = step->throttle->jobs[i];

		for (int j = 0; job->stage == STAGE_DELAYED && j < job->count;
		     j++)
			step->room[job->costs[j].layer] -=
				cost_of(job, j, job->note.share);
	}
}

static bool is_worth_a_rise(const throttled_job_t *job, int share)
{
	return share >= job->note.share + LEAST_POINTS ||
	       (share > job->note.share && share == job->range.asked);
}

static void raise_share(step_t *step, throttled_job_t *job, int target)
{
	int share = MIN(target, job->note.share + THROTTLE_RISE_POINTS);

	if (step->now >= job->may_rise) {
		while (share > job->note.share && !fits(step, job, share))
			share--;
		if (!is_worth_a_rise(job, share))
			return;
		order(step->throttle, job, share);
		FOR_EACH (throttled_node_t, node, job->nodes, job->node_count)
			node->held = MAX(node->held, share);
		throttle_recount(step->throttle, job, step->now);
		job->may_rise = step->now + THROTTLE_RISE_SECONDS;
	}
	if (is_worth_a_rise(job, target))
		step->due = MIN(step->due, job->may_rise);
}

static void raise_shares(step_t *step)
{
	for (int i = 0; i < step->throttle->count; i++) {
		throttled_job_t *job = step->throttle->jobs[i];
		int target =
			MIN(step->targets[i], top_among(job, CONTACT_AWAITED));

		if (job->stage == STAGE_RUNNING && target > job->note.share)
			raise_share(step, job, target);
	}
}

/* A node that hears nothing falls back to the planned share. */
static int pace_of(const throttled_job_t *job)
{
	int share = job->note.share;

	FOR_EACH (const throttled_node_t, node, job->nodes, job->node_count) {
		if (node->contact == CONTACT_SILENT)
			share = MIN(share, job->range.planned);
	}
	return job->stage == STAGE_RUNNING ? 100 * share / job->range.asked
					   : 100;
}

/* Components wait for each other, so all go at the pace of the slowest. */
static void set_paces(const step_t *step)
{
	throttle_t *throttle = step->throttle;
	int *lags = xcalloc(throttle->count + 1, sizeof(*lags));

	for (int i = 0; i < throttle->count; i++) {
		int *lag = &lags[step->jobs[i].group];

		*lag = MAX(*lag, 100 - pace_of(throttle->jobs[i]));
	}
	for (int i = 0; i < throttle->count; i++) {
		if (throttle->jobs[i]->stage == STAGE_RUNNING)
			throttle_set_pace(throttle, throttle->jobs[i],
					  100 - lags[step->jobs[i].group],
					  step->now);
	}
	xfree(lags);
}

void throttle_step(throttle_t *throttle, time_t now)
{
	step_t step = { throttle, now };

	find_targets(throttle, &step);
	choose_starting_shares(&step);
	lower_shares(&step);
	note_falling_layers(&step);
	end_delays(&step);
	keep_room_for_delayed(&step);
	raise_shares(&step);
	set_paces(&step);
	throttle->due = step.due;
	xfree(step.room);
	xfree(step.jobs);
	xfree(step.targets);
}

static void obey_at_once(throttle_t *throttle, bool may_rise, time_t now)
{
	for (int i = 0; i < throttle->count; i++) {
		throttled_job_t *job = throttle->jobs[i];

		job->may_rise = may_rise ? 0 : job->may_rise;
		for (int j = 0; j < job->node_count; j++)
			throttle_hear(job, job->nodes[j].id, job->note.share,
				      0);
		throttle_recount(throttle, job, now);
	}
}

/* The first step lowers shares, and the next can use what that has freed. */
void throttle_settle(throttle_t *throttle, time_t seconds, time_t now)
{
	time_t rises = MIN(seconds / THROTTLE_RISE_SECONDS,
			   100 / THROTTLE_RISE_POINTS);

	throttle_step(throttle, now);
	for (int i = 0; i < MAX(rises, 1); i++) {
		obey_at_once(throttle, i, now);
		throttle_step(throttle, now);
	}
}
