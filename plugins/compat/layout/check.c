/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compat/layout/layout.h"

static void require_size(const char *name, void *record, size_t size)
{
	if (record && xsize(record) != size)
		fatal("Strata: this slurmctld's %s has %zu bytes, but %zu in the source that Strata was built against; rebuild Strata against this Slurm's own source, with its patches",
		      name, xsize(record), size);
}

static void *first_of(list_t *list)
{
	return list ? list_peek(list) : NULL;
}

/* Slurm's copy of an empty record has its size. The slack is for a longer. */
static void require_gres_records(void)
{
	gres_job_state_t *empty = xcalloc(2, sizeof(*empty));
	gres_job_state_t *copy = gres_job_state_dup(empty);
	const node_record_t *node;
	gres_state_t *gres = NULL;

	require_size("record of a job's GRES", copy, sizeof(*copy));
	gres_job_state_delete(copy);
	xfree(empty);
	for (int i = 0; !gres && (node = next_node(&i)); i++)
		gres = first_of(node->gres_list);
	require_size("GRES record", gres, sizeof(*gres));
	require_size("record of a node's GRES", gres ? gres->gres_data : NULL,
		     sizeof(gres_node_state_t));
}

void layout_require_records(void)
{
	job_record_t *job = job_record_create();
	int index = 0;

	require_size("job record", job, sizeof(*job));
	require_size("record of a job's details", job->details,
		     sizeof(*job->details));
	job_record_delete(job);
	require_size("node record", next_node(&index), sizeof(node_record_t));
	require_size("partition record", first_of(part_list),
		     sizeof(part_record_t));
	require_size("licence record", first_of(cluster_license_list),
		     sizeof(licenses_t));
	require_size("reservation record", first_of(resv_list),
		     sizeof(slurmctld_resv_t));
	require_gres_records();
}

const char *layout_unknown_to_sampling(void)
{
	if (!bits_check_layout())
		return "bitmap";
	if (*stock.nodes &&
	    xsize(*stock.nodes) !=
		    node_record_count * sizeof(node_use_record_t))
		return "record of a node's use";
	if (*stock.parts && xsize(*stock.parts) != sizeof(part_res_record_t))
		return "record of a partition's cores";
	return NULL;
}
