/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_CONS_TRES_NODES_NODES_H
#define STRATA_CONS_TRES_NODES_NODES_H

#include "compat/layout/layout.h"
#include "topology/topology.h"

/*
 * hardware.c: What cons_tres sees of each node when it is idle, kept in arrays
 * so that a selection need not read every node's record. Hardware changes
 * rarely, and with no hook. Samples are always read afresh and cons_tres
 * examines the chosen nodes, so a stale entry only delays a job.
 */

/* The bit of a hash that says that some of the node's cores are set aside. */
#define HARDWARE_SPECIALISED 1

/* By node index. */
typedef struct {
	uint64_t *hashes;
	uint64_t *memory; /* that jobs may have */
	int count;
	uint64_t generation; /* rises with every change */
} hardware_t;

const hardware_t *hardware_get(void);

/* If the node has changed, forgets every node and returns false. */
bool hardware_verify(int index);

/* Whether there is anything to review. Needs no lock of Slurm's. */
bool hardware_is_kept(void);

/* Reads the next tenth of the nodes again. Needs Slurm's node read lock. */
void hardware_review(void);

/* Slurm's node table has changed. */
void hardware_forget(void);

/*
 * free_times.c: When each node could have what a job needs of it, by the
 * running jobs' limits. Callers hold site_lock() and Slurm's job and node read
 * locks.
 */

/* The time of a node that is too small even when it is idle. */
#define NEVER_FREE INT64_MAX

/* What the running jobs have of each node, the last to end first. */
typedef struct {
	const struct holding *at;
	int count;
} holdings_t;

typedef struct {
	const time_t *free_at; /* by node index; 0 is now. NULL: not known */
	bool is_exact; /* the job can have a node just then */
	holdings_t holdings; /* unless it is exact */
} node_times_t;

/* Jobs that leave before their ends. */
typedef struct {
	arena_t *arena;
	struct departure *at;
	int count;
	bool others_stay; /* for ever, and not just until their ends */
} departures_t;

/* Adds the job with all its components; a time of 0 is now. */
void departures_add(departures_t *early, job_record_t *job, time_t when);

/*
 * With whole, each time is when the node's last job ends. Otherwise CPUs,
 * memory and GPUs are only counted, so it is a lower bound, and only where no
 * core is shared. It lasts until the next call of this or of
 * free_times_after().
 */
node_times_t free_times_for(const job_test_args_t *call, bool whole);

/* Such lower bounds if those jobs leave early, in their arena. */
node_times_t free_times_after(const job_test_args_t *call, departures_t *early);

/*
 * The times after start, and up to end unless that is 0, at which holdings end.
 * Returns their number; the caller xfrees them.
 */
int free_times_ends(const holdings_t *holdings, time_t start, time_t end,
		    time_t **ends);

/* By node index, the most CPUs that the job could use then; to be xfreed. */
uint32_t *free_times_cpus(const holdings_t *holdings, const job_record_t *job,
			  time_t when);

/* By node index, its jobs that run on then, less the others; to be xfreed. */
int *free_times_staying(const node_times_t *node_times, time_t when);

/* A job has started, ended or changed, or the nodes have. */
void free_times_forget(void);

/* node_usage.c: What running jobs have taken of a node, as one job sees it. */

typedef struct {
	const job_record_t *job;
	const hardware_t *hardware;
	stock_usage_t stock;
	bitstr_t *unused; /* idle, with no job suspended or ending */
	bitstr_t *peculiar; /* like no other node */
	bool counts_suffice;
	bool by_partition;
} node_usage_t;

/* Valid while Slurm's locks are held; closing frees what opening took. */
void node_usage_open(node_usage_t *usage, const job_record_t *job);
void node_usage_close(node_usage_t *usage);

/*
 * A node whose record cons_tres has failed to clear must not stand for others.
 * Such a one stops counting as unused, and false is returned.
 */
bool node_usage_verify_unused(node_usage_t *usage, int index);

/* Equal for nodes in use that cons_tres cannot tell apart. */
uint64_t node_usage_key(const node_usage_t *usage, int index);

/* At start-up, every job counts as one that has just started. */
void node_usage_note_start(const job_record_t *job);
void node_usage_note_suspension(const job_record_t *job);

/* Whether some job keeps whole blocks to itself. */
bool node_usage_blocks_are_owned(void);

/* partition.c: The nodes that a job could have. Needs Slurm's read locks. */

/* Whether jobs may be planned on it: it is not down, drained or gone. */
bool partition_node_is_up(int index);

/*
 * Those of its partition that meet its features, and that its reservation has.
 * With only_up, also none that is down or reserved for others. The caller frees
 * the bitmap.
 */
