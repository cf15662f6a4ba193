/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "select/forecast.h"

#include "ledger/starts.h"
#include "select/preempt.h"

/* Times tried one by one before the steps begin to double. */
#define SCREENED_IN_TURN 16
#define TESTED_IN_TURN 8

/* Jobs ahead in the queue, beyond which planning is left to backfill. */
#define MOST_EARLY_PLANS 8
#define EARLY_PLAN_SECONDS 30

#define DEFAULT_WINDOW_MINUTES 1440

typedef struct {
	attempt_t *attempt;
	will_run_data_t asked;
	time_t *times; /* the first possible start, then each release */
	bool *barred; /* by time: some layer that the job needs is too full */
	int count;
	ints_t freed;
	time_t room_start; /* that the attempt's room is set for, or 0 */
} timeline_t;

static viewpoint_t view_from(const timeline_t *line, time_t start)
{
	viewpoint_t view = books_viewpoint(line->attempt->call.job, start);

	view.freed = line->freed.count ? &line->freed : NULL;
	return view;
}

static void set_room(timeline_t *line, time_t start)
{
	viewpoint_t view = view_from(line, start);

	if (view.start != line->room_start)
		room_over(books_ledger(), &view, line->attempt->room);
	line->room_start = view.start;
}

static void list_times(timeline_t *line)
{
	const job_record_t *job = line->attempt->call.job;
	viewpoint_t view = books_viewpoint(job, line->asked.start);

	line->count = starts_list(books_ledger(), &view,
				  &line->attempt->request, &line->times);
	if (job->bit_flags & TEST_NOW_ONLY)
		line->count = 1;
	while (line->asked.end && line->count > 1 &&
	       line->times[line->count - 1] > line->asked.end)
		line->count--;
	line->barred = xcalloc(line->count, sizeof(bool));
}

/* Any placement pays a layer that has every candidate, such as a site's cap. */
static void bar_times(timeline_t *line, const demand_t *demand)
{
	const attempt_t *attempt = line->attempt;
	const resource_t *resource = &site.model->resources[demand->resource];
	viewpoint_t view = view_from(line, line->times[0]);
	debit_t need = { resource->first + resource->count - 1,
			 demand->amount };

	if (resource->mode == MODE_1 || !resource->count ||
	    site_count_bits(&site.model->layers[need.layer].nodes,
			    attempt->candidates) <
		    bit_set_count(attempt->candidates))
		return;
	if (resource->mode == MODE_3)
		need.amount *= MAX(attempt->call.min_nodes, 1);
	starts_bar(books_ledger(), &view, need, line->times, line->count,
		   line->barred);
}

static bool layers_admit(timeline_t *line, int at)
{
	if (line->barred[at])
		return false;
	set_room(line, line->times[at]);
	return attempt_screen(line->attempt);
}

/* The first time from this one on that passes the screen, or count. */
static int next_admitted(timeline_t *line, int from)
{
	int refused = from - 1, at = from;

	for (int tried = 0, stride = 1; !layers_admit(line, at);) {
		if (at == line->count - 1)
			return line->count;
		refused = at;
		if (!line->barred[at] && ++tried >= SCREENED_IN_TURN)
			stride *= 2;
		at = MIN(at + (line->barred[at] ? 1 : stride), line->count - 1);
	}
	while (refused + 1 < at) {
		int middle = (refused + at) / 2;

		*(layers_admit(line, middle) ? &at : &refused) = middle;
	}
	return at;
}

/* Asks cons_tres for nodes from start to end, within the room as it is set. */
static int find_nodes(timeline_t *line, time_t start, time_t end)
{
	attempt_t *attempt = line->attempt;
	job_record_t *job = attempt->call.job;
	/* cons_tres frees only the jobs that end before the window. */
	will_run_data_t window = { start > MAX(line->asked.start, time(NULL))
					   ? start + 1
					   : line->asked.start,
				   end };
	int rc;

	attempt->call.window = &window;
	rc = attempt_run(attempt);
	attempt->call.window = NULL;
	if (rc == SLURM_SUCCESS)
		job->start_time = MAX(job->start_time, start);
	return rc;
}

/* Passes over the times at which the nodes are busy anyway. */
static int skip_busy(timeline_t *line, int at)
{
	time_t earliest;

	room_when_empty(site.model, line->attempt->room);
	line->room_start = 0;
	if (find_nodes(line, line->times[at], line->asked.end) != SLURM_SUCCESS)
		return line->count;
	attempt_discard(line->attempt);
	earliest = line->attempt->call.job->start_time;
	while (at + 1 < line->count && line->times[at + 1] <= earliest)
		at++;
	return at;
}

static int search_times(timeline_t *line)
{
	attempt_t *attempt = line->attempt;
	int at = 0, stride = 1;

	for (int tested = 1;
	     at < line->count && (at = next_admitted(line, at)) < line->count;
	     tested++) {
		int next = MIN(at + stride, line->count);
		time_t end = next < line->count ? line->times[next] - 1
						: line->asked.end;

		set_room(line, line->times[at]);
		if (find_nodes(line, line->times[at], end) == SLURM_SUCCESS) {
			time_t start = attempt->call.job->start_time;

			/* A later start may run into another plan. */
			set_room(line, start);
			if (attempt_fits(attempt))
				return SLURM_SUCCESS;
			attempt_discard(attempt);
			if (start > line->times[at] && (!end || start <= end) &&
			    tested < TESTED_IN_TURN) {
				line->times[at] = start;
				continue;
			}
		}
		at = tested == 1 && line->count - next > 2
			     ? skip_busy(line, next)
			     : next;
		stride *= tested >= TESTED_IN_TURN ? 2 : 1;
	}
	return SLURM_ERROR;
}

