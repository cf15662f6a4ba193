/* SPDX-License-Identifier: GPL-2.0-or-later */
/* strata place: the controller's placer, asked about a job of whole nodes. */
#include "cli/charges.h"
#include "config/reader.h"
#include "place/place.h"
#include "util/number.h"

typedef struct {
	view_t *view;
	const topology_t *topology;
	shape_t shape;
	request_t request;
	int64_t *room;
} question_t;

static bool read_count(const char *text, int *count)
{
	int64_t value;

	if (!text)
		return true;
	if (number_parse(text, MOST_NODES, &value) || !value)
		return false;
	*count = (int) value;
	return true;
}

static bool read_shape(const command_t *command, shape_t *shape)
{
	char *top = command->nodes
			    ? arena_strdup(command->arena, command->nodes)
			    : NULL;
	const char *bottom = strsep(&top, "-");

	if (!bottom || !read_count(bottom, &shape->min_nodes) ||
	    !read_count(top ? top : bottom, &shape->max_nodes))
		return false;
	shape->want_nodes = shape->max_nodes;
	return shape->min_nodes <= shape->max_nodes &&
	       read_count(command->segment, &shape->segment) &&
	       read_count(command->switches, &shape->max_leaves);
}

static bool is_never_a_licence(const char *name)
{
	(void) name;
	return false;
}

static bool read_request(const command_t *command, question_t *question)
{
	const model_t *model = question->view->model;
	request_t *request = &question->request;
	char *fault = request_parse(model, command->resources,
				    is_never_a_licence, request);

	if (fault || (fault = request_check_minimums(model, request))) {
		fail(STATUS_FAULT, "%s", fault);
		xfree(fault);
		return false;
	}
	request_add_defaults(model, request);
	request_drop_zeros(request);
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
	question->topology =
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
	}
	return true;
}

static void measure_room(question_t *question)
{
	const view_t *view = question->view;

	question->room =
		ARENA_NEW(view->arena, int64_t, view->model->layer_count);
	for (int i = 0; i < view->model->layer_count; i++) {
		const usage_t *usage = &view->layers[i];

		if (!view->model->layers[i].disabled)
			question->room[i] =
				usage->capacity - usage->used - usage->reserved;
	}
}

/* In the order of their names, which is Slurm's. */
static void offer_free_nodes(view_t *view, candidates_t *offer)
{
	ints_t free = { 0 }, sorted = { 0 };

	for (int id = 0; id < view->node_count; id++) {
		if (view->nodes[id].known && !view->nodes[id].busy)
			ints_push(view->arena, &free, id);
	}
	if (free.count)
		view_expand(view, view_hosts(view, &free), &sorted);
	for (int i = 0; i < sorted.count; i++)
		candidates_add(
			offer, i, sorted.at[i],
			&(traits_t) {
				.weight = view->nodes[sorted.at[i]].weight });
}

static void print_placement(const question_t *question,
			    const placement_t *placement, json_object *report)
{
	const model_t *model = question->view->model;
	const char *hosts = view_hosts(question->view, &placement->nodes);
	charge_t charge = { 0 };

	charge_compute(model, &question->request, &placement->nodes,
		       question->room, &charge, NULL);
	if (report) {
		put_text(report, "nodes", hosts);
		put_number(report, "node_count", placement->nodes.count);
		put_charge(report, model, &charge);
	} else {
		printf("It fits on %s.\n", hosts);
		print_charge(model, &charge);
	}
	charge_clear(&charge);
}

static void print_refusal(const view_t *view, const refusal_t *refusal,
			  json_object *report)
{
	if (!report) {
		printf("It does not fit: %s.\n",
		       plain(view->arena, refusal->text));
		return;
	}
	put_text(report, "message", refusal->text);
	if (refusal->kind == REFUSED_LAYER && refusal->shortfall.layer != NONE)
		put_limit(report, view->model, &refusal->shortfall);
}

static int answer(question_t *question, bool json)
{
	candidates_t *offer = candidates_create(
		question->view->model, question->topology, &question->request);
	json_object *report = json ? report_create() : NULL;
	placement_t placement;
	refusal_t refusal;
	bool fits;

	measure_room(question);
	offer_free_nodes(question->view, offer);
	fits = place_job(offer, &question->shape, question->room, &placement);
	if (report)
		put_flag(report, "fits", fits);
	if (fits) {
		print_placement(question, &placement, report);
	} else {
		place_explain(offer, &question->shape, question->room,
			      &refusal);
		print_refusal(question->view, &refusal, report);
	}
	if (report)
		report_print(report);
	candidates_destroy(offer);
	return fits ? STATUS_OK : STATUS_NO_FIT;
}

int command_place(const command_t *command)
{
	question_t question = { 0 };
	int status = STATUS_FAULT;

	if (!read_shape(command, &question.shape))
		return fail(
			STATUS_USAGE,
			"place needs -N COUNT or -N MIN-MAX, and whole numbers above 0");
	if (!(question.view = view_open(command)))
		return STATUS_FAULT;
	if (question.view->nodes_hidden)
		fail(STATUS_FAULT,
		     "PrivateData hides the nodes' states; use --config and --busy");
	else if (read_topology(command, &question) &&
		 read_request(command, &question) &&
		 mark_busy(question.view, command->busy))
		status = answer(&question, command->json);
	view_close(question.view);
	return status;
}
