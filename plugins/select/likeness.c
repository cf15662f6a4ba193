/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "select/likeness.h"

#include "common/bits.h"
#include "src/plugins/select/cons_tres/node_data.h"
#include "src/plugins/select/cons_tres/part_data.h"

#define SLOTS (4 * MOST_CLASSES)

/*
 * Hardware changes rarely, and with no hook. Samples are always read afresh and
 * cons_tres examines the chosen nodes, so a stale entry only delays a job.
 */
#define HARDWARE_SECONDS 10

typedef struct {
	uint64_t hash;
	time_t read;
} hardware_t;

typedef struct {
	const call_t *call;
	survey_t *survey;
	const node_use_record_t *usage; /* NULL: as if idle */
	part_res_record_t *parts;
	bool counts_suffice;
	time_t now;
	uint64_t keys[SLOTS];
	int16_t classes[SLOTS]; /* plus one */
} sorter_t;

static hardware_t *hardware;
static uint32_t *block_owners; /* job ids */
static int block_owner_count;

void likeness_forget(void)
{
	xfree(hardware);
}

void likeness_note_job(const job_record_t *job)
{
	if (!job->job_resrcs || !(job->job_resrcs->whole_node & WHOLE_TOPO))
		return;
	xrecalloc(block_owners, block_owner_count + 1, sizeof(uint32_t));
	block_owners[block_owner_count++] = job->job_id;
}

static bool some_job_owns_blocks(void)
{
	while (block_owner_count) {
		const job_record_t *job =
			find_job_record(block_owners[block_owner_count - 1]);

		if (job && (IS_JOB_RUNNING(job) || IS_JOB_SUSPENDED(job)))
			return true;
		block_owner_count--;
	}
	return false;
}

static int shares_cores_or_owns_blocks(void *item, void *unused)
{
	const part_record_t *part = item;

	(void) unused;
	return (part->max_share & ~SHARED_FORCE) > 1 ||
	       (part->flags & PART_FLAG_EXCLUSIVE_TOPO);
}

/* Where cores are shared, cons_tres tries several views of a node in turn. */
bool likeness_applies(const call_t *call)
{
	const job_record_t *job = call->job;
	const resv_exc_t *reserved = call->reserved;

	return job->part_ptr && call->max_nodes &&
	       !(job->part_ptr->max_share & SHARED_FORCE) &&
	       !job->details->job_size_bitmap && !job->details->arbitrary_tpn &&
	       !(slurm_conf.preempt_mode & PREEMPT_MODE_GANG) &&
	       !IS_JOB_WHOLE_TOPO(job) &&
	       !(reserved && (reserved->exc_cores || reserved->gres_list_exc ||
			      reserved->gres_list_inc)) &&
	       !list_find_first(part_list, shares_cores_or_owns_blocks, NULL) &&
	       !some_job_owns_blocks();
}

static uint64_t mix(uint64_t hash, uint64_t value)
{
	hash = (hash ^ value) * 0x9e3779b97f4a7c15ULL;
	return hash ^ (hash >> 29);
}

static uint64_t mix_bits(uint64_t hash, bitstr_t *bitmap)
{
	for (int i = 0; bitmap && i < bits_word_count(bitmap); i++)
		hash = mix(hash, bits_word(bitmap, i));
	return mix(hash, !bitmap);
}

static int mix_gres(void *item, void *context)
{
	const gres_state_t *gres = item;
	const gres_node_state_t *state = gres->gres_data;
	uint64_t *hash = context;

	*hash = mix(mix(mix(*hash, gres->plugin_id), state->gres_cnt_avail),
		    state->no_consume);
	for (int i = 0; i < state->type_cnt; i++)
		*hash = mix(mix(*hash, state->type_id[i]),
			    state->type_cnt_avail[i]);
	for (int i = 0; i < state->topo_cnt; i++) {
		*hash = mix(mix(*hash, state->topo_type_id[i]),
			    state->topo_gres_cnt_avail[i]);
		*hash = mix_bits(*hash, state->topo_core_bitmap
						? state->topo_core_bitmap[i]
						: NULL);
	}
	return 0;
}

