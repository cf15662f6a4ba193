/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/simulate/simulate.h"

/*
 * Beyond these, what a replay shows of a change says little about the real
 * queue.
 */
#define FAR_WAIT_RATIO 1.5
#define FAR_UTILISATION 0.05

/* A replay cannot tell waits apart by less than its step. */
bool runs_are_far_apart(const runs_t *runs)
{
	const result_t *recorded = runs->at[0].result, *replayed;

	if (!runs->at[0].scenario.is_recorded)
		return false;
	replayed = runs->at[1].result;
	return MAX(recorded->waits.mean, replayed->waits.mean) >
		       FAR_WAIT_RATIO * MIN(recorded->waits.mean,
					    replayed->waits.mean) +
			       (double) runs->at[1].scenario.step ||
	       MAX(recorded->utilisation, replayed->utilisation) >
		       MIN(recorded->utilisation, replayed->utilisation) +
			       FAR_UTILISATION;
}

static bool has_changed_jobs(const result_t *result)
{
	int jobs = result->rejected + result->moved + result->unlicensed;

	for (int i = 0; i < DROPS; i++)
		jobs += result->dropped[i].jobs;
	return jobs;
}

names_t runs_list_causes(const runs_t *runs)
{
	const replayed_t *run = &runs->at[runs->at[0].scenario.is_recorded];
	const history_t *history = run->scenario.history;
	bool has_state = run->scenario.state;
	const struct {
		bool applies;
		const char *text;
	} all[] = {
		{ !has_state && !(history->parts & HAS_PRIORITIES),
		  "QOS, fair-share and accounting limits, so jobs go by tier and then by submission; give --state" },
		{ !has_state && (history->parts & HAS_PRIORITIES),
		  "accounting limits and preemption by QOS, and each job keeps its recorded Priority; give --state" },
		{ has_state && !(history->parts & HAS_ASSOCIATIONS),
		  "the usage at the history's start, for want of AssocID, so the history's own jobs count twice" },
		{ !(history->parts & HAS_RESERVATIONS),
		  "reservations; give --reservations" },
		{ !(history->parts & HAS_EVENTS),
		  "nodes that were down; give --events" },
		{ !(history->parts & HAS_ELIGIBLE),
		  "holds and dependencies, for want of Eligible" },
		{ !(history->parts & HAS_PARTITIONS),
		  "partitions, so all jobs share the default one" },
		{ !(history->parts & HAS_CPUS),
		  "counts of CPUs, so every job takes whole nodes" },
		{ (history->parts & (HAS_CPUS | HAS_MEMORY)) == HAS_CPUS,
		  "memory, so every job takes the default, which may be a node's all" },
		{ !(history->parts & HAS_ELAPSED),
		  "suspensions, for want of ElapsedRaw, so they count as run time" },
		{ history->skipped[SKIP_NEVER_RAN],
		  "the jobs that waited and never ran" },
		{ runs->at->scenario.is_recorded &&
			  2 * runs->at->result->curve[0] <
				  runs->at->result->utilisation,
		  "any jobs that ran before the first one here, so the cluster begins nearly empty; sacct -S lists them" },
		{ has_changed_jobs(run->result),
		  "parts of jobs, or whole ones, that these files do not allow" },
	};
	names_t causes = { runs->arena };

	for (int i = 0; i < COUNT_OF(all); i++) {
		if (all[i].applies)
			names_add(&causes, all[i].text);
	}
	return causes;
}
