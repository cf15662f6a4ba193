/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A libFuzzer target for each reader. STRATA_FUZZ names the one to run. */
#include <sys/mman.h>
#include <unistd.h>

#include "format/format.h"
#include "ledger/ledger.h"
#include "place/place.h"
#include "workload/workload.h"

static const char site[] =
	"- {resource: power, mode: MODE_3, default: 5, "
	"variables: [{name: full, value: 9}],"
	"   layers: [{nodes: n1, count: 9}]}\n"
	"- {resource: cad, mode: MODE_1, layers: "
	"[{layer_name: east, nodes: n1, count: 9}]}\n"
	"- {resource: watts, mode: MODE_3, unit: W, rates: [{nodes: n2, per_cpu: 1.5}],"
	"   layers: [{nodes: n2, count: 9kW}]}\n";

static model_t *load(const char *target, const void *data, size_t size)
{
	int fd = memfd_create("input", 0);
	config_files_t files = { .conf_use = CONF_EITHER,
				 .topology_elsewhere = true };
	diags_t *diags = diags_create();
	model_t *model;
	char path[64];

	if (fd < 0 || write(fd, data, size) != (ssize_t) size)
		abort();
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	if (!strcmp(target, "topology.conf"))
		files.topology_conf = path;
	else if (!strcmp(target, "topology.yaml"))
		files.topology_yaml = path;
	else
		files.resources_yaml = path;
	model = config_load(&files, diags);
	if (!model == !diags->errors)
		abort();
	diags_destroy(diags);
	close(fd);
	return model;
}

/* Whatever loads must also be safe to place a job on. */
static void place_something(const model_t *model, int nodes)
{
	request_t request = { MIN(model->resource_count, 1),
			      .at = { { 0, 1, false, NONE, 70 } } };
	candidates_t *candidates =
		candidates_create(model, model_topology(model, NULL), &request);
	int64_t *room = xcalloc(model->layer_count + 1, sizeof(*room));
	shape_t shape = { 1, nodes, nodes };
	placement_t placement;
	charge_t charge = { 0 };

	room_when_empty(model, room);
	for (int node = 0; node < model->nodes.count && node < 200; node++)
		candidates_add(candidates, node, node, &(traits_t) { 0 });
	if (place_job(candidates, &shape, room, &placement) &&
	    !charge_compute(model, &request, &placement.nodes, room, &charge,
			    NULL))
		abort();
	charge_clear(&charge);
	candidates_destroy(candidates);
	xfree(room);
}

/* No record may make a job pay less than nothing. */
static void recall(const model_t *model, const char *text, request_t *request)
{
	ints_t nodes = { (int[]) { 0, 1, NONE }, 3 };
	arena_t *arena = arena_create();

	record_recall(arena, model, text, &nodes, request);
	for (int i = 0; i < request->count; i++) {
		for (int j = 0; request->at[i].prices && j < nodes.count; j++) {
			if (request->at[i].prices[j] < 0)
				abort();
		}
	}
	arena_destroy(arena);
}

/* What the parser accepts, it must accept again as it rewrites it. */
static void read_request(const char *text)
{
	static model_t *model;
	request_t request, again;
	char *fault, *rewritten = NULL;
	wait_t wait;

	if (!model)
		model = load("resources.yaml", site, strlen(site));
	fault = request_parse(model, text, NULL, &request);
	if (!fault && request.count) {
		rewritten = request_rewrite(model, NULL, &request);
		if (request_parse(model, rewritten, NULL, &again) ||
		    again.count != request.count)
			abort();
	}
	recall(model, text, &request);
	record_read_wait(model, text, &wait);
	xfree(wait.text);
	xfree(wait.terms);
	if (record_tested(text) < 0)
		abort();
	xfree(rewritten);
	xfree(fault);
}

static void read_history(const uint8_t *data, size_t size)
{
	FILE *file = fmemopen((void *) data, size, "r");
	diags_t *diags = diags_create();
	history_t *history = history_read(diags->arena, file, "jobs", diags);

	if (!history == !diags->errors)
		abort();
	for (int i = 0; history && i < history->count; i++) {
		const past_job_t *job = &history->jobs[i];

		if (job->nodes < 1 || job->run < 1 ||
		    job->submit < history->earliest ||
		    job->submit > job->start || job->minutes < 0)
			abort();
	}
	history_destroy(history);
	diags_destroy(diags);
	fclose(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *target = getenv("STRATA_FUZZ");
	model_t *model;

	if (!target)
		abort();
	if (!strcmp(target, "history")) {
		if (size)
			read_history(data, size);
		return 0;
	}
	if (!strcmp(target, "request")) {
		char *text = xmalloc(size + 1);

		read_request(memcpy(text, data, size));
		xfree(text);
		return 0;
	}
	/* Include must not wander over the machine's files. */
	if (!strcmp(target, "topology.conf") &&
	    (memchr(data, '/', size) || memchr(data, '*', size)))
		return 0;
	if ((model = load(target, data, size)))
		place_something(model, 1 + (int) (size % 12));
	model_destroy(model);
	return 0;
}
