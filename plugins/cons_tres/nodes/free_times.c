/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/nodes/nodes.h"

/* Of one node. No padding: needs are compared as bytes. */
typedef struct {
	int64_t cpus;
	int64_t memory;
	int64_t gpus;
} amounts_t;

/* What a running job has of one node. */
typedef struct holding {
	time_t end;
	amounts_t amounts;
	int index;
	uint32_t job_id;
} holding_t;

typedef struct {
	time_t read; /* time limits change with no hook, so it lasts a second */
	time_t *idle_at;
	arena_t *arena; /* has the rest, once a job shares nodes */
	holding_t *holdings; /* the last to end first */
	int holding_count;
	amounts_t *totals; /* by node index */
	int64_t most_cpus;
	amounts_t need; /* the last: backfill asks about a job many times */
	time_t *times; /* for that */
} free_times_t;

typedef struct departure {
	uint32_t job_id;
	time_t when;
} departure_t;

static free_times_t known;

void free_times_forget(void)
{
	if (!known.read)
		return;
	xfree(known.idle_at);
	arena_destroy(known.arena);
	known = (free_times_t) { 0 };
}

/* A job past its end is given the time that it takes to kill it. */
static time_t end_of(const job_record_t *job)
{
	return job->end_time > known.read
		       ? job->end_time
		       : MAX(job->end_time + slurm_conf.kill_wait,
			     known.read + 1);
}

static void note_end(const job_record_t *job)
{
	ints_t nodes = bits_list(job->node_bitmap);

	for (int i = 0; i < nodes.count; i++)
		known.idle_at[nodes.at[i]] =
			MAX(known.idle_at[nodes.at[i]], end_of(job));
	xfree(nodes.at);
}

static const time_t *idle_times(void)
{
	if (known.idle_at)
		return known.idle_at;
	known.idle_at = xcalloc(node_record_count, sizeof(time_t));
	FOR_LIST (const job_record_t, job, job_list) {
		if (job->node_bitmap &&
		    (IS_JOB_RUNNING(job) || IS_JOB_SUSPENDED(job)))
			note_end(job);
	}
	return known.idle_at;
}

/* Suspended and shrunk jobs are left out, which only lowers the bound. */
static void note_holdings(const job_record_t *job)
{
	const job_resources_t *held = job->job_resrcs;
	ints_t nodes;

	if (!IS_JOB_RUNNING(job) || !job->node_bitmap || !held || !held->cpus)
		return;
	nodes = bits_list(job->node_bitmap);
	for (int i = 0;
	     (uint32_t) nodes.count == held->nhosts && i < nodes.count; i++)
		*ARENA_PUSH(known.arena, known.holdings,
			    known.holding_count) = (holding_t) {
			end_of(job),
			{ held->node_req == NODE_CR_RESERVED ? INT32_MAX
							     : held->cpus[i],
			  held->memory_allocated
				  ? (int64_t) held->memory_allocated[i]
				  : 0,
			  gres_state_gpus_held(job, i) },
			nodes.at[i],
			job->job_id,
		};
	xfree(nodes.at);
}

static int last_to_end_first(const void *a, const void *b)
{
	return ORDER(((const holding_t *) b)->end,
		     ((const holding_t *) a)->end);
}

static holding_t *sort_holdings(holding_t *holdings)
{
	if (known.holding_count)
		qsort(holdings, known.holding_count, sizeof(*holdings),
		      last_to_end_first);
	return holdings;
}

static int64_t cpus_of(const node_record_t *node)
{
	return MAX(node->cpus, node->tot_cores * node->tpc);
}

static void read_holdings(void)
{
	const node_record_t *node;

	known.arena = arena_create();
	known.times = ARENA_NEW(known.arena, time_t, node_record_count);
	known.totals = ARENA_NEW(known.arena, amounts_t, node_record_count);
	for (int i = 0; (node = next_node(&i)); i++) {
		known.totals[i] = (amounts_t) { cpus_of(node),
						(int64_t) node->real_memory,
						gres_state_gpus_of(node) };
		known.most_cpus = MAX(known.most_cpus, known.totals[i].cpus);
	}
	FOR_LIST (const job_record_t, job, job_list)
		note_holdings(job);
	sort_holdings(known.holdings);
}

/* A job that asks for memory by the GPU has another amount put in its place. */
static int64_t memory_needed(const job_record_t *job)
{
	uint64_t asked = job->details->pn_min_memory;
	uint16_t counted =
		job->part_ptr->cr_type
			? job->part_ptr->cr_type & slurm_conf.select_type_param
			: slurm_conf.select_type_param;

	if (!(counted & COMPAT_SELECT(MEMORY)) ||
	    (job->gres_list_req && !(job->bit_flags & JOB_MEM_SET)))
		return 0;
	return (int64_t) (asked & ~MEM_PER_CPU);
}

/* The least that the job can take of any node that it uses. */
static amounts_t need_of(const job_test_args_t *call)
{
	const job_details_t *details = call->job->details;
	int64_t from_others = ((int64_t) call->max_nodes - 1) * known.most_cpus;

	return (amounts_t) {
		MAX(MAX((int64_t) details->pn_min_cpus, 1),
		    details->overcommit
			    ? 0
			    : (int64_t) details->min_cpus - from_others),
		memory_needed(call->job),
		gres_state_gpus_needed(call->job),
	};
}

