/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_COMPAT_LAYOUT_LAYOUT_H
#define STRATA_COMPAT_LAYOUT_LAYOUT_H

#include "compat/ctld/ctld.h"
#include "power/power.h"

#include "src/plugins/select/cons_tres/node_data.h"
#include "src/plugins/select/cons_tres/part_data.h"

/*
 * bitstr.c: Loops over every node of a bitmap, where a library call for each
 * bit would cost more than the work. Slurm's layout is two words of header and
 * then the bits. Until bits_check_layout() has confirmed that, Slurm's own
 * calls serve.
 */

#define BITS_HEADER 2

extern bool bits_layout_is_known;

/* Sets and returns that flag, from a bitmap that Slurm's own calls make. */
bool bits_check_layout(void);

/* These two need the layout to be known. */
static inline int bits_word_count(const bitstr_t *bitmap)
{
	return (int) ((bitmap[1] + 63) / 64);
}

static inline uint64_t bits_word(const bitstr_t *bitmap, int word)
{
	return (uint64_t) bitmap[BITS_HEADER + word];
}

static inline bool bits_test(bitstr_t *bitmap, int bit)
{
	return bits_layout_is_known
		       ? bits_word(bitmap, bit / 64) >> (bit % 64) & 1
		       : bit_test(bitmap, bit);
}

/* The set bits, ascending; the caller xfrees the array. */
ints_t bits_list(bitstr_t *bitmap);

void bits_set_all_of(bitstr_t *bitmap, const ints_t *list);

/* Hashes that tell apart nodes, or jobs, within one process. */

static inline uint64_t hash_add(uint64_t hash, uint64_t value)
{
	hash = (hash ^ value) * 0x9e3779b97f4a7c15ULL;
	return hash ^ (hash >> 29);
}

/* The bitmap, and the text, may be NULL. Needs bits_layout_is_known(). */
static inline uint64_t hash_add_bits(uint64_t hash, bitstr_t *bitmap)
{
	for (int i = 0; bitmap && i < bits_word_count(bitmap); i++)
		hash = hash_add(hash, bits_word(bitmap, i));
	return hash_add(hash, !bitmap);
}

static inline uint64_t hash_add_text(uint64_t hash, const char *text)
{
	for (; text && *text; text++)
		hash = hash_add(hash, (unsigned char) *text);
	return hash_add(hash, 0);
}

/* The weight of a node for the job that is being tried. */

/* The low byte of a node's scheduling weight ranks its GPUs' locality. */
#define LOCALITY_BITS 8

/* The scheduler sets a weight for each job; in planning, cons_tres does. */
static inline uint64_t weight_of(const node_record_t *node, bool planning)
{
	uint64_t asleep, rebooting;

	if (!planning)
		return node->sched_weight >> LOCALITY_BITS;
	asleep = IS_NODE_POWERED_DOWN(node) || IS_NODE_POWERING_DOWN(node);
	rebooting =
		IS_NODE_REBOOT_REQUESTED(node) || IS_NODE_REBOOT_ISSUED(node);
	return asleep << 33 | (uint64_t) node->weight << 1 | rebooting;
}

static inline int weight_gpu_locality(const node_record_t *node)
{
	return (int) (node->sched_weight % (1 << LOCALITY_BITS));
}

/* cons_tres.c: Slurm's own cons_tres, which does cores, memory and GRES. */

/* The arguments of select_p_job_test(). */
typedef struct {
	job_record_t *job;
	bitstr_t *nodes; /* the candidates, and on success the choice */
	uint32_t min_nodes;
	uint32_t max_nodes;
	uint32_t req_nodes;
	uint16_t mode;
	list_t *preemptable;
	list_t **victims;
	resv_exc_t *reserved;
	will_run_data_t *window;

	/* As they came: each test overwrites the nodes and the memory. */
	bitstr_t *offered;
	uint64_t memory;
} job_test_args_t;

static inline void offer_again(const job_test_args_t *call)
{
	call->job->details->pn_min_memory = call->memory;
	bit_copybits(call->nodes, call->offered);
}

