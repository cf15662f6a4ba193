/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The topology entry points from Slurm 25.05 on. Each topology's private
 * context is Slurm's own record of it, which has its name.
 */
#include "entry/topology.h"

#include "src/common/slurm_protocol_pack.h"
#include "src/common/strnatcmp.h"

const bool supports_exclusive_topo = PLUGIN_KIND == TOPOLOGY_BLOCK;

int init(void)
{
	strata_topology_loaded(PLUGIN_KIND);
	return SLURM_SUCCESS;
}

int topology_p_build_config(topology_ctx_t *context)
{
	context->plugin_ctx = context;
	strata_topology_build();
	return SLURM_SUCCESS;
}

int topology_p_destroy_config(topology_ctx_t *context)
{
	context->plugin_ctx = NULL;
	return SLURM_SUCCESS;
}

static void set_text(char **field, const char *text)
{
	xfree(*field);
	*field = xstrdup(text);
}

/* Keeps what scontrol show topoconf prints in step with a changed unit. */
static void update_config(void *config, int id, const unit_t *unit,
			  const char *nodes)
{
	topology_block_config_t *blocks = config;
	topology_tree_config_t *tree = config;

	if (PLUGIN_KIND == TOPOLOGY_BLOCK) {
		if (id < blocks->config_cnt)
			set_text(&blocks->block_configs[id].nodes, nodes);
		return;
	}
	if (id >= tree->config_cnt) {
		tree->config_cnt = id + 1;
		xrecalloc(tree->switch_configs, tree->config_cnt,
			  sizeof(*tree->switch_configs));
	}
	set_text(&tree->switch_configs[id].switch_name, unit->name);
	set_text(&tree->switch_configs[id].switches, unit->children_text);
	set_text(&tree->switch_configs[id].nodes,
		 unit->children_text ? NULL : nodes);
}

int topology_p_add_rm_node(node_record_t *node, char *unit,
			   topology_ctx_t *context)
{
	return strata_topology_move(context->name, node, unit,
				    context->config ? update_config : NULL,
				    context->config);
}

bool topology_p_generate_node_ranking(topology_ctx_t *context)
{
	return strata_topology_rank_nodes(context->name, TOPOLOGY_BLOCK) ||
	       strata_topology_rank_nodes(context->name, TOPOLOGY_TREE);
}

int TOPOINFO(print)(void *rows, char *nodes, char *unit, char **out)
{
	*out = strata_topoinfo_print(PLUGIN_KIND, rows, nodes, unit);
	if (*out || PLUGIN_KIND == TOPOLOGY_FLAT)
		return SLURM_SUCCESS;
	if ((nodes && *nodes) || (unit && *unit))
		error("Topology information contains no %s%s%s%s%s",
		      PLUGIN_KIND == TOPOLOGY_TREE ? "switch" : "block",
		      unit ? " named " : "", unit ? unit : "",
		      nodes ? " with nodes " : "", nodes ? nodes : "");
	else
		error("No topology information available");
	return SLURM_SUCCESS;
}

#if SLURM_SINCE(25, 11)

void topology_p_get_topology_str(node_record_t *node, char **text,
				 topology_ctx_t *context)
{
	char *path = strata_topology_path(context->name, node);

	if (path)
		xstrfmtcat(*text, "%s%s:%s", *text ? "," : "", context->name,
			   path);
	xfree(path);
}

/* For blocks, a job's private data points to its list of segments. */
void topology_p_jobinfo_free(list_t **segments)
{
	if (segments)
		FREE_NULL_LIST(*segments);
	xfree(segments);
}

static void pack_segment(void *nodes, uint16_t protocol, buf_t *buffer)
{
	(void) protocol;
	packstr(nodes, buffer);
}

static int unpack_segment(void **nodes, uint16_t protocol, buf_t *buffer)
{
	(void) protocol;
	safe_unpackstr((char **) nodes, buffer);
	return SLURM_SUCCESS;
unpack_error:
	return SLURM_ERROR;
}

static void free_segment(void *nodes)
{
	xfree(nodes);
}

void topology_p_jobinfo_pack(list_t **segments, buf_t *buffer,
			     uint16_t protocol)
{
	if (PLUGIN_KIND == TOPOLOGY_BLOCK &&
	    protocol >= SLURM_25_11_PROTOCOL_VERSION)
		slurm_pack_list(segments ? *segments : NULL, pack_segment,
				buffer, protocol);
}

int topology_p_jobinfo_unpack(list_t ***segments, buf_t *buffer,
			      uint16_t protocol)
{
	if (PLUGIN_KIND != TOPOLOGY_BLOCK)
		return SLURM_SUCCESS;
	*segments = xmalloc(sizeof(list_t *));
	if (protocol >= SLURM_25_11_PROTOCOL_VERSION &&
	    !slurm_unpack_list(*segments, unpack_segment, free_segment, buffer,
			       protocol))
		return SLURM_SUCCESS;
	xfree(*segments);
	return SLURM_ERROR;
}

int topology_p_jobinfo_get(topology_jobinfo_type_t type, list_t **segments,
			   void *data)
{
	if (PLUGIN_KIND != TOPOLOGY_BLOCK)
		return ESLURM_NOT_SUPPORTED;
	if (!segments || type != TOPO_JOBINFO_SEGMENT_LIST)
		return SLURM_ERROR;
	*(list_t **) data = *segments;
	return SLURM_SUCCESS;
}

#endif

#if SLURM_SINCE(26, 5)

/* Slurm's short cut for one-node jobs ignores best fit and layers. */
bool topology_p_allow_one_node(void *context)
{
	(void) context;
	return PLUGIN_KIND == TOPOLOGY_FLAT && !strata_topology_has_demands();
}

int topology_p_eval_node(topology_eval_t *eval, int index)
{
	return strata_topology_test_node(eval, index);
}

typedef struct {
	const char *name;
	uint32_t position;
} named_t;

static int by_name(const void *a, const void *b)
{
	return strnatcmp(((const named_t *) a)->name,
			 ((const named_t *) b)->name);
}

static void rank_by_name(bitstr_t *nodes, uint32_t *ranks, uint32_t count)
{
	named_t *order = xcalloc(count, sizeof(*order));
	node_record_t *node;
	uint32_t at = 0;

	for (int i = 0; (node = next_node_bitmap(nodes, &i)); i++, at++)
		order[at] = (named_t) { node->name, at };
	qsort(order, at, sizeof(*order), by_name);
	while (at--)
		ranks[order[at].position] = at;
	xfree(order);
}

/* Orders a job's tasks. */
int topology_p_get_rank(bitstr_t *nodes, uint32_t **ranks, uint32_t *count,
			void *context)
{
	const topology_ctx_t *topology = context;
	const topology_flat_config_t *flat =
		PLUGIN_KIND == TOPOLOGY_FLAT && topology ? topology->config
							 : NULL;
	bool is_by_name = flat && flat->alpha_step_rank;

	*ranks = NULL;
	*count = 0;
	if (!nodes || (!is_by_name && PLUGIN_KIND == TOPOLOGY_FLAT) ||
	    !(*count = bit_set_count(nodes)))
		return SLURM_SUCCESS;
	*ranks = xcalloc(*count, sizeof(**ranks));
	if (PLUGIN_KIND == TOPOLOGY_FLAT)
		rank_by_name(nodes, *ranks, *count);
	else
		strata_topology_rank_tasks(NAME_IN(context), nodes,
					   TOPO_RANK_ID_SHIFT, *ranks);
	return SLURM_SUCCESS;
}

#endif
