/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/plan.h"

#include "ctld/will_run.h"

/* Jobs ahead in the queue, beyond which planning is left to backfill. */
#define MOST_EARLY_PLANS 8
#define EARLY_PLAN_SECONDS 30

#define DEFAULT_WINDOW_MINUTES 1440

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
	plan->priority = view.priority;
	plan->het_job_id = view.het_job_id;
	plan->resv_id = view.resv_id;
	plan->stamp = books_releases() + view.now / EARLY_PLAN_SECONDS;
}

/* The scheduler offers only the nodes that are free now; these are all. */
static job_test_args_t on_whole_partition(const job_test_args_t *call,
					  uint16_t mode)
{
	job_record_t *job = call->job;
	job_test_args_t wide = *call;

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

		ahead += plan->priority > view.priority ||
			 (plan->priority == view.priority &&
			  plan->owner < view.owner);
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

void plan_early(const job_test_args_t *call)
{
	job_record_t *job = call->job;
	time_t expected = job->start_time;
	attempt_t attempt;
	job_test_args_t wide;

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

bool fits_empty_cluster(const job_test_args_t *call)
{
	job_test_args_t wide = on_whole_partition(call, SELECT_MODE_TEST_ONLY);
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