static uint64_t read_hardware(const node_record_t *node)
{
	uint64_t hash = mix(mix(1, node->real_memory), node->mem_spec_limit);

	hash = mix(hash, (uint64_t) node->cpus << 48 |
				 (uint64_t) node->cpus_efctv << 32 |
				 (uint64_t) node->tot_cores << 16 |
				 node->tot_sockets);
	hash = mix(hash, (uint64_t) node->boards << 48 |
				 (uint64_t) node->tpc << 32 |
				 (uint64_t) node->core_spec_cnt << 16 |
				 node->res_cores_per_gpu);
	hash = mix_bits(mix_bits(hash, node->node_spec_bitmap),
			node->gpu_spec_bitmap);
	if (node->gres_list)
		list_for_each_ro(node->gres_list, mix_gres, &hash);
	return hash;
}

static bool is_set(uint16_t option)
{
	return option && option != NO_VAL16 && option != INFINITE16;
}

/* Whether the number of a node's free cores matters, but not which they are. */
static bool counts_suffice(const job_record_t *job)
{
	const multi_core_data_t *layout = job->details->mc_ptr;
	const part_record_t *part = job->part_ptr;

	return !job->gres_list_req && job->details->core_spec == NO_VAL16 &&
	       !((slurm_conf.select_type_param | part->cr_type) &
		 COMPAT_SOCKET) &&
	       part->max_cpus_per_node == INFINITE &&
	       part->max_cpus_per_socket == INFINITE &&
	       !(layout && (is_set(layout->sockets_per_node) ||
			    is_set(layout->cores_per_socket) ||
			    is_set(layout->ntasks_per_socket) ||
			    is_set(layout->ntasks_per_board)));
}

static int busy_cores(const sorter_t *sorter, int index)
{
	int count = 0;

	for (const part_res_record_t *part = sorter->parts; part;
	     part = part->next) {
		for (int i = 0; part->row && i < part->num_rows; i++) {
			bitstr_t *cores =
				part->row[i].row_bitmap
					? part->row[i].row_bitmap[index]
					: NULL;

			count += cores ? bit_set_count(cores) : 0;
		}
	}
	return count;
}

/* The free memory, in the units that the job asks for and up to what it can
 * use. */
static uint64_t usable_memory(const job_record_t *job,
			      const node_record_t *node, uint64_t taken)
{
	uint64_t asked = job->details->pn_min_memory & ~MEM_PER_CPU;
	uint64_t total = node->real_memory - node->mem_spec_limit;
	uint64_t most =
		job->details->pn_min_memory & MEM_PER_CPU ? UINT16_MAX : 1;

	if (!asked || taken > total)
		return taken > 0;
	return 2 + MIN((total - taken) / asked, most);
}

static void refresh_hardware(const sorter_t *sorter, int index)
{
	hardware[index] =
		(hardware_t){ read_hardware(node_record_table_ptr[index]),
			      sorter->now };
}

static uint64_t key_of(sorter_t *sorter, int index)
{
	const node_use_record_t *use =
		sorter->usage ? &sorter->usage[index] : NULL;
	const node_record_t *node = node_record_table_ptr[index];
	uint64_t key;

	if (sorter->now - hardware[index].read >= HARDWARE_SECONDS ||
	    sorter->now < hardware[index].read)
		refresh_hardware(sorter, index);
	key = hardware[index].hash;
	if (!use)
		return key;
	if (bits_test(cg_node_bitmap, index))
		return mix(key, index);
	if (!use->node_state && !use->alloc_memory &&
	    bits_test(idle_node_bitmap, index) &&
	    !(use->jobs && list_count(use->jobs)))
		return key;
	if (!sorter->counts_suffice || node->node_spec_bitmap ||
	    node->gpu_spec_bitmap || node->sus_job_cnt)
		return mix(key, index);
	key = mix(key, (uint64_t) busy_cores(sorter, index) << 32 |
			       (uint64_t) MIN(use->node_state, 1) << 31 |
			       (uint64_t) (use->node_state >= NODE_CR_RESERVED)
				       << 30);
	return mix(key,
		   usable_memory(sorter->call->job, node, use->alloc_memory));
}

