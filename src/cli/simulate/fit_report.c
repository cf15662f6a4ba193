/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/simulate/simulate.h"

/* With no slope, nothing shows what part of the watts is the idle node's. */
static const char *key_of(const node_fit_t *kind, rate_term_t term)
{
	static const char *const keys[] = { "idle", "per_cpu", "per_gres" };

	return term == TERM_FIXED &&
			       kind->fit.rates[TERM_CPU] +
					       kind->fit.rates[TERM_GPU] <=
				       0
		       ? "per_node"
		       : keys[term];
}

static void print_doubts(const node_fit_t *kind)
{
	const double *rates = kind->fit.rates;

	if (rates[TERM_CPU] + rates[TERM_GPU] <= 0)
		puts("    # The jobs cannot tell idle from the other rates, so per_node is all of a busy node's draw.\n"
		     "    # Measure an idle node, and move that much from per_node to idle.");
	else if (rates[TERM_CPU] <= 0)
		puts("    # The jobs cannot tell per_cpu from the other rates, which include it.");
	else if (rates[TERM_GPU] <= 0 && kind->gpus)
		puts("    # The jobs cannot tell per_gres from the other rates, which include it.");
}

static void print_evidence(arena_t *arena, const node_fit_t *kind)
{
	printf("    # %d jobs ran on nodes with %s. %.0f%% drew more than these rates, and 95%% at most %.2f times as much.\n",
	       kind->count, plain(arena, kind->title),
	       100.0 * kind->fitted.above / kind->count, kind->ratio_p95);
	printf("    # Two standard errors are");
	for (int term = 0; term < RATE_TERMS; term++) {
		if (kind->fit.rates[term] > 0)
			printf("%s %.2f W for %s", term ? "," : "",
			       2 * kind->fit.errors[term], key_of(kind, term));
	}
	puts(".");
	print_doubts(kind);
	if (kind->given.jobs)
		printf("    # Against your present rates, %.0f%% drew more, and all together drew %.2f times their price.\n",
		       100.0 * kind->given.above / kind->given.jobs,
		       kind->given.drawn / kind->given.priced);
}

static void print_yaml(arena_t *arena, const fit_report_t *report)
{
	puts("  rates:");
	FOR_EACH (const node_fit_t, kind, report->kinds, report->count) {
		const double *rates = kind->fit.rates;

		if (!kind->count) {
			printf("    # No job with energy ran on %s alone.\n",
			       kind->node_list);
			continue;
		}
		print_evidence(arena, kind);
		printf("    - {nodes: [\"%s\"], %s: %.0f", kind->node_list,
		       key_of(kind, TERM_FIXED), rates[TERM_FIXED]);
		if (rates[TERM_CPU] > 0)
			printf(", per_cpu: %.2f", rates[TERM_CPU]);
		if (rates[TERM_GPU] > 0)
			printf(", per_gres: {gpu: %.0f}", rates[TERM_GPU]);
		puts("}");
	}
	if (report->unrecorded)
		printf("    # Left out: %d jobs with no energy.\n",
		       report->unrecorded);
	if (report->unplaced)
		printf("    # Left out: %d jobs with no NodeList of known nodes of one kind.\n",
		       report->unplaced);
	if (report->guessed)
		printf("    # %d jobs on part of a node are taken to have been alone there; NodeList and Start would tell.\n",
		       report->guessed);
}

static void put_verdict(json_object *object, const verdict_on_rates_t *verdict)
{
	put_real(object, "share_above", (double) verdict->above / verdict->jobs,
		 true);
	put_real(object, "drawn_over_priced", verdict->drawn / verdict->priced,
		 true);
}

static void put_kind(json_object *object, const node_fit_t *kind)
{
	put_text(object, "nodes", kind->node_list);
	put_number(object, "jobs", kind->count);
	if (!kind->count)
		return;
	for (int term = 0; term < RATE_TERMS; term++) {
		json_object *rate;

		if (kind->fit.rates[term] <= 0)
			continue;
		rate = put_object(object, key_of(kind, term));
		put_real(rate, "watts", kind->fit.rates[term], true);
		put_real(rate, "standard_error", kind->fit.errors[term], true);
	}
	put_real(object, "ratio_p95", kind->ratio_p95, true);
	put_verdict(put_object(object, "fitted"), &kind->fitted);
	if (kind->given.jobs)
		put_verdict(put_object(object, "given"), &kind->given);
}

void fit_print(const command_t *command, const fit_report_t *report)
{
	json_object *json, *kinds;

	if (!command->json) {
		print_yaml(command->arena, report);
		return;
	}
	json = report_create();
	put_number(json, "unrecorded", report->unrecorded);
	put_number(json, "unplaced", report->unplaced);
	put_number(json, "taken_as_alone", report->guessed);
	kinds = put_list(json, "kinds");
	FOR_EACH (const node_fit_t, kind, report->kinds, report->count)
		put_kind(append_object(kinds), kind);
	report_print(json);
}
