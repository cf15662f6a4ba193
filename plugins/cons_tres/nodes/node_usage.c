/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/nodes/nodes.h"

/* Ids of the few jobs whose effect on nodes the records do not show. */
static ints_t block_owners, suspended;

static bool is_on_nodes(const job_record_t *job)
{
	return job && job->node_bitmap &&
	       (IS_JOB_RUNNING(job) || IS_JOB_SUSPENDED(job));
}

static void drop_ended(ints_t *jobs)
{
	int kept = 0;

	for (int i = 0; i < jobs->count; i++) {
		if (is_on_nodes(find_job_record(jobs->at[i])))
			jobs->at[kept++] = jobs->at[i];
	}
	jobs->count = kept;
	ints_to_set(jobs);
}

static void remember(ints_t *jobs, const job_record_t *job)
{
	if (!(jobs->count & (jobs->count - 1)))
		drop_ended(jobs);
	*XPUSH(jobs->at, jobs->count) = (int) job->job_id;
}

void node_usage_note_start(const job_record_t *job)
{
	if (job->job_resrcs && (job->job_resrcs->whole_node & WHOLE_TOPO))
		remember(&block_owners, job);
	if (IS_JOB_SUSPENDED(job))
		node_usage_note_suspension(job);
}

void node_usage_note_suspension(const job_record_t *job)
{
	remember(&suspended, job);
}

bool node_usage_blocks_are_owned(void)
{
	while (block_owners.count &&
	       !is_on_nodes(find_job_record(
		       block_owners.at[block_owners.count - 1])))
		block_owners.count--;
	return block_owners.count;
}

/* Slurm calls these nodes idle, though their memory and GRES are taken. */
static void add_suspended(bitstr_t *nodes)
{
	drop_ended(&suspended);
	for (int i = 0; i < suspended.count; i++) {
		const job_record_t *job = find_job_record(suspended.at[i]);

		if (IS_JOB_SUSPENDED(job))
			bit_or(nodes, job->node_bitmap);
	}
}

static bool is_set(uint16_t option)
{
	return option && option != NO_VAL16 && option != INFINITE16;
}

/* Whether the number of a node's free cores matters, but not which they are. */
static bool counts_suffice(const job_record_t *job)
{
	const multi_core_data_t *layout = job->details->mc_ptr;

	return !job->gres_list_req && job->details->core_spec == NO_VAL16 &&
	       !stock_counts_by_partition(job) &&
	       !(layout && (is_set(layout->sockets_per_node) ||
			    is_set(layout->cores_per_socket) ||
			    is_set(layout->ntasks_per_socket) ||
			    is_set(layout->ntasks_per_board)));
}

void node_usage_open(node_usage_t *usage, const job_record_t *job)
{
	*usage = (node_usage_t) { .job = job,
				  .hardware = hardware_get(),
				  .stock = stock_usage_open(),
				  .unused = bit_copy(idle_node_bitmap),
				  .peculiar = bit_copy(cg_node_bitmap),
				  .counts_suffice = counts_suffice(job),
				  .by_partition =
					  stock_counts_by_partition(job) };
	add_suspended(usage->peculiar);
	bit_and_not(usage->unused, usage->peculiar);
	if (usage->by_partition)
		bit_clear_all(usage->unused);
}

void node_usage_close(node_usage_t *usage)
{
	FREE_NULL_BITMAP(usage->unused);
	FREE_NULL_BITMAP(usage->peculiar);
}

bool node_usage_verify_unused(node_usage_t *usage, int index)
{
	if (!stock_usage_sharing(&usage->stock, index) &&
	    !stock_usage_memory(&usage->stock, index))
		return true;
	bit_clear(usage->unused, index);
	return false;
}

/* The free memory, in the job's units and up to what it can use. */
static uint64_t usable_memory(const job_record_t *job, uint64_t total,
			      uint64_t taken)
{
	uint64_t asked = job->details->pn_min_memory & ~MEM_PER_CPU;

	if (!asked || taken > total)
		return taken > 0;
	if (!(job->details->pn_min_memory & MEM_PER_CPU))
		return 2 + (total - taken >= asked);
	return 2 + MIN((total - taken) / asked, UINT16_MAX);
}

uint64_t node_usage_key(const node_usage_t *usage, int index)
{
	uint64_t hardware = usage->hardware->hashes[index];
	uint64_t memory = stock_usage_memory(&usage->stock, index);
	bool by_count =
		usage->counts_suffice && !(hardware & HARDWARE_SPECIALISED);
	uint64_t key =
		hash_add(hardware, stock_usage_sharing(&usage->stock, index));

	key = stock_usage_hash_cores(&usage->stock, index, key, by_count,
				     usage->by_partition ? usage->job->part_ptr
							 : NULL);
	if (bits_test(usage->peculiar, index))
		key = hash_add(key, index + 1);
	if (by_count)
		return hash_add(key,
				usable_memory(usage->job,
					      usage->hardware->memory[index],
					      memory));
	return hash_add(
		gres_state_hash_alloc(key, node_record_table_ptr[index]),
		memory);
}
