/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "simulate/simulate.h"
#include "config/parse/parse.h"

/* Each list has a space around every key. */
#define WORDS(...) " " #__VA_ARGS__ " "

/* clang-format off */
static const char cluster_keys[] = WORDS(
	AllowSpecResourcesUsage DefCPUPerGPU DefMemPerCPU DefMemPerGPU
	DefMemPerNode GresTypes JobRequeue Licenses MaxMemPerCPU MaxMemPerNode
	MaxTasksPerNode PreemptExemptTime PreemptMode PreemptParameters
	PreemptType SelectTypeParameters TopologyParam TopologyPlugin);
static const char node_keys[] = WORDS(
	NodeName Boards CoreSpecCount CoresPerSocket CPUs CPUSpecList Feature
	Features Gres MemSpecLimit NodeHostname Procs RealMemory
	RestrictedCoresPerGPU Sockets SocketsPerBoard ThreadsPerCore TmpDisk
	Topology Weight);
static const char nodeset_keys[] = WORDS(NodeSet Feature Nodes);
static const char partition_keys[] = WORDS(
	PartitionName Default DefaultTime DefCPUPerGPU DefMemPerCPU DefMemPerGPU
	DefMemPerNode Exclusive ExclusiveTopo LLN MaxCPUsPerNode MaxCPUsPerSocket
	MaxMemPerCPU MaxMemPerNode MaxNodes MaxTime MinNodes Nodes OverSubscribe
	PreemptMode Priority PriorityTier SelectTypeParameters Shared Topology);
static const char gres_keys[] = WORDS(
	NodeName Name Cores Count File Flags Links MultipleFiles Type);
static const char topology_keys[] = WORDS(
	SwitchName Switches LinkSpeed BlockName BlockSizes Nodes);

/* These go by real time, or by users, of whom a replay has one. */
static const char pace_parameters[] = WORDS(
	batch_sched_delay bf_continue bf_interval bf_max_job_assoc bf_max_job_user
	bf_max_job_user_part bf_max_time bf_yield_interval bf_yield_rpc_cnt
	bf_yield_sleep defer defer_batch max_rpc_cnt max_sched_time sched_interval
	sched_min_interval);
/* clang-format on */

typedef struct {
	arena_t *arena;
	config_filter_t *allowed;
	diags_t *diags;
	char *text; /* of the file so far; xmalloced */
	char *end;
	const char *keys; /* for a file other than slurm.conf */
	bool cannot_preempt;
} filter_t;

static bool is_among(const char *words, const char *word, size_t length)
{
	char spaced[64];

	snprintf(spaced, sizeof(spaced), " %.*s ", (int) MIN(length, 50), word);
	return strcasestr(words, spaced);
}

static bool is_key(const pair_t *pair, const char *key)
{
	return pair->value && !strcasecmp(pair->key, key);
}

/* QOS need accounting, and suspended jobs a slurmd. */
static void check_preemption(void *context, const statement_t *statement)
{
	filter_t *filter = context;

	FOR_EACH (const pair_t, pair, statement->pairs, statement->count)
		filter->cannot_preempt |=
			(is_key(pair, "PreemptType") &&
			 strcasestr(pair->value, "qos")) ||
			(is_key(pair, "PreemptMode") &&
			 (strcasestr(pair->value, "suspend") ||
			  strcasestr(pair->value, "gang")));
}

static bool is_allowed(const filter_t *filter, const char *keys,
		       const pair_t *pair)
{
	return pair->value && is_among(keys, pair->key, strlen(pair->key)) &&
	       !(filter->cannot_preempt &&
		 !strncasecmp(pair->key, "Preempt", strlen("Preempt")));
}

/* A value is written in quotes, which it must not be able to leave. */
static bool is_quotable(const filter_t *filter, const pair_t *pair,
			where_t where)
{
	if (!strpbrk(pair->value, "\"\\"))
		return true;
	diag_error(filter->diags, where,
		   "%s has a quote or a backslash in its value; remove it",
		   pair->key);
	return false;
}

static void copy_parameters(filter_t *filter, const char *parameters)
{
	config_filter_t *allowed = filter->allowed;
	char *rest = arena_strdup(filter->arena, parameters), *word;

	allowed->scheduler_parameters = "";
	while ((word = strsep(&rest, ","))) {
		if (is_among(pace_parameters, word, strcspn(word, "=")))
			names_add(&allowed->left_out, strsep(&word, "="));
		else
			allowed->scheduler_parameters = arena_printf(
				filter->arena, "%s,%s",
				allowed->scheduler_parameters, word);
	}
}

