/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "driver.h"

#include "judge.h"
#include "sched/backfill/backfill.h"
#include "sched/sched.h"

static const char site[] =
	"- resource: power\n  mode: MODE_3\n  layers:\n"
	"  - {layer_name: a, nodes: \"n[0-3]\", count: %d}\n"
	"  - {layer_name: b, nodes: \"n[4-7]\", count: %d}\n"
	"  - {layer_name: hall, nodes: \"n[0-7]\", count: %d}\n"
	"  rates: [{nodes: \"n[0-1,4-5]\", per_node: %d}, {nodes: \"n[2-3,6-7]\", per_node: %d}]\n"
	"- resource: link\n  mode: MODE_2\n  layers:\n"
	"  - {layer_name: a, nodes: \"n[0-3]\", count: %d}\n"
	"  - {layer_name: b, nodes: \"n[4-7]\", count: %d}\n";

driver_t *driver_create(const int *caps, const sched_config_t *config)
{
	static const char *const names[] = { "a", "b", "hall", "a", "b" };
	char *text =
		xstrdup_printf(site, caps[0], caps[1], caps[2], C_DEAR_RATE,
			       C_CHEAP_RATE, caps[3], caps[4]);
	driver_t *driver = xmalloc(sizeof(*driver));

	driver->model = load_good((texts_t) { .resources = text });
	driver->sched = sched_create(driver->model, config);
	driver->cluster.now = EPOCH;
	for (int i = 0; i < C_LAYERS; i++) {
		driver->cluster.caps[i] = caps[i];
		driver->layers[i] =
			model_layer(driver->model, i > HALL, names[i]);
	}
	xfree(text);
	return driver;
}

void driver_destroy(driver_t *driver)
{
	sched_destroy(driver->sched);
	model_destroy(driver->model);
	xfree(driver);
}

static void check_invariants(const driver_t *driver)
{
	const char *fault = model_check(driver->model);

	if (fault || (fault = ledger_check(driver->sched->ledger)))
		ck_abort_msg("%s", fault);
	for (int i = 0; i < C_LAYERS; i++) {
		int use = cluster_use(&driver->cluster, i);

		REQUIRE(use ==
			ledger_used(driver->sched->ledger)[driver->layers[i]]);
		REQUIRE(use <= driver->cluster.caps[i]);
	}
}

static c_job_t *add_job(cluster_t *cluster, const c_job_t *job)
{
	c_job_t *added = &cluster->jobs[++cluster->job_count];

	REQUIRE(cluster->job_count < C_JOBS);
	*added = *job;
	added->id = cluster->job_count;
	return added;
}

c_job_t *driver_submit(driver_t *driver, c_job_t job)
{
	job.state = PENDING;
	job.submitted = driver->cluster.now;
	job.is_eligible = true;
	job.tasks = MAX(job.tasks, 1);
	job.limit = job.limit ? job.limit : MINUTES(60);
	job.priority = job.priority ? job.priority
				    : C_JOBS - driver->cluster.job_count;
	if (!job.partitions[0].nodes)
		job.partitions[0].nodes = C_ALL;
	return add_job(&driver->cluster, &job);
}

void driver_reserve(driver_t *driver, c_reservation_t reservation)
{
	int id = ++driver->cluster.reservation_count;
	charge_t charge = { 0 };
	claim_t *claim;

	driver->cluster.reservations[id - 1] = reservation;
	charge_add_layer(driver->model, &charge,
			 driver->layers[reservation.layer], reservation.amount);
	claim = ledger_add(driver->sched->ledger, CLAIM_RESERVED, id, &charge);
	claim->resv_id = id;
	claim->start = reservation.start;
	claim->end = reservation.end;
}

void driver_stop(driver_t *driver, c_job_t *job)
{
	claim_t *claim =
		ledger_find(driver->sched->ledger, CLAIM_HELD, job->id);
	bool completes = job->state == RUNNING && driver->epilog;

	job->state = completes ? COMPLETING : GONE;
	job->leaves = driver->cluster.now + driver->epilog;
	if (!completes) {
		sched_release(driver->sched, job->id);
	} else if (claim) {
		ledger_set_end(driver->sched->ledger, claim, 0);
		claim->completing = true;
	}
	check_invariants(driver);
}

void driver_wait(driver_t *driver, time_t seconds)
{
	cluster_t *cluster = &driver->cluster;

	cluster->now += seconds;
	for (int id = 1; id <= cluster->job_count; id++) {
		c_job_t *job = &cluster->jobs[id];

		if (job->state >= RUNNING && job->leaves <= cluster->now)
			driver_stop(driver, job);
	}
}

