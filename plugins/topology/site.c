/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "topology/site.h"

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
static diags_t *warnings;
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

/* Node records do not exist yet when the files are first read. */
static slurm_names_t read_slurm_names(arena_t *arena)
{
	slurm_names_t names = slurm_names_create(arena);
	slurm_conf_nodeset_t **sets;
	slurm_conf_node_t **lines;

	for (int i = 0, count = slurm_conf_nodename_array(&lines); i < count;
	     i++) {
		slurm_names_add_nodes(&names, lines[i]->nodenames,
				      lines[i]->hostnames);
		slurm_names_add_gres(&names, lines[i]->gres);
	}
	slurm_names_add_gres(&names, slurm_conf.gres_plugins);
	for (int i = 0, count = slurm_conf_nodeset_array(&sets); i < count; i++)
		names_add(&names.nodesets, sets[i]->name);
	return names;
}

static model_t *read_files(diags_t *diags)
{
	arena_t *arena = arena_create();
	slurm_names_t names = running_in_slurmctld() || running_in_slurmd()
				      ? read_slurm_names(arena)
				      : slurm_names_create(arena);
	char *conf = get_extra_conf_path("topology.conf");
	char *yaml = get_extra_conf_path("topology.yaml");
	char *resources = get_extra_conf_path("resources.yaml");
	char *own = get_extra_conf_path(OWN_RESOURCES);
	config_files_t files = {
		.topology_conf = conf,
		.topology_yaml = config_if_present(yaml),
		.conf_use = config_conf_use(slurm_conf.topology_plugin),
		.slurm_names = &names,
	};
	model_t *model;

	if (running_in_slurmctld()) {
		config_choose_resources(&files, own, resources);
		files.sources = sources_create(arena);
	}
	if ((model = config_load(&files, diags)) && files.sources) {
		xfree(site.snapshot.at);
		site.snapshot = snapshot_write(&files);
	}
	xfree(own);
	xfree(conf);
	xfree(yaml);
	xfree(resources);
	arena_destroy(arena);
	return model;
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
}

model_t *site_load(void)
{
	diags_t *diags;
	model_t *model;

	if (current)
		return site.model;
	current = true;
	diags = diags_create();
	model = read_files(diags);
	if (!model) {
		report_failure(diags);
		diags_destroy(diags);
		if (!site.model)
			site.model = model_create();
		return site.model;
	}
	site_nodes_changed();
	model_destroy(site.model);
	diags_destroy(warnings);
	warnings = diags;
	return site.model = model;
}

void site_expire(void)
{
	current = false;
}

void site_end_startup(void)
{
	has_started = true;
}

void site_begin_startup(void)
{
	if (has_started)
		site_expire();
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
	if (warnings) {
		config_check_nodes(site.model, &cluster, warnings);
		log_diags(warnings);
	}
	diags_destroy(warnings);
	warnings = NULL;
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