typedef struct {
	int (*node_init)(void);
	int (*reconfigure)(void);
	int (*job_test)(job_record_t *, bitstr_t *, uint32_t, uint32_t,
			uint32_t, uint16_t, list_t *, list_t **, resv_exc_t *,
			will_run_data_t *);
	int (*job_begin)(job_record_t *);
	int (*select_nodeinfo_set)(job_record_t *);
	int (*select_nodeinfo_set_all)(void);
	int (*job_expand)(job_record_t *, job_record_t *);
	int (*job_resized)(job_record_t *, node_record_t *);
	int (*job_suspend)(job_record_t *, bool);
	int (*job_resume)(job_record_t *, bool);
	int (*job_fini)(job_record_t *);

	/* Its records of what jobs have taken. */
	node_use_record_t **nodes;
	part_res_record_t **parts;
	void (*rebuild_rows)(part_res_record_t *);
} stock_t;

extern stock_t stock;

/* Loads the first in PluginDir that is not Strata's; false after logging. */
bool stock_open(void);
void stock_close(void);

/* One of its symbols. A missing one is fatal. */
void *strata_select_stock(const char *name);

/* Its select_p_job_test(), with that function's result and locks. */
int stock_test(const job_test_args_t *call);

/*
 * Whether it counts the cores that the job's partition has on a node. It then
 * tells an empty bitmap in its record from a missing one.
 */
bool stock_counts_by_partition(const job_record_t *job);

/*
 * Reads cons_tres's own records of what jobs have taken of a node. It runs for
 * every busy candidate, hence inline. Needs Slurm's node read lock.
 */

typedef struct {
	const node_use_record_t *nodes;
	const part_res_record_t *parts;
} stock_usage_t;

/* Valid until that lock is given up. */
static inline stock_usage_t stock_usage_open(void)
{
	stock.rebuild_rows(*stock.parts);
	return (stock_usage_t) { *stock.nodes, *stock.parts };
}

/* 0 if jobs do not limit its sharing, 2 if one has it whole, and else 1. */
static inline int stock_usage_sharing(const stock_usage_t *usage, int index)
{
	int state = usage->nodes[index].node_state;

	return state >= NODE_CR_RESERVED ? 2 : state > 0;
}

static inline uint64_t stock_usage_memory(const stock_usage_t *usage, int index)
{
	return usage->nodes[index].alloc_memory;
}

static inline bitstr_t *stock_row_cores(const part_res_record_t *part, int row,
					int index)
{
	return part->row[row].row_bitmap ? part->row[row].row_bitmap[index]
					 : NULL;
}

/*
 * Adds the busy cores to a hash: their number, or else which they are. In the
 * counted partition, which may be NULL, an empty record differs from none.
 */
static inline uint64_t stock_usage_hash_cores(const stock_usage_t *usage,
					      int index, uint64_t hash,
					      bool by_count,
					      const part_record_t *counted)
{
	int count = 0;

	for (const part_res_record_t *part = usage->parts; part;
	     part = part->next) {
		for (int row = 0; part->row && row < part->num_rows; row++) {
			bitstr_t *cores = stock_row_cores(part, row, index);
			int busy = cores ? bit_set_count(cores) : 0;

			count += busy;
			if (busy ? !by_count
				 : cores && part->part_ptr == counted)
				hash = hash_add_bits(
					hash_add(hash, (uintptr_t) part),
					cores);
		}
	}
	return hash_add(hash, count);
}

/* gres_state.c: Slurm's records of GRES. Needs its job and node read locks. */

/* These add to a hash what the node has; and what jobs have taken of that. */
uint64_t gres_state_hash_config(uint64_t hash, const node_record_t *node);
uint64_t gres_state_hash_alloc(uint64_t hash, const node_record_t *node);

/* GPUs of all types: a node's, and those that a job has on its nth node. */
int64_t gres_state_gpus_of(const node_record_t *node);
int64_t gres_state_gpus_held(const job_record_t *job, int nth);

/* The fewest that a job needs on each of its nodes. */
int64_t gres_state_gpus_needed(const job_record_t *job);

/*
 * gres_price.c: Slurm's records of GRES, in the terms of a price. Needs its job
 * and node read locks.
 */

void gres_price_add_kind(const model_t *model, const node_record_t *node,
			 node_kind_t *kind);

/* Adds what the job asks for to a quote that has its kinds. */
void gres_price_add_asks(const job_record_t *job, quote_t *quote);