static job_status_t status_of(void *context, uint32_t id)
{
	const c_job_t *job = &((driver_t *) context)->cluster.jobs[id];

	return (job_status_t) { job->state == PENDING && !job->is_held,
				job->is_eligible,
				!job->is_eligible,
				job->last_queue,
				job->is_reserved,
				job->priority };
}

static bool node_is_up(void *context, int index)
{
	return !(((driver_t *) context)->cluster.down >> index & 1);
}

static void review(driver_t *driver, const sched_job_t *next)
{
	queue_t queue = { status_of, node_is_up, driver, driver->cycle,
			  driver->in_cycle };

	if (sched_has_plans(driver->sched))
		sched_review_plans(driver->sched, &queue, next,
				   driver->cluster.now);
	check_invariants(driver);
}

const claim_t *driver_plan(driver_t *driver, const c_job_t *job, int task)
{
	review(driver, NULL);
	return ledger_find(driver->sched->ledger, CLAIM_PLANNED,
			   claim_key(job->id, task));
}

static void set_nodes(queue_entry_t *entry, bool preempting)
{
	const cluster_t *cluster = &entry->driver->cluster;

	for (int i = 0; i < C_NODES; i++)
		entry->nodes[i] = (timed_node_t) {
			.id = entry->selector.node_ids[i],
			.is_down = (cluster->down | ~entry->partition->nodes) >>
					   i &
				   1,
			.is_hidden = !(entry->offered >> i & 1)
		};
	for (int id = 1; id <= cluster->job_count; id++) {
		const c_job_t *job = &cluster->jobs[id];
		time_t end =
			job->state == RUNNING ? job->start + job->limit : 0;

		if (job->state < RUNNING ||
		    (preempting &&
		     cluster_may_preempt(cluster, entry->partition->tier, job)))
			continue;
		for (int i = 0; i < C_NODES; i++) {
			if (job->nodes >> i & 1)
				entry->nodes[i].free_at =
					MAX(end, cluster->now + 1);
		}
	}
}

static void list_nodes(selector_t *selector, node_scope_t scope, ints_t *nodes,
		       ints_t *required)
{
	selector_t *inner = &((queue_entry_t *) selector)->inner.selector;

	inner->list_nodes(inner, scope, nodes, required);
}

static int list_preemptees(selector_t *selector, const preemptee_t **jobs)
{
	queue_entry_t *entry = (queue_entry_t *) selector;
	const cluster_t *cluster = &entry->driver->cluster;
	int count = 0;

	for (int id = 1; id <= cluster->job_count; id++) {
		if (!cluster_may_preempt(cluster, entry->partition->tier,
					 &cluster->jobs[id]))
			continue;
		entry->ids[count] = id;
		entry->preemptees[count] =
			(preemptee_t) { id, { &entry->ids[count], 1 } };
		count++;
	}
	*jobs = entry->preemptees;
	return count;
}

static const time_t *free_times(selector_t *selector)
{
	queue_entry_t *entry = (queue_entry_t *) selector;

	set_nodes(entry, true);
	return entry->inner.selector.free_times(&entry->inner.selector);
}

uint32_t entry_chosen(const queue_entry_t *entry)
{
	return mask_of(&entry->inner.chosen);
}

/* As cons_tres does: idle nodes if they will do, and else the preemptable. */
static bool pick(selector_t *selector, const selector_args_t *asked,
		 selection_t *result)
{
	static const request_t nothing;
	queue_entry_t *entry = (queue_entry_t *) selector;
	const cluster_t *cluster = &entry->driver->cluster;
	selector_t *inner = &entry->inner.selector;
	selector_args_t args = *asked;

	if (entry->is_blind)
		args.request = &nothing;
	entry->on_nodes = (ints_t) { entry->victims, 0 };
	set_nodes(entry, args.mode == MODE_WILL_RUN);
	if (inner->select(inner, &args, result))
		return true;
	set_nodes(entry, true);
	if (args.mode != MODE_RUN_NOW || !inner->select(inner, &args, result))
		return false;
	for (int id = 1; id <= cluster->job_count; id++) {
		if (cluster->jobs[id].state == RUNNING &&
		    cluster->jobs[id].nodes & entry_chosen(entry))
			entry->victims[entry->on_nodes.count++] = id;
	}
	result->victims = entry->on_nodes;
	return true;
}