/* Returns NONE if that would be one class too many. */
static int class_for(sorter_t *sorter, uint64_t key, int index)
{
	survey_t *survey = sorter->survey;
	unsigned slot = key % SLOTS;

	while (sorter->classes[slot] && sorter->keys[slot] != key)
		slot = (slot + 1) % SLOTS;
	if (!sorter->classes[slot] && survey->class_count < MOST_CLASSES) {
		survey->samples[survey->class_count++] = index;
		sorter->keys[slot] = key;
		sorter->classes[slot] = (int16_t) survey->class_count;
	}
	return sorter->classes[slot] - 1;
}

static void read_usage(sorter_t *sorter)
{
	static node_use_record_t **usage;
	static part_res_record_t **parts;
	static void (*rebuild_rows)(part_res_record_t *);

	if (!usage) {
		usage = strata_select_stock("select_node_usage");
		parts = strata_select_stock("select_part_record");
		*(void **) &rebuild_rows =
			strata_select_stock("part_data_rebuild_rows");
	}
	sorter->usage = *usage;
	sorter->parts = *parts;
	rebuild_rows(*parts);
}

/* Asks early for what key_of() will read of a busy node, which is scattered. */
static void fetch_ahead(const sorter_t *sorter, int index)
{
	const node_record_t *node = node_record_table_ptr[index];

	if (!sorter->usage || bits_test(idle_node_bitmap, index))
		return;
	__builtin_prefetch(&node->node_spec_bitmap);
	__builtin_prefetch(&node->gpu_spec_bitmap);
	__builtin_prefetch(&node->sus_job_cnt);
	__builtin_prefetch(&node->real_memory);
	__builtin_prefetch(&node->mem_spec_limit);
	for (const part_res_record_t *part = sorter->parts; part;
	     part = part->next) {
		if (part->row && part->row->row_bitmap)
			__builtin_prefetch(part->row->row_bitmap[index]);
	}
}

static void list_members(survey_t *survey)
{
	survey->members = xmalloc_nz((bit_set_count(survey->candidates) + 1) *
				     sizeof(member_t));
	survey->count = survey->class_count = 0;
	for (bits_t bits = bits_of(survey->candidates); bits_next(&bits);) {
		if (node_record_table_ptr[bits.at])
			survey->members[survey->count++].index = bits.at;
	}
}

static bool samples_are_current(const sorter_t *sorter)
{
	for (int i = 0; i < sorter->survey->class_count; i++) {
		int index = sorter->survey->samples[i];
		uint64_t before = hardware[index].hash;

		refresh_hardware(sorter, index);
		if (hardware[index].hash != before) {
			likeness_forget();
			return false;
		}
	}
	return true;
}

bool likeness_sort(const call_t *call, bool as_if_idle, survey_t *survey)
{
	sorter_t sorter = { .call = call,
			    .survey = survey,
			    .now = time(NULL),
			    .counts_suffice = counts_suffice(call->job) };
	uint64_t last_key = 0;
	int class = NONE;

	if (!hardware)
		hardware = xcalloc(node_record_count, sizeof(*hardware));
	if (!as_if_idle)
		read_usage(&sorter);
	list_members(survey);
	for (int i = 0; i < survey->count; i++) {
		member_t *member = &survey->members[i];
		uint64_t key;

		if (i + FETCH_AHEAD < survey->count)
			fetch_ahead(&sorter, member[FETCH_AHEAD].index);
		key = key_of(&sorter, member->index);
		if (key != last_key || class == NONE)
			class = class_for(&sorter, key, member->index);
		if (class == NONE)
			return false;
		last_key = key;
		member->class = class;
	}
	return samples_are_current(&sorter);
}
