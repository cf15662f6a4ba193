/* SPDX-License-Identifier: GPL-2.0-or-later */
/* strata place: the controller's scheduler, asked about a job that may be. */
#include "cli/place/place.h"
#include "sched/sched.h"

typedef struct {
	view_t *view;
	whole_node_selector_t cluster;
	sched_job_t job;
	request_t charged; /* with what is only observed */
	node_portion_t portion;
	quote_t quote;
} question_t;

static bool read_shape(const command_t *command, shape_t *shape)
{
	char *top = arena_strdup(command->arena, command->nodes);
	const char *bottom = strsep(&top, "-");

	if (!bottom ||
	    !number_parse_count(bottom, MOST_NODES, &shape->min_nodes) ||
	    !number_parse_count(top ? top : bottom, MOST_NODES,
				&shape->max_nodes))
		return false;
	shape->want_nodes = shape->max_nodes;
	return shape->min_nodes <= shape->max_nodes &&
	       number_parse_count(command->segment, MOST_NODES,
				  &shape->segment) &&
	       number_parse_count(command->switches, MOST_NODES,
				  &shape->max_leaves);
}

/* As in the controller, --switches goes first. */
static bool read_tight(const command_t *command, tight_option_t *option)
{
	char *fault = command->tight
			      ? tight_option_parse(command->tight, option)
			      : NULL;
	bool is_read = !fault;

	if (fault)
		fail(STATUS_USAGE, "%s", plain(command->arena, fault));
	if (command->switches)
		option->kind = TIGHT_NO;
	xfree(fault);
	return is_read;
}

static bool is_never_a_licence(const char *name, names_t *choices)
{
	(void) name;
	(void) choices;
	return false;
}

static bool read_request(const command_t *command, question_t *question)
{
	const model_t *model = question->view->model;
	request_t *request = &question->job.request;
	char *fault = request_parse(model, command->resources,
				    is_never_a_licence, request);

	if (fault || (fault = request_check_minimums(model, request))) {
		fail(STATUS_FAULT, "%s", fault);
		xfree(fault);
		return false;
	}
	request_complete(model, NULL, request);
	request_add_waking(model, request);
	if (!per_node_quote(question->view, &question->portion, request,
			    &question->quote))
		return false;
	request->quote = &question->quote;
	question->charged = *request;
	request_drop_unbinding(model, request);
	return true;
}

static bool read_topology(const command_t *command, question_t *question)
{
	const topology_t *topology =
		model_topology(question->view->model, command->topology);

	if (topology ? topology->kind == TOPOLOGY_FOREIGN
		     : !!command->topology) {
		fail(STATUS_FAULT,
		     "there is no tree, block or flat topology named %s",
		     topology ? topology->name : command->topology);
		return false;
	}
	question->cluster.topology =
		topology && topology->kind != TOPOLOGY_FLAT ? topology : NULL;
	return true;
}

static bool mark_busy(view_t *view, const char *hosts)
{
	ints_t busy = { 0 };

	if (hosts && !view_expand(view, hosts, &busy))
		return false;
	for (int i = 0; i < busy.count; i++) {
		if (!view->nodes[busy.at[i]].known) {
			fail(STATUS_FAULT,
			     "--busy names %s, which is not a node",
			     view->model->nodes.at[busy.at[i]]);
			return false;
		}
		view->nodes[busy.at[i]].busy = true;
		view->nodes[busy.at[i]].is_shared = false;
	}
	return true;
}

static bool is_free_when_idle(const question_t *question, presence_t node)
{
	node.busy = node.is_down;
	node.is_shared = false;
	node.cpus_used = 0;
	node.gres_used = NULL;
	return per_node_is_free(&question->portion, &node);
}

/*
 * In the order of their names, which is Slurm's. Busy ones count only toward
 * how tight the job could be.
 */
static void list_nodes(question_t *question)
{
	view_t *view = question->view;
	ints_t ids = { 0 }, sorted = { 0 };

	for (int id = 0; id < view->node_count; id++) {
		if (question->job.tight.option.kind
			    ? is_free_when_idle(question, view->nodes[id])
			    : per_node_is_free(&question->portion,
					       &view->nodes[id]))
			ints_push(view->arena, &ids, id);
	}
	if (ids.count)
		view_expand(view, view_hosts(view, &ids), &sorted);
	for (int i = 0; i < sorted.count; i++) {
		const presence_t *node = &view->nodes[sorted.at[i]];

		*ARENA_PUSH(view->arena, question->cluster.nodes,
			    question->cluster.node_count) = (whole_node_t) {
			sorted.at[i], node->weight,
			.is_hidden = !per_node_is_free(&question->portion, node)
		};
	}
}

static void choose_method(question_t *question)
{
	const topology_t *topology = question->cluster.topology;
	shape_t *shape = &question->cluster.shape;
	job_options_t options = {
		question->view->topology_param,
		.has_switches =
			shape->max_leaves || question->job.tight.option.kind,
		.least_loaded = question->view->is_least_loaded
	};
	bool in_blocks = !question->cluster.node_count;
	method_t method;

	for (int i = 0; topology && i < question->cluster.node_count; i++)
		in_blocks |=
			membership_class(&topology->members,
					 question->cluster.nodes[i].id) != 0;
	method = method_choose(&options, topology, in_blocks);
	question->cluster.topology = method.topology;
	shape->style = method.shape.style;
}

