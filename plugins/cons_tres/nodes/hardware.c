/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/nodes/nodes.h"

#define REVIEWS_A_ROUND 10

static hardware_t hardware;
static int next_reviewed;

static uint64_t hash_of(const node_record_t *node)
{
	uint64_t hash =
		hash_add(hash_add(1, node->real_memory), node->mem_spec_limit);

	hash = hash_add(hash, (uint64_t) node->cpus << 48 |
				      (uint64_t) node->cpus_efctv << 32 |
				      (uint64_t) node->tot_cores << 16 |
				      node->tot_sockets);
	hash = hash_add(hash, (uint64_t) node->boards << 48 |
				      (uint64_t) node->tpc << 32 |
				      (uint64_t) node->core_spec_cnt << 16 |
				      node->res_cores_per_gpu);
	hash = hash_add_bits(hash_add_bits(hash, node->node_spec_bitmap),
			     node->gpu_spec_bitmap);
	hash = gres_state_hash_config(hash, node);
	return hash << 1 | (node->node_spec_bitmap || node->gpu_spec_bitmap);
}

static void read_nodes(int first, int count)
{
	int end = MIN(first + count, MIN(hardware.count, node_record_count));

	for (int i = first; i < end; i++) {
		const node_record_t *node = node_record_table_ptr[i];
		uint64_t before = hardware.hashes[i];

		if (!node)
			continue;
		hardware.hashes[i] = hash_of(node);
		hardware.generation += hardware.hashes[i] != before;
		hardware.memory[i] = node->real_memory - node->mem_spec_limit;
	}
}

const hardware_t *hardware_get(void)
{
	if (hardware.count != node_record_count) {
		hardware_forget();
		hardware.count = node_record_count;
		hardware.hashes = xcalloc(hardware.count, sizeof(uint64_t));
		hardware.memory = xcalloc(hardware.count, sizeof(uint64_t));
		read_nodes(0, hardware.count);
	}
	return &hardware;
}

bool hardware_verify(int index)
{
	if (hardware.hashes[index] == hash_of(node_record_table_ptr[index]))
		return true;
	hardware_forget();
	return false;
}

bool hardware_is_kept(void)
{
	return hardware.count;
}

void hardware_review(void)
{
	int count = (int) divide_up(hardware.count, REVIEWS_A_ROUND);

	if (next_reviewed >= hardware.count)
		next_reviewed = 0;
	read_nodes(next_reviewed, count);
	next_reviewed += count;
}

void hardware_forget(void)
{
	xfree(hardware.hashes);
	xfree(hardware.memory);
	hardware.count = 0;
	hardware.generation++;
}