int forecast(attempt_t *attempt)
{
	job_record_t *job = attempt->call.job;
	timeline_t line = { .attempt = attempt };
	arena_t *arena = arena_create();
	time_t before = job->start_time;
	int rc;

	if (attempt->call.window)
		line.asked = *attempt->call.window;
	line.freed = preempt_all_holders(attempt, arena);
	list_times(&line);
	for (int i = 0; line.count > 2 && i < attempt->request.count; i++)
		bar_times(&line, &attempt->request.at[i]);
	rc = search_times(&line);
	if (rc != SLURM_SUCCESS)
		job->start_time = before;
	xfree(line.times);
	xfree(line.barred);
	arena_destroy(arena);
	return rc;
}

static time_t planning_horizon(void)
{
	const char *option = xstrcasestr(slurm_conf.sched_params, "bf_window=");
	long minutes =
		option ? strtol(option + strlen("bf_window="), NULL, 10) : 0;

	return time(NULL) +
	       60 * (minutes > 0 ? minutes : DEFAULT_WINDOW_MINUTES);
}

static bool may_reserve(const job_record_t *job)
{
	return !job->qos_ptr || !(job->qos_ptr->flags & QOS_FLAG_NO_RESERVE);
}

void plan_set(attempt_t *attempt, time_t start)
{
	job_record_t *job = attempt->call.job;
	viewpoint_t view = books_viewpoint(job, start);
	charge_t charge;
	claim_t *plan;
	ints_t nodes;

	ledger_remove(books_ledger(), CLAIM_PLANNED, job->job_id);
	if (!start || start > planning_horizon() || !may_reserve(job))
		return;
	nodes = site_nodes_in(attempt->call.nodes);
	charge_compute(site.model, &attempt->request, &nodes, attempt->room,
		       &charge, NULL);
	xfree(nodes.at);
	plan = ledger_add(books_ledger(), CLAIM_PLANNED, job->job_id, &charge);
	plan->start = view.start;
	plan->end = view.end;
	plan->rank = view.rank;
	plan->team = view.team;
	plan->pool = view.pool;
	plan->stamp = books_releases() + view.now / EARLY_PLAN_SECONDS;
}

/* The scheduler offers only the nodes that are free now; these are all. */
static call_t on_whole_partition(const call_t *call, uint16_t mode)
{
	job_record_t *job = call->job;
	call_t wide = *call;

	wide.mode = mode;
	wide.victims = NULL;
	wide.window = NULL;
	wide.nodes = bit_copy(job->part_ptr->node_bitmap);
	if (job->details->exc_node_bitmap)
		bit_and_not(wide.nodes, job->details->exc_node_bitmap);
	if (job->resv_ptr && job->resv_ptr->node_bitmap &&
	    !(job->resv_ptr->flags &
	      (RESERVE_FLAG_ANY_NODES | RESERVE_FLAG_FLEX)))
		bit_and(wide.nodes, job->resv_ptr->node_bitmap);
	if (job_req_node_filter(job, wide.nodes, true) != SLURM_SUCCESS)
		bit_clear_all(wide.nodes);
	return wide;
}

static bool needs_early_plan(const job_record_t *job)
{
	const ledger_t *ledger = books_ledger();
	const claim_t *own = ledger_find(ledger, CLAIM_PLANNED, job->job_id);
	viewpoint_t view = books_viewpoint(job, 0);
	int ahead = 0;

	if (own &&
	    own->stamp == books_releases() + view.now / EARLY_PLAN_SECONDS)
		return false;
	for (int i = 0; i < ledger_count(ledger, CLAIM_PLANNED); i++) {
		const claim_t *plan = ledger_at(ledger, CLAIM_PLANNED, i);

		ahead += plan->rank > view.rank ||
			 (plan->rank == view.rank && plan->owner < view.owner);
	}
	return ahead < MOST_EARLY_PLANS && may_reserve(job);
}

/* Bounds the cost of jobs that get no plan, being beyond the horizon. */
static bool within_allowance(void)
{
	static time_t second;
	static int spent;
	time_t now = time(NULL);

	if (second != now)
		spent = 0;
	second = now;
	return ++spent <= 4 * MOST_EARLY_PLANS;
}

void plan_early(const call_t *call)
{
	job_record_t *job = call->job;
	time_t expected = job->start_time;
	attempt_t attempt;
	call_t wide;

	if (!needs_early_plan(job) || !within_allowance())
		return;
	wide = on_whole_partition(call, SELECT_MODE_WILL_RUN);
	/* Not avail_node_bitmap, which lacks a blocked partition's nodes. */
	bit_and(wide.nodes, up_node_bitmap);
	attempt_init(&attempt, &wide);
	plan_set(&attempt,
		 forecast(&attempt) == SLURM_SUCCESS ? job->start_time : 0);
	attempt_discard(&attempt);
	job->start_time = expected;
	job->details->pn_min_memory = attempt.memory;
	attempt_clear(&attempt);
	FREE_NULL_BITMAP(wide.nodes);
}

bool fits_empty_cluster(const call_t *call)
{
	call_t wide = on_whole_partition(call, SELECT_MODE_TEST_ONLY);
	attempt_t attempt;
	bool fits;

	attempt_init(&attempt, &wide);
	attempt.trial.explain = false;
	room_when_empty(site.model, attempt.room);
	fits = attempt_run(&attempt) == SLURM_SUCCESS;
	call->job->details->pn_min_memory = attempt.memory;
	attempt_clear(&attempt);
	FREE_NULL_BITMAP(wide.nodes);
	return fits;
}
