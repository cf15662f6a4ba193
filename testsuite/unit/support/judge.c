/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "judge.h"

uint32_t mask_of(const ints_t *nodes)
{
	uint32_t mask = 0;

	for (int i = 0; i < nodes->count; i++)
		mask |= 1U << nodes->at[i];
	return mask;
}

static bool is_ahead(const queue_entry_t *entry, const claim_t *claim)
{
	const sched_job_t *job = &entry->described;

	/* In backfill, an array's earlier tasks are in the driver's table. */
	if (claim->owner == job->id)
		return claim->task <
		       (job->cycle ? entry->driver->sched->backfill.task : 0);
	if (job->cycle && !claim->plan.preempting)
		return claim->plan.cycle == job->cycle;
	return claim->priority > job->priority ||
	       (claim->priority == job->priority && claim->owner < job->id);
}

/* The plans of the jobs ahead. Returns the nodes that they hold from now. */
static uint32_t look_ahead(const queue_entry_t *entry, c_outlook_t *outlook)
{
	const cluster_t *cluster = &entry->driver->cluster;
	const ledger_t *ledger = entry->driver->sched->ledger;
	time_t end = cluster->now +
		     (entry->described.yields ? 60 : entry->job->limit);
	uint32_t held = 0;

	outlook->job = entry->job;
	outlook->plan_count = 0;
	memset(outlook->freed, 0, sizeof(outlook->freed));
	for (int i = 0; i < ledger_count(ledger, CLAIM_PLANNED); i++) {
		const claim_t *claim = ledger_at(ledger, CLAIM_PLANNED, i);
		c_plan_t plan = { &cluster->jobs[claim->owner],
				  mask_of(&claim->plan.nodes), claim->start };

		if (!is_ahead(entry, claim))
			continue;
		outlook->plans[outlook->plan_count++] = plan;
		if (claim->plan.holds_nodes && claim->start < end &&
		    !entry->described.cycle)
			held |= plan.nodes;
	}
	return held;
}

/* Returns whether any of them holds a charge. */
static bool free_preemptable(const queue_entry_t *entry, c_outlook_t *outlook)
{
	const cluster_t *cluster = &entry->driver->cluster;
	bool any = false;

	for (int id = 1; id <= cluster->job_count; id++) {
		const c_job_t *job = &cluster->jobs[id];

		outlook->freed[id] = cluster_may_preempt(
			cluster, entry->partition->tier, job);
		any |= outlook->freed[id] &&
		       (job->power || job->share || job->link);
	}
	return any;
}

static bool free_completing(const cluster_t *cluster, c_outlook_t *outlook)
{
	bool any = false;

	for (int id = 1; id <= cluster->job_count; id++) {
		outlook->freed[id] |= cluster->jobs[id].state == COMPLETING;
		any |= cluster->jobs[id].state == COMPLETING;
	}
	return any;
}

static void judge_start(const queue_entry_t *entry, const ints_t *victims,
			c_outlook_t *outlook)
{
	const cluster_t *cluster = &entry->driver->cluster;
	uint32_t nodes = entry_chosen(entry);

	for (int i = 0; i < entry->on_nodes.count; i++)
		outlook->freed[entry->on_nodes.at[i]] = true;
	for (int i = 0; i < victims->count; i++) {
		REQUIRE(cluster_may_preempt(cluster, entry->partition->tier,
					    &cluster->jobs[victims->at[i]]));
		outlook->freed[victims->at[i]] = true;
	}
	if (victims->count || entry->on_nodes.count)
		free_completing(cluster, outlook);
	REQUIRE(__builtin_popcount(nodes) == entry->job->size);
	REQUIRE(!(nodes & ~cluster_free_at(cluster, outlook, cluster->now)));
	/*
	 * The cap at every instant, with every plan ahead still in its place.
	 */
	REQUIRE(cluster_can_pay(cluster, outlook, nodes, cluster->now));
	for (int i = 0; i < victims->count; i++) {
		outlook->freed[victims->at[i]] = false;
		REQUIRE(!cluster_can_pay(cluster, outlook, nodes,
					 cluster->now));
		outlook->freed[victims->at[i]] = true;
	}
	entry->driver->counts.plans_kept += outlook->plan_count;
}

void judge_run_now(const queue_entry_t *entry, const run_verdict_t *verdict)
{
	static c_outlook_t outlook;
	const cluster_t *cluster = &entry->driver->cluster;
	uint32_t offered = entry->offered & entry->partition->nodes;
	uint32_t allowed = offered & ~look_ahead(entry, &outlook);

	if (verdict->kind == RUN_NOW) {
		REQUIRE(!(entry_chosen(entry) & ~allowed));
		REQUIRE(!verdict->victims.count ||
			!cluster_fits(cluster, &outlook, allowed,
				      cluster->now));
		judge_start(entry, &verdict->victims, &outlook);
		return;
	}
	REQUIRE(!cluster_fits(cluster, &outlook, allowed, cluster->now));
	REQUIRE(verdict->kind == WAIT_FOR_PLAN ||
		!cluster_fits(cluster, &outlook, offered, cluster->now));
	/* While jobs complete, it may rightly wait for what they hold. */
	if (!free_completing(cluster, &outlook) &&
	    free_preemptable(entry, &outlook))
		REQUIRE(!cluster_fits(cluster, &outlook, allowed,
				      cluster->now));
}

void judge_will_run(const queue_entry_t *entry, const will_run_t *answer,
		    time_t start, time_t end)
{
	static c_outlook_t outlook;
	const cluster_t *cluster = &entry->driver->cluster;
	uint32_t nodes = entry_chosen(entry);
	time_t earliest;

	look_ahead(entry, &outlook);
	free_preemptable(entry, &outlook);
	earliest = cluster_earliest(cluster, &outlook,
				    entry->offered & entry->partition->nodes,
				    start, end);
	entry->driver->counts.forecasts++;
	entry->driver->counts.cut_short += answer->cut_short;
	if (!answer->cut_short && answer->start != earliest)
		ck_abort_msg("job %u can start at %ld, not %ld", entry->job->id,
			     (long) earliest, (long) answer->start);
	if (!answer->start)
		return;
	REQUIRE(answer->start >= start && (!end || answer->start <= end));
	REQUIRE(!(nodes & ~cluster_free_at(cluster, &outlook, answer->start)));
	REQUIRE(cluster_can_pay(cluster, &outlook, nodes, answer->start));
}