static void copy_pairs(filter_t *filter, const statement_t *statement,
		       const char *keys)
{
	FOR_EACH (const pair_t, pair, statement->pairs, statement->count) {
		if (keys == cluster_keys &&
		    is_key(pair, "SchedulerParameters")) {
			if (is_quotable(filter, pair, statement->where))
				copy_parameters(filter, pair->value);
		} else if (!is_allowed(filter, keys, pair)) {
			names_add(&filter->allowed->left_out, pair->key);
		} else if (is_quotable(filter, pair, statement->where)) {
			xstrfmtcatat(filter->text, &filter->end, "%s=\"%s\"%s",
				     pair->key, pair->value,
				     keys == cluster_keys ? "\n" : " ");
		}
	}
}

/* Slurm gives jobs to a cloud node that it has not heard from. */
static const char *node_state(const statement_t *statement)
{
	for (int i = 0; i < statement->count; i++) {
		if (is_key(&statement->pairs[i], "State") &&
		    !strcasecmp(statement->pairs[i].value, "FUTURE"))
			return "FUTURE";
	}
	return "CLOUD";
}

static void copy_slurm_line(void *context, const statement_t *statement)
{
	const pair_t *first = statement->pairs;
	filter_t *filter = context;

	if (is_key(first, "NodeName")) {
		copy_pairs(filter, statement, node_keys);
		if (strcasecmp(first->value, "DEFAULT") != 0)
			xstrfmtcatat(filter->text, &filter->end,
				     "NodeAddr=127.0.0.1 State=%s",
				     node_state(statement));
	} else if (is_key(first, "PartitionName")) {
		copy_pairs(filter, statement, partition_keys);
	} else {
		copy_pairs(filter, statement,
			   is_key(first, "NodeSet") ? nodeset_keys
						    : cluster_keys);
	}
	xstrfmtcatat(filter->text, &filter->end, "\n");
}

static void copy_other_line(void *context, const statement_t *statement)
{
	filter_t *filter = context;

	/* Only a slurmd can detect devices. */
	for (int i = 0; i < statement->count; i++) {
		if (is_key(&statement->pairs[i], "AutoDetect") &&
		    strcasecmp(statement->pairs[i].value, "off") != 0) {
			names_add(&filter->allowed->left_out, "AutoDetect");
			return;
		}
	}
	copy_pairs(filter, statement, filter->keys);
	xstrfmtcatat(filter->text, &filter->end, "\n");
}

/* What each makes of the file's lines, with those of its includes. */
static const char *copy_file(filter_t *filter, const char *path,
			     statement_fn each)
{
	reader_t reader = reader_open(filter->diags);
	const char *text;

	if (path)
		keyvalue_read(&reader, path, each, filter);
	text = arena_strdup(filter->arena, filter->text ? filter->text : "");
	xfree(filter->text);
	filter->end = NULL;
	reader_close(&reader);
	return text;
}

static const char *path_in(const filter_t *filter, const char *folder,
			   const char *name)
{
	return config_if_present(
		arena_printf(filter->arena, "%s/%s", folder, name));
}

static const char *copy_whole(filter_t *filter, const char *path)
{
	reader_t reader = reader_open(filter->diags);
	const char *text =
		path ? reader_text(&reader, path, (where_t) { path, 0 }) : NULL;

	text = arena_strdup(filter->arena, text);
	reader_close(&reader);
	return text;
}

config_filter_t *config_filter_read(arena_t *arena, const char *slurm_conf,
				    const char *folder, diags_t *diags)
{
	config_filter_t *allowed = ARENA_NEW(arena, config_filter_t, 1);
	filter_t filter = { arena, allowed, diags };

	allowed->left_out.arena = arena;
	allowed->scheduler_parameters = "";
	copy_file(&filter, slurm_conf, check_preemption);
	allowed->slurm_conf = copy_file(&filter, slurm_conf, copy_slurm_line);
	filter.keys = gres_keys;
	allowed->gres_conf =
		copy_file(&filter, path_in(&filter, folder, "gres.conf"),
			  copy_other_line);
	filter.keys = topology_keys;
	allowed->topology_conf =
		copy_file(&filter, path_in(&filter, folder, "topology.conf"),
			  copy_other_line);
	allowed->topology_yaml =
		copy_whole(&filter, path_in(&filter, folder, "topology.yaml"));
	allowed->resources_yaml =
		copy_whole(&filter, path_in(&filter, folder, "resources.yaml"));
	allowed->own_resources =
		copy_whole(&filter, path_in(&filter, folder, OWN_RESOURCES));
	return allowed;
}