static bool covers(const amounts_t *left, const amounts_t *need)
{
	return left->cpus >= need->cpus &&
	       (!need->memory || left->memory >= need->memory) &&
	       (!need->gpus || left->gpus >= need->gpus);
}

/* Going back in time, the first job that leaves too little is awaited. */
static void find_times(const holding_t *holdings, const amounts_t *need,
		       bool whole, time_t *times)
{
	size_t size = node_record_count * sizeof(amounts_t);
	amounts_t *left = memcpy(xmalloc_nz(size), known.totals, size);

	for (int i = 0; i < node_record_count; i++)
		times[i] = covers(&left[i], need) ? 0 : NEVER_FREE;
	FOR_EACH (const holding_t, holding, holdings, known.holding_count) {
		amounts_t *own = &left[holding->index];

		own->cpus -= holding->amounts.cpus;
		own->memory -= holding->amounts.memory;
		own->gpus -= holding->amounts.gpus;
		if (!times[holding->index] && (whole || !covers(own, need)))
			times[holding->index] = holding->end;
	}
	xfree(left);
}

static const time_t *share_times(const job_test_args_t *call)
{
	amounts_t need;

	if (!known.arena)
		read_holdings();
	need = need_of(call);
	if (memcmp(&known.need, &need, sizeof(need)) != 0)
		find_times(known.holdings, &need, false, known.times);
	known.need = need;
	return known.times;
}

static void forget_if_stale(void)
{
	time_t now = time(NULL);

	if (known.read != now)
		free_times_forget();
	known.read = now;
}

node_times_t free_times_for(const job_test_args_t *call, bool whole)
{
	const time_t *times;

	forget_if_stale();
	if (whole)
		return (node_times_t) { idle_times(), true };
	times = share_times(call);
	return (node_times_t) { times,
				false,
				{ known.holdings, known.holding_count } };
}

void departures_add(departures_t *early, job_record_t *job, time_t when)
{
	FOR_COMPONENTS (component, job)
		*ARENA_PUSH(early->arena, early->at, early->count) =
			(departure_t) { component->job_id, when };
}

static int by_job_id(const void *a, const void *b)
{
	return ORDER(((const departure_t *) a)->job_id,
		     ((const departure_t *) b)->job_id);
}

static holding_t *holdings_after(arena_t *arena, departures_t *early)
{
	holding_t *holdings = ARENA_NEW(arena, holding_t, known.holding_count);
	const departure_t *found = NULL;

	if (early->count)
		qsort(early->at, early->count, sizeof(departure_t), by_job_id);
	for (int i = 0; i < known.holding_count; i++) {
		holdings[i] = known.holdings[i];
		if (early->count &&
		    (!i || holdings[i].job_id != holdings[i - 1].job_id))
			found = bsearch(&(departure_t) { holdings[i].job_id },
					early->at, early->count,
					sizeof(departure_t), by_job_id);
		if (found)
			holdings[i].end = found->when;
		else if (early->others_stay)
			holdings[i].end = NEVER_FREE;
	}
	return sort_holdings(holdings);
}

node_times_t free_times_after(const job_test_args_t *call, departures_t *early)
{
	arena_t *arena = early->arena;
	time_t *times = ARENA_NEW(arena, time_t, node_record_count);
	const holding_t *holdings;
	amounts_t need;

	forget_if_stale();
	if (!known.arena)
		read_holdings();
	need = need_of(call);
	holdings = holdings_after(arena, early);
	find_times(holdings, &need,
		   call->job->details->whole_node & WHOLE_NODE_REQUIRED, times);
	return (node_times_t) { times,
				false,
				{ holdings, known.holding_count } };
}

int free_times_ends(const holdings_t *holdings, time_t start, time_t end,
		    time_t **ends)
{
	int count = 0;

	*ends = xmalloc_nz((holdings->count + 1) * sizeof(time_t));
	for (int i = holdings->count - 1; i >= 0; i--) {
		time_t time = holdings->at[i].end;

		if (time > (count ? (*ends)[count - 1] : start) &&
		    (!end || time <= end))
			(*ends)[count++] = time;
	}
	return count;
}

uint32_t *free_times_cpus(const holdings_t *holdings, const job_record_t *job,
			  time_t when)
{
	uint32_t *cpus = xcalloc(node_record_count, sizeof(*cpus));
	uint32_t task = MAX(job->details->cpus_per_task, 1);

	for (int i = 0; i < node_record_count; i++)
		cpus[i] = UINT32_MAX;
	for (int i = 0; i < holdings->count && holdings->at[i].end > when;
	     i++) {
		const holding_t *holding = &holdings->at[i];
		const node_record_t *node =
			node_record_table_ptr[holding->index];
		uint32_t *left = &cpus[holding->index];

		if (node)
			*left = (uint32_t) MAX(MIN(*left, cpus_of(node)) -
						       holding->amounts.cpus,
					       0);
	}
	/* With threads, cons_tres counts whole cores that the tasks touch. */
	for (int i = 0; task > 1 && i < node_record_count; i++) {
		if (cpus[i] != UINT32_MAX && node_record_table_ptr[i]->tpc == 1)
			cpus[i] -= cpus[i] % task;
	}
	return cpus;
}

int *free_times_staying(const node_times_t *node_times, time_t when)
{
	const holdings_t *holdings = &node_times->holdings;
	int *balance = xcalloc(node_record_count, sizeof(*balance));

	FOR_EACH (const holding_t, holding, holdings->at, holdings->count)
		balance[holding->index] += holding->end > when ? 1 : -1;
	return balance;
}