bitstr_t *partition_nodes(job_record_t *job, bool only_up);

/*
 * job_quote.c: What cons_tres will give a job on a node, and what it has given.
 * Callers hold site_lock(), and Slurm's job and node read locks.
 */

/* Valid until the next call of this or of job_quote(). */
const kinds_t *job_quote_kinds(void);

/*
 * Which nodes a job would have to wake, or NULL. The array must last until the
 * next call.
 */
void job_quote_set_asleep(const bool *by_id, int count);

void job_quote(const job_record_t *job, quote_t *quote);

/* A job whose job_resrcs has its nodes. */
typedef struct {
	const job_record_t *job;
	const quote_t *quote;
	const int *indexes; /* Slurm's, ascending */
	bool has_started; /* so its GRES are allocated, and not just selected */
} job_layout_t;

/* Whether the job's job_resrcs is for just these nodes. */
bool job_layout_is_for(const job_record_t *job, bitstr_t *nodes);

/* The layout must outlive it. Its nodes are not set. */
allocation_t job_layout_allocation(const job_layout_t *layout);

/* shape.c: A job's options in the placer's terms. Callers hold site_lock(). */

job_options_t job_options_of(const job_record_t *job, uint32_t min_nodes,
			     uint32_t req_nodes, uint32_t max_nodes);

/* The topology is the partition's, or NULL. */
method_t method_for(job_options_t options, const part_record_t *part,
		    const topology_t *given, bitstr_t *candidates);

/*
 * The state of one sampled search. cons_tres examines one sample of each class
 * of like nodes; the topology plugin then places the job on all the members,
 * and cons_tres sees only the chosen nodes. sample.c owns it, and its arrays.
 */

/* Candidates in a row that differ only in their leaves and layers. */
typedef struct {
	uint64_t weight;
	time_t free_at;
	int first; /* in the state's indexes */
	int count;
	int class;
	bool required;
} class_run_t;

typedef struct guess guess_t;

typedef struct {
	/* The question, from sample.c. */
	bitstr_t *candidates;
	uint32_t min_nodes; /* the job's, since the samples may be fewer */
	bool as_if_idle;
	const time_t *free_at; /* if set, it starts once its nodes are free */
	const holdings_t *holdings; /* if set, they limit each node's CPUs */
	const int *staying; /* if set, the samples are examined later on */
	time_t earliest;
	time_t latest;

	/* The classes, from node_class.c. */
	ints_t indexes; /* the candidates, ascending */
	class_run_t *runs;
	int run_count;
	int sample_of[MOST_CLASSES]; /* by class: a node's index */
	uint64_t keys[MOST_CLASSES]; /* equal for like nodes in any search */
	int class_count;

	/* The answer, from eval_nodes.c and its rounds. */
	guess_t *guess; /* if set, the samples must bear it out */
	bool is_borne_out; /* they have done so before, for this very job */
	bool reached; /* cons_tres kept some sample, and called the plugin */
	bool examined;
	bool assigned; /* or tried to be: cons_tres has had the chosen nodes */
	ints_t chosen; /* empty after a refusal; the array is xmalloced */
	bool first_pass;
	time_t start;
	int rc;
} sample_state_t;

/*
 * The one hand-over between the select and topology plugins. Strata
 * calls cons_tres, and cons_tres calls the topology plugin with nothing of
 * Strata's. So the selector leaves its context here for the length of that
 * call. Both sides hold site_lock().
 */

typedef struct {
	const job_record_t *job;
	const request_t *request;
	const int64_t *room;
	budget_t *budget;
	sample_state_t *samples; /* NULL in the full search */
	bool planning; /* a will-run test */
	bool as_if_idle; /* a test of whether it could ever run */
	bool any_nodes; /* only whether it fits matters, and on how many */
	bool is_rough; /* the same, and cons_tres need not check those nodes */
	bool explain;
	const tight_limit_t *tight; /* these two as in selector_args_t */
	tight_limit_t *measure;
	node_times_t node_times; /* if planning */
	time_t start; /* the same: the earliest that is wanted */
	ints_t foreseen; /* last found from free times; the selector frees it */
	bool confirming; /* cons_tres is offered just those */

	/* The topology plugin's answer. */
	arena_t *arena; /* of the portions, or NULL; the selector destroys it */
	ints_t portioned; /* the last placement that had portions */
	const portion_t *portions; /* in their order */
	bool refused; /* by the placer, in the last evaluation */
	refusal_t refusal; /* if also explain */
} handover_t;

/* The selector's own, and NULL outside a selection. */
extern handover_t *handover;

#endif
