/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * From 25.05 on, slurmctld has layered resources of its own. It reads
 * resources.yaml a second time just after select_p_node_init(), and builds on
 * that reading alone. If it finds no file then, its own code has nothing to
 * validate, refuse or charge, and start-up goes on as it does on 24.11.
 */
#include "compat/compat.h"

#if SLURM_SINCE(25, 5)

#include "ledger/licence.h"
#include "ledger/record.h"
#include "util/hosts.h"

static char *real_conf;

void compat_hide_native_resources(void)
{
	char *nowhere;

	if (real_conf || !getenv("SLURM_CONF"))
		return;
	/* Slurm looks for its other files beside this one. */
	nowhere = get_extra_conf_path(".strata-has-resources.yaml/slurm.conf");
	real_conf = xstrdup(getenv("SLURM_CONF"));
	setenv("SLURM_CONF", nowhere, 1);
	xfree(nowhere);
}

void compat_unhide_native_resources(void)
{
	if (real_conf)
		setenv("SLURM_CONF", real_conf, 1);
	xfree(real_conf);
}

static int layer_named_by(model_t *model, int resource, const char *nodes)
{
	int64_t allowance = model->nodes.count;
	ints_t ids = { 0 };

	if (hosts_expand(nodes, &model->nodes, &ids, &allowance))
		return NONE;
	ints_to_set(&ids);
	return model_layer_with(model, resource, &ids);
}

/* The job's allocation reads like "lic(n[1-4]):2", naming its MODE_1 layer. */
void compat_adopt_native_charge(model_t *model, job_record_t *job)
{
	char *rest = job->licenses_allocated, *plain = NULL, *record, *comment;
	request_t request = { 0 };
	charge_t charge = { 0 };
	licence_t item;

	if (!rest || !strchr(rest, '('))
		return;
	while (licence_next(&rest, &item)) {
		int id = names_find(&model->resource_names, item.name);
		int amount =
			item.value ? (int) strtol(item.value, NULL, 10) : 1;
		int layer = NONE;

		xstrfmtcat(plain, "%s%s:%d", plain ? ";" : "", item.name,
			   amount);
		if (id != NONE && item.nodes &&
		    model->resources[id].mode == MODE_1)
			layer = layer_named_by(model, id, item.nodes);
		if (layer == NONE || request.count == MOST_NAMED)
			continue;
		request.at[request.count++] =
			(demand_t) { id, amount, false, layer };
		charge_add_layer(model, &charge, layer, amount);
	}
	xfree(job->licenses_allocated);
	job->licenses_allocated = plain;
	record = record_charged(model, &request, &(ints_t) { 0 }, &charge);
	comment = record_splice(job->system_comment, record);
	xfree(job->system_comment);
	job->system_comment = comment;
	xfree(record);
	charge_clear(&charge);
}

#else

void compat_hide_native_resources(void)
{
}

void compat_unhide_native_resources(void)
{
}

void compat_adopt_native_charge(model_t *model, job_record_t *job)
{
	(void) model;
	(void) job;
}

#endif