static void note_doubts(const view_t *view)
{
	for (int i = 0; view->jobs_hidden && i < view->model->layer_count;
	     i++) {
		if (!view->layers[i].reserved)
			continue;
		fail(STATUS_OK,
		     "note: PrivateData hides which jobs draw on reservations, so there may be more room");
		return;
	}
}

static void print_placement(question_t *question, sched_t *sched, time_t now,
			    json_object *report)
{
	const model_t *model = question->view->model;
	const ints_t *chosen = &question->cluster.chosen;
	ints_t nodes = { 0 };
	estimate_t estimate = quote_estimate(&question->quote, &nodes, NULL);
	price_note_t *prices = NULL;
	int price_count;
	const claim_t *claim;
	const char *hosts;
	charge_t charge;

	for (int i = 0; i < chosen->count; i++)
		ints_push(question->view->arena, &nodes,
			  question->cluster.nodes[chosen->at[i]].id);
	hosts = view_hosts(question->view, &nodes);
	request_price(question->view->arena, model, &question->charged,
		      &estimate.allocation, true);
	price_count = view_note_prices(question->view, &question->charged,
				       nodes.count, &prices);
	question->job.request = question->charged;
	claim = sched_charge(sched, &question->job, &nodes, now);
	charge = claim ? claim->charge : (charge_t) { 0 };
	if (report) {
		put_text(report, "nodes", hosts);
		put_number(report, "node_count", nodes.count);
		put_flag(report, "exact", question->cluster.topology);
		put_charge(report, model, &charge);
		put_prices(report, question->view, prices, price_count);
	} else {
		printf("It fits on %s.\n", hosts);
		if (!question->cluster.topology)
			puts("No topology guides it, so Slurm may prefer other nodes.");
		print_charge(model, &charge);
		print_prices(question->view, prices, price_count);
	}
}

static void print_refusal(const view_t *view, const refusal_t *refusal,
			  json_object *report)
{
	price_note_t price = { refusal->shortfall.resource, refusal->price,
			       refusal->terms };
	int price_count = refusal->kind == REFUSED_LAYER && *refusal->terms;

	if (!report) {
		printf("It does not fit: %s.\n",
		       plain(view->arena, refusal->text));
		print_prices(view, &price, price_count);
		return;
	}
	put_text(report, "message", refusal->text);
	put_prices(report, view, &price, price_count);
	if (refusal->kind == REFUSED_LAYER && refusal->shortfall.layer != NONE)
		put_limit(report, view->model, &refusal->shortfall);
}

static void explain_tight(const question_t *question, run_verdict_t *verdict)
{
	wait_t wait = tight_describe(question->cluster.topology,
				     question->job.tight.option.kind,
				     &verdict->tight);

	snprintf(verdict->refusal.text, sizeof(verdict->refusal.text), "%s",
		 wait.text);
	xfree(wait.text);
}

static int answer(question_t *question, bool json)
{
	const view_t *view = question->view;
	sched_t *sched = sched_create(view->model, &(sched_config_t) { 0 });
	json_object *report = json ? report_create() : NULL;
	sched_job_t *job = &question->job;
	time_t now = time(NULL);
	run_verdict_t verdict;

	/* It asks about this moment alone, and leaves no plan behind. */
	job->id = UINT32_MAX;
	job->duration = 1;
	job->no_reserve = true;
	job->min_nodes = question->cluster.shape.min_nodes;
	job->max_nodes = question->cluster.shape.max_nodes;
	view_fill_ledger(view, true, sched->ledger);
	list_nodes(question);
	choose_method(question);
	note_doubts(view);
	question->cluster.arena = view->arena;
	question->cluster.model = view->model;
	whole_node_selector_init(&question->cluster);
	sched_run_now(sched, job, &question->cluster.selector, now, &verdict);
	if (verdict.kind == WAIT_FOR_TIGHT)
		explain_tight(question, &verdict);
	if (report)
		put_flag(report, "fits", verdict.kind == RUN_NOW);
	if (verdict.kind == RUN_NOW)
		print_placement(question, sched, now, report);
	else
		print_refusal(view, &verdict.refusal, report);
	if (report)
		report_print(report);
	sched_destroy(sched);
	return verdict.kind == RUN_NOW ? STATUS_OK : STATUS_NO_FIT;
}

int command_place(const command_t *command)
{
	question_t question = { 0 };
	int status = STATUS_FAULT;

	if (!read_shape(command, &question.cluster.shape))
		return fail(
			STATUS_USAGE,
			"place needs -N COUNT or -N MIN-MAX, and whole numbers above 0");
	if (!per_node_read(command, &question.portion))
		return fail(
			STATUS_USAGE,
			"write --cpus-per-node COUNT and --gpus-per-node [TYPE:]COUNT, with whole numbers above 0");
	if (!read_tight(command, &question.job.tight.option))
		return STATUS_USAGE;
	if (!(question.view = view_open(command, SEE_USABLE_NODES)))
		return STATUS_FAULT;
	live_count_at(question.view, AT_PLANNED);
	if (question.view->resources_hidden)
		view_refuse_private();
	else if (question.view->nodes_hidden)
		fail(STATUS_FAULT,
		     "PrivateData hides the nodes' states; use --config and --busy");
	else if (read_topology(command, &question) &&
		 read_request(command, &question) &&
		 mark_busy(question.view, command->busy))
		status = answer(&question, command->json);
	view_close(question.view);
	return status;
}
