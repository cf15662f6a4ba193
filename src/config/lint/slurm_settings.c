/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "config/lint/lint.h"
#include "price/price.h"

/* Counts a list's items among the words. A plugin's type may stand before. */
static int count_among(diags_t *diags, const char *list, const char *words,
		       bool among)
{
	char *rest = arena_strdup(diags->arena, list);
	int count = 0;

	for (const char *item; (item = strsep(&rest, ", "));) {
		const char *slash = strrchr(item, '/');
		const char *spaced = arena_printf(diags->arena, " %s ",
						  slash ? slash + 1 : item);

		count += *item && !!strcasestr(words, spaced) == among;
	}
	return count;
}

static void check_meter(const metering_t *meter,
			const needed_settings_t *settings, diags_t *diags)
{
	int meters = count_among(diags, settings->energy_type, " none ", false);
	int whole = count_among(diags, settings->energy_type,
				" ipmi xcc ibmaem pm_counters ", true);

	if (!meter->by_nodes ||
	    (!meters && meter->readings && !meter->trust_after))
		return;
	if (!meters)
		diag_error(
			diags, meter->where,
			"meter needs AcctGatherEnergyType in slurm.conf; set it, as in acct_gather_energy/ipmi");
	else if (meter->trust_after && !whole)
		diag_error(
			diags, meter->where,
			"trust_after needs a meter of the whole node, and AcctGatherEnergyType sees only part; use ipmi, xcc, ibmaem or pm_counters");
	else if (whole && meters > 1)
		diag_warning(
			diags, meter->where,
			"Slurm adds up the plugins in AcctGatherEnergyType, so some watts count twice; keep only the one for the whole node");
	if (!settings->node_freq || strtol(settings->node_freq, NULL, 10) <= 0)
		diag_error(
			diags, meter->where,
			"meter needs AcctGatherNodeFreq in slurm.conf; set it to some seconds, such as 10");
}

static void check_enforce(where_t where, const needed_settings_t *settings,
			  diags_t *diags)
{
	/* Slurm adds Alloc to these. */
	if (!count_among(
		    diags, settings->prolog_flags,
		    " Alloc Contain NoHold X11 ForceRequeueOnFail RunInJob ",
		    true))
		diag_error(
			diags, where,
			"enforce needs PrologFlags=Alloc in slurm.conf, or a user's srun would tell a node its limits; add it");
	if (count_among(diags, settings->prolog_flags, " RunInJob ", true))
		diag_error(
			diags, where,
			"enforce cannot work with PrologFlags=RunInJob, which takes the prolog out of slurmd; remove one of the two");
	if (!count_among(diags, settings->prep_plugins, " strata ", true))
		diag_error(
			diags, where,
			"enforce needs Strata's plugin on the nodes; write PrEpPlugins=prep/script,prep/strata in slurm.conf");
	else if (!count_among(diags, settings->prep_plugins, " script ", true))
		diag_warning(
			diags, where,
			"PrEpPlugins lacks prep/script, so no Prolog or Epilog runs; add it");
}

void config_check_settings(const model_t *model,
			   const needed_settings_t *settings, diags_t *diags)
{
	int twice =
		license_string_find(settings->licences, &model->resource_names);

	if (twice != NONE)
		diag_error(
			diags, model->resources[twice].where,
			"%s is also in slurm.conf's Licenses; remove it from one of the two",
			model->resources[twice].name);
	if (model->meter.resource != NONE)
		check_meter(&model->meter, settings, diags);
	if (model->enforced != NONE)
		check_enforce(model->enforced_where, settings, diags);
	if (model->throttle.exempt_qos.count &&
	    !count_among(diags, settings->accounting_enforce, " qos all ",
			 true))
		diag_error(
			diags, model->throttle.where,
			"exempt_qos needs qos in slurm.conf's AccountingStorageEnforce, or any user could take such a QOS; add it");
}