static sched_job_t describe(const driver_t *driver, const c_job_t *job,
			    const c_partition_t *partition)
{
	sched_job_t described = {
		.id = job->id,
		.het_job_id = job->het_job_id,
		.resv_id = job->reservation,
		.priority = (uint64_t) partition->tier << 32 | job->priority,
		.queue = partition - job->partitions,
		.duration = job->limit,
		.min_nodes = job->size,
		.max_nodes = job->size,
		.no_reserve = job->no_reserve,
		.eligible_since = job->submitted,
		.yields = job->no_reserve && driver->cluster.preempts,
		.cycle = driver->in_cycle ? driver->cycle : 0,
		.turn = driver->turn,
		.request = { 2,
			     .at = { { 0, job->power, false, NONE, job->share },
				     { 1, job->link, false, NONE } } },
	};

	request_drop_unbinding(driver->sched->model, &described.request);
	return described;
}

void entry_open(queue_entry_t *entry, driver_t *driver, c_job_t *job,
		const c_partition_t *partition, uint32_t offered)
{
	/* The site names its nodes in order. */
	static const int ids[C_NODES] = { 0, 1, 2, 3, 4, 5, 6, 7 };
	shape_t shape = { job->size, job->size, job->size };

	*entry = (queue_entry_t) { { ids, budget_for(C_NODES), list_nodes,
				     list_preemptees, free_times, pick },
				   driver,
				   job,
				   partition,
				   offered,
				   describe(driver, job, partition) };
	set_nodes(entry, false);
	timed_selector_init(&entry->inner, driver->model, NULL, &shape,
			    entry->nodes, C_NODES);
	job->last_queue = partition - job->partitions;
	review(driver, &entry->described);
}

void entry_close(queue_entry_t *entry)
{
	timed_selector_clear(&entry->inner);
	check_invariants(entry->driver);
}

/* As in Slurm, an array's task leaves its id to the tasks that still wait. */
static void start(queue_entry_t *entry)
{
	driver_t *driver = entry->driver;
	c_job_t *job = entry->job;
	shortfall_t shortfall;

	if (job->tasks > 1) {
		job = add_job(&driver->cluster, job);
		entry->job->tasks--;
	}
	entry->described.id = job->id;
	REQUIRE(sched_may_start(driver->sched, &entry->described,
				&entry->inner.chosen, driver->cluster.now,
				&shortfall));
	sched_note_start(driver->sched, entry->job->id, driver->in_cycle);
	sched_charge(driver->sched, &entry->described, &entry->inner.chosen,
		     driver->cluster.now);
	job->state = RUNNING;
	job->tier = entry->partition->tier;
	job->nodes = entry_chosen(entry);
	job->start = driver->cluster.now;
	job->leaves = job->start + (job->runs_for ? job->runs_for : job->limit);
	driver->counts.starts++;
}

static void preempt(driver_t *driver, const ints_t *victims)
{
	for (int i = 0; i < victims->count; i++)
		driver_stop(driver, &driver->cluster.jobs[victims->at[i]]);
	driver->counts.preemptions += victims->count;
}

run_kind_t driver_try(driver_t *driver, c_job_t *job,
		      const c_partition_t *partition, uint32_t offered)
{
	run_verdict_t verdict;
	queue_entry_t entry;

	entry_open(&entry, driver, job, partition, offered);
	sched_run_now(driver->sched, &entry.described, &entry.selector,
		      driver->cluster.now, &verdict);
	judge_run_now(&entry, &verdict);
	job->is_eligible = !job->is_limited;
	if (verdict.kind == RUN_NOW && !job->is_limited) {
		preempt(driver, &verdict.victims);
		preempt(driver, &entry.on_nodes);
		if (verdict.victims.count || entry.on_nodes.count)
			verdict.kind = WAIT_FOR_NODES;
		else
			start(&entry);
	}
	driver->counts.waits_for_plan += verdict.kind == WAIT_FOR_PLAN;
	xfree(verdict.victims.at);
	entry_close(&entry);
	return job->is_limited ? WAIT_FOR_LAYER : verdict.kind;
}

time_t driver_forecast(driver_t *driver, c_job_t *job,
		       const c_partition_t *partition, uint32_t *nodes,
		       time_t start, time_t end)
{
	queue_entry_t entry;
	will_run_t answer;

	entry_open(&entry, driver, job, partition, *nodes);
	answer =
		sched_will_run(driver->sched, &entry.described, &entry.selector,
			       start, end, driver->cluster.now);
	judge_will_run(&entry, &answer, MAX(start, driver->cluster.now), end);
	*nodes = entry_chosen(&entry);
	entry_close(&entry);
	return answer.start;
}
