/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "topology/internal.h"
#include "compat/layout/layout.h"
#include "config/lint/lint.h"
#include "topology/topology.h"

#include <pthread.h>

typedef struct {
	arena_t *arena;
	int *ids; /* by Slurm's index */
	int *indexes; /* by the model's id */
	int id_count;
	names_t bitmap_keys;
	bitstr_t **bitmaps;
} binding_t;

site_t site;

static pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static loaded_t loaded;
static bool has_state;
static bool has_warned;
static bool current;
static bool has_started;
static binding_t binding;

void site_lock(void)
{
	slurm_mutex_lock(&mutex);
}

void site_unlock(void)
{
	slurm_mutex_unlock(&mutex);
}

static void log_diags(diags_t *diags)
{
	for (int i = 0; i < diags->count; i++) {
		if (diags->at[i].is_error)
			error("%s", diag_format(diags, &diags->at[i]));
		else
			info("%s", diag_format(diags, &diags->at[i]));
	}
}

static void report_failure(diags_t *diags)
{
	if (running_in_slurmctld() || running_in_slurmd())
		log_diags(diags);
	if (!running_in_slurmctld())
		return;
	if (!site.model)
		fatal("Strata: the configuration has %d error%s, listed above",
		      diags->errors, diags->errors == 1 ? "" : "s");
	error("Strata: keeping the configuration that was read earlier");
	loaded.facts.fault =
		"the files had errors at the takeover; see slurmctld's log";
}

model_t *site_load(void)
{
	loaded_t fresh;

	if (current)
		return site.model;
	current = true;
	if (running_in_slurmctld())
		compat_unhide_native_resources();
	fresh = load_files(has_state);
	if (!fresh.model) {
		report_failure(fresh.diags);
		diags_destroy(fresh.diags);
		if (!site.model)
			site.model = model_create();
		return site.model;
	}
	site_nodes_changed();
	model_destroy(site.model);
	diags_destroy(loaded.diags);
	loaded = fresh;
	has_warned = false;
	site.loads++;
	return site.model = fresh.model;
}

bool site_avoids_stock_file(void)
{
	return loaded.facts.fault || xstrcmp(loaded.files.resources_yaml,
					     loaded.files.stock_resources);
}

snapshot_t site_snapshot(void)
{
	snapshot_facts_t facts = loaded.facts;

	if (!loaded.files.sources)
		return (snapshot_t) { 0 };
	facts.host = NULL;
	facts.reach = slurm_conf.private_data & PRIVATE_DATA_NODES ? NULL
								   : site.reach;
	return snapshot_write(&loaded.files, &facts);
}

void site_expire(void)
{
	current = false;
}

void site_end_startup(void)
{
	has_started = true;
	load_save(&loaded);
}

void site_begin_startup(void)
{
	if (has_started || (running_in_slurmctld() && !has_state))
		site_expire();
	has_state = running_in_slurmctld();
	has_started = false;
}

void site_report_warnings(void)
{
	names_t cluster = { .arena = arena_create() };
	node_record_t *node;

	for (int i = 0; (node = next_node(&i)); i++)
		names_add(&cluster, node->name);
	for (int i = 0; i < site.model->topology_count; i++)
		topology_index(&site.model->topologies[i],
			       site.model->nodes.count);
	if (!has_warned) {
		config_check_nodes(site.model, &cluster, loaded.diags);
		log_diags(loaded.diags);
	}
	if (loaded.facts.fault)
		error("Strata: the resource file has errors, so the last good one stays in force; mend them, and reconfigure");
	has_warned = true;
	arena_destroy(cluster.arena);
}

void site_nodes_changed(void)
{
	for (int i = 0; i < binding.bitmap_keys.count; i++)
		FREE_NULL_BITMAP(binding.bitmaps[i]);
	arena_destroy(binding.arena);
	binding = (binding_t) { 0 };
}

topology_t *site_topology(const char *name)
{
	model_t *model = site.model ? site.model : site_load();
	topology_t *topology = model_topology(model, name);

	if (!topology || (topology->kind != TOPOLOGY_TREE &&
			  topology->kind != TOPOLOGY_BLOCK))
		return NULL;
	topology_index(topology, model->nodes.count);
	return topology;
}

static void bind_nodes(void)
{
	const names_t *names = &site.model->nodes;

	if (binding.arena)
		return;
	binding.arena = binding.bitmap_keys.arena = arena_create();
	binding.ids = ARENA_NEW(binding.arena, int, node_record_count);
	binding.indexes = ARENA_NEW(binding.arena, int, names->count);
	binding.id_count = names->count;
	for (int id = 0; id < names->count; id++)
		binding.indexes[id] = NONE;
	for (int i = 0; i < node_record_count; i++) {
		const node_record_t *node = node_record_table_ptr[i];
		int id = node && node->name ? names_find(names, node->name)
					    : NONE;

		binding.ids[i] = id;
		if (id != NONE)
			binding.indexes[id] = i;
	}
}

const int *site_node_ids(void)
{
	bind_nodes();
	return binding.ids;
}

ints_t site_nodes_in(bitstr_t *bitmap)
{
	const int *ids = site_node_ids();
	ints_t nodes = { xcalloc(bit_set_count(bitmap) + 1, sizeof(int)), 0 };

	for (int i = 0; next_node_bitmap(bitmap, &i); i++)
		nodes.at[nodes.count++] = ids[i];
	return nodes;
}

static int index_of(int id)
{
	return id < binding.id_count ? binding.indexes[id] : NONE;
}

void site_set_bits(const ints_t *nodes, bitstr_t *bitmap)
{
	bind_nodes();
	for (int i = 0; i < nodes->count; i++) {
		if (index_of(nodes->at[i]) != NONE)
			bit_set(bitmap, index_of(nodes->at[i]));
	}
}

int site_count_bits(const ints_t *nodes, bitstr_t *bitmap)
{
	int count = 0;

	bind_nodes();
	for (int i = 0; i < nodes->count; i++) {
		int index = index_of(nodes->at[i]);

		count += index != NONE && (!bitmap || bit_test(bitmap, index));
	}
	return count;
}

bitstr_t **site_kept_bitmap(const char *key)
{
	int id;

	bind_nodes();
	id = names_find(&binding.bitmap_keys, key);
	if (id != NONE)
		return &binding.bitmaps[id];
	binding.bitmaps =
		arena_grow(binding.arena, binding.bitmaps,
			   binding.bitmap_keys.count, sizeof(bitstr_t *));
	return &binding.bitmaps[names_add(&binding.bitmap_keys, key)];
}