/* One node of a job. */
typedef struct {
	const model_t *model;
	const node_kind_t *kind;
	const rate_t *rate;
	int index; /* Slurm's */
	int nth; /* in the job */
} job_node_t;

/* These add what cons_tres has just selected; and what a started job has. */
void gres_price_allot_selected(const job_record_t *job, const job_node_t *node,
			       allotment_t *allotment);
void gres_price_allot_held(const job_record_t *job, const job_node_t *node,
			   allotment_t *allotment);

/*
 * license_list.c: Slurm's lists of licences, the cluster's and the jobs'. Needs
 * the job write lock.
 */

extern list_t *cluster_license_list;

#define LICENSE_UNEQUAL "strata/bf_licenses"

/* Of an item of that list, or of a job's. */
const char *license_name(const void *row);

/*
 * Makes the rows with the first names unlimited, and adds those of the second
 * that are missing. The second are by layer, and so are the arrays below.
 */
void license_rows_install(const names_t *unlimited, const names_t *layers);

/*
 * Slurm purges a reservation that is larger than its row. So while a layer is
 * below one, the row's total is the reservation's, and its deficit the excess.
 */
void license_rows_set_totals(const model_t *model, const int64_t *totals);
void license_rows_set_used(const model_t *model, const int64_t *used);

/*
 * For the strata command, in two fields that only remote licences use. A
 * layer's last_consumed gets its draw or INFINITE, and its last_update what
 * strays. The resource's own last_consumed gets the count of unmetered nodes.
 */
void license_row_set_load(int layer, int64_t measured, int64_t packed_stray);
void license_row_set_unmetered(const model_t *model, int nodes);

/* Puts those licences among the TRES that a pending job asks for. */
void license_offer(job_record_t *job, const names_t *names,
		   const uint32_t *totals);

/* Sets a started job's amount of one; 0 removes it. */
void license_set_entry(job_record_t *job, const char *name, uint32_t total,
		       bool is_counted);

/*
 * Makes the choice of a starting job that asks for one licence or another.
 * Slurm would drop every other entry when it makes it.
 */
void compat_settle_licence_choice(job_record_t *job);

/* The job's saved string of what it was given; NULL if this Slurm has none. */
char **compat_licences_allocated(job_record_t *job);

/*
 * native_layers.c: These keep resources.yaml from Slurm's own parser: from the
 * reading that follows the select plugin's init, and from the one that follows
 * its node_init. The last lets Slurm see the files again.
 */
void compat_hide_first_reading(void);
void compat_hide_native_resources(void);
void compat_unhide_native_resources(void);

/* Takes over what Slurm's own layered resources recorded in a job. */
void compat_adopt_native_charge(model_t *model, job_record_t *job);

/*
 * check.c: Vendors patch Slurm, and keep its version number. Slurm's allocator
 * notes the size of each block, so the records that the daemon makes can be
 * compared with the source that Strata was built against. Call these during
 * start-up.
 */

/* Stops slurmctld if a record that every path reads has another size. */
void layout_require_records(void);

/* NULL, or the name of a structure that only the sampled search can't use. */
const char *layout_unknown_to_sampling(void);

/* cores.c: The cores and GRES of single nodes, through Slurm's own helpers. */

/* Sets the shape's needs: CPUs, and the GRES that count over the whole job. */
void cores_needs(const job_record_t *job, shape_t *shape);

/* Sets what a candidate gives toward those. False if it is of no use. */
bool cores_examine(topology_eval_t *eval, int index, uint32_t *tres_avail);

/* Of a node that has been examined. */
int cores_free_cpus(const topology_eval_t *eval, int index);

typedef enum {
	CORES_ASSIGNED,
	CORES_NODE_REFUSED,
	CORES_SEGMENT_TOO_POOR, /* for its share of the tasks */
	CORES_TOO_FEW,
} cores_result_t;

/*
 * Shares the job out over the nodes, which stand one segment after another,
 * equally between the segments. Leaves eval as cons_tres expects it.
 * cpus has what cores_examine() found, in the same order. After a failure other
 * nodes can be tried; *refused is the node to drop.
 */
cores_result_t cores_assign(topology_eval_t *eval, const ints_t *indexes,
			    const uint16_t *cpus, int segments, int *refused);

#endif
