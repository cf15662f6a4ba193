/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "simulate/internal.h"
#include "config/parse/parse.h"

/* Slurm's defaults. */
#define PRIORITY_PERIOD 300
#define HALF_LIFE WEEK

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
	DefMemPerNode Exclusive ExclusiveTopo ExclusiveUser LLN MaxCPUsPerNode
	MaxCPUsPerSocket MaxMemPerCPU MaxMemPerNode MaxNodes MaxTime MinNodes Nodes
	OverSubscribe PreemptMode Priority PriorityTier SelectTypeParameters Shared
	Topology);
static const char gres_keys[] = WORDS(
	NodeName Name Cores Count File Flags Links MultipleFiles Type);
static const char topology_keys[] = WORDS(
	SwitchName Switches LinkSpeed BlockName BlockSizes Nodes);

/* These need the controller's state files. The last three are a partition's. */
static const char accounting_keys[] = WORDS(
	FairShareDampeningFactor PriorityCalcPeriod
	PriorityDecayHalfLife PriorityFavorSmall PriorityFlags PriorityMaxAge
	PriorityWeightAge PriorityWeightAssoc PriorityWeightFairshare
	PriorityWeightJobSize PriorityWeightPartition PriorityWeightQOS
	PriorityWeightTRES PriorityJobFactor QOS TRESBillingWeights);

/* These go by real time. */
static const char pace_parameters[] = WORDS(
	batch_sched_delay bf_continue bf_interval bf_max_time bf_yield_interval
	bf_yield_rpc_cnt bf_yield_sleep defer defer_batch max_rpc_cnt max_sched_time
	sched_interval sched_min_interval);
static const char user_parameters[] = WORDS(bf_max_job_user bf_max_job_user_part);
/* clang-format on */

typedef struct {
	arena_t *arena;
	config_filter_t *allowed;
	diags_t *diags;
	char *text; /* of the file so far; xmalloced */
	char *end;
	replay_knows_t knows;
	bool cannot_preempt;
	bool is_multifactor;
	const char *enforced; /* AccountingStorageEnforce */
	const char *default_gres;
	node_gres_t *node_lines;
	int node_line_count;
	names_t described; /* nodes whose GPUs have files in gres.conf */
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

static const char *value_of(const statement_t *statement, const char *key)
{
	for (int i = 0; i < statement->count; i++) {
		if (is_key(&statement->pairs[i], key))
			return statement->pairs[i].value;
	}
	return NULL;
}

/* Slurm keeps it in whole minutes. */
static void read_minutes(const statement_t *statement, const char *key,
			 time_t *seconds)
{
	const char *text = value_of(statement, key);

	if (text && number_parse_time(text) != NONE)
		*seconds = 60 * divide_up(number_parse_time(text), 60);
}

/* Reads the settings on which others depend. Suspended jobs need a slurmd. */
static void survey(void *context, const statement_t *statement)
{
	filter_t *filter = context;
	const char *mode = value_of(statement, "PreemptMode"), *value;

	filter->cannot_preempt |=
		xstrcasestr(mode, "suspend") || xstrcasestr(mode, "gang") ||
		(!filter->knows.accounting &&
		 xstrcasestr(value_of(statement, "PreemptType"), "qos"));
	if ((value = value_of(statement, "SelectType")))
		filter->allowed->is_linear = strcasestr(value, "linear");
	if ((value = value_of(statement, "PriorityType")))
		filter->is_multifactor = strcasestr(value, "multifactor");
	if ((value = value_of(statement, "AccountingStorageEnforce")))
		filter->enforced = arena_strdup(filter->arena, value);
	read_minutes(statement, "PriorityCalcPeriod",
		     &filter->allowed->priority_period);
	read_minutes(statement, "PriorityDecayHalfLife",
		     &filter->allowed->half_life);
}

static bool is_allowed(const filter_t *filter, const char *keys,
		       const pair_t *pair)
{
	size_t length = strlen(pair->key);

	if (!pair->value ||
	    (filter->cannot_preempt &&
	     !strncasecmp(pair->key, "Preempt", strlen("Preempt"))))
		return false;
	return is_among(keys, pair->key, length) ||
	       (filter->knows.accounting &&
		(keys == cluster_keys || keys == partition_keys) &&
		is_among(accounting_keys, pair->key, length));
}

/* The private slurm.conf has these in words of its own. */
static bool is_restated(const filter_t *filter, const pair_t *pair)
{
	return is_key(pair, "SelectType") ||
	       (filter->knows.accounting &&
		(is_key(pair, "PriorityType") ||
		 is_key(pair, "AccountingStorageTRES") ||
		 is_key(pair, "AccountingStorageEnforce")));
}

/*
 * A job's recorded CPUs are what came of CR_ONE_TASK_PER_CORE, and each is a
 * task here. In place of select/linear, cons_tres gives every job whole nodes.
 */
static const char *select_parameters(const filter_t *filter, const char *value)
{
	char *rest = arena_strdup(filter->arena, value), *word;
	const char *kept = "";

	if (filter->allowed->is_linear)
		return strcasestr(value, "memory") ? "CR_CPU_Memory" : "CR_CPU";
	while ((word = strsep(&rest, ","))) {
		if (!strcasestr(word, "ONE_TASK_PER_CORE"))
			kept = arena_printf(filter->arena, "%s%s%s", kept,
					    *kept ? "," : "", word);
	}
	return *kept ? kept : "CR_Core";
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
		size_t length = strcspn(word, "=");

		if (is_among(pace_parameters, word, length) ||
		    (!filter->knows.users &&
		     is_among(user_parameters, word, length)) ||
		    (!filter->knows.accounting &&
		     is_among(" bf_max_job_assoc ", word, length)))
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
			if (!is_restated(filter, pair))
				names_add(&filter->allowed->left_out,
					  pair->key);
		} else if (is_quotable(filter, pair, statement->where)) {
			xstrfmtcatat(
				filter->text, &filter->end, "%s=\"%s\"%s",
				pair->key,
				is_key(pair, "SelectTypeParameters")
					? select_parameters(filter, pair->value)
					: pair->value,
				keys == cluster_keys ? "\n" : " ");
		}
	}
}

/* Slurm gives jobs to a cloud node that it has not heard from. */
static void copy_node_line(filter_t *filter, const statement_t *statement)
{
	const char *nodes = statement->pairs->value,
		   *own = value_of(statement, "Gres");
	const char *gres =
		own ? arena_strdup(filter->arena, own) : filter->default_gres;

	copy_pairs(filter, statement, node_keys);
	if (!strcasecmp(nodes, "DEFAULT")) {
		filter->default_gres = gres;
		return;
	}
	xstrfmtcatat(filter->text, &filter->end, "NodeAddr=127.0.0.1 State=%s",
		     xstrcasecmp(value_of(statement, "State"), "FUTURE")
			     ? "CLOUD"
			     : "FUTURE");
	*ARENA_PUSH(filter->arena, filter->node_lines,
		    filter->node_line_count) =
		(node_gres_t) { arena_strdup(filter->arena, nodes), gres };
}

static void copy_slurm_line(void *context, const statement_t *statement)
{
	const pair_t *first = statement->pairs;
	filter_t *filter = context;

	if (is_key(first, "NodeName")) {
		copy_node_line(filter, statement);
	} else if (is_key(first, "PartitionName")) {
		copy_pairs(filter, statement, partition_keys);
	} else {
		copy_pairs(filter, statement,
			   is_key(first, "NodeSet") ? nodeset_keys
						    : cluster_keys);
	}
	xstrfmtcatat(filter->text, &filter->end, "\n");
}

static void copy_topology_line(void *context, const statement_t *statement)
{
	filter_t *filter = context;

	copy_pairs(filter, statement, topology_keys);
	xstrfmtcatat(filter->text, &filter->end, "\n");
}

/*
 * Only a slurmd can detect devices, and a line with no nodes may suit only the
 * node that it is on. So just the lines that name GPUs' nodes and files are
 * kept.
 */
static void copy_gres_line(void *context, const statement_t *statement)
{
	filter_t *filter = context;
	const char *nodes = value_of(statement, "NodeName");
	int64_t allowance = MOST_REPLAY_NODES;
	ints_t ids = { 0 };

	if (nodes && !xstrcasecmp(value_of(statement, "Name"), "gpu") &&
	    (value_of(statement, "File") ||
	     value_of(statement, "MultipleFiles"))) {
		hosts_expand(nodes, &filter->described, &ids, &allowance);
		copy_pairs(filter, statement, gres_keys);
		xstrfmtcatat(filter->text, &filter->end, "\n");
	} else if (value_of(statement, "AutoDetect") ||
		   value_of(statement, "Cores")) {
		names_add(&filter->allowed->left_out,
			  value_of(statement, "Cores") ? "Cores"
						       : "AutoDetect");
	}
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

/* The controller can store no job, and needs no wckeys to order them. */
static const char *enforcement(const filter_t *filter)
{
	const char *site = filter->enforced;
	bool is_safe = xstrcasestr(site, "safe") || xstrcasestr(site, "all");

	if (!filter->knows.accounting)
		return "";
	return arena_printf(
		filter->arena,
		"AccountingStorageEnforce=nojobs,nosteps%s%s%s\n",
		is_safe ? ",safe" : "",
		is_safe || xstrcasestr(site, "limits") ? ",limits" : "",
		xstrcasestr(site, "qos") || xstrcasestr(site, "all") ? ",qos"
								     : "");
}

static void copy_slurm_conf(filter_t *filter, const char *path)
{
	config_filter_t *allowed = filter->allowed;
	const char *lines;

	allowed->scheduler_parameters = "";
	allowed->priority_period = PRIORITY_PERIOD;
	allowed->half_life = HALF_LIFE;
	copy_file(filter, path, survey);
	if (!filter->knows.accounting || !filter->is_multifactor)
		allowed->priority_period = 0;
	lines = copy_file(filter, path, copy_slurm_line);
	allowed->slurm_conf =
		arena_printf(filter->arena, "%s%s", enforcement(filter), lines);
}

config_filter_t *config_filter_read(arena_t *arena, const char *slurm_conf,
				    const char *folder, replay_knows_t knows,
				    diags_t *diags)
{
	config_filter_t *allowed = ARENA_NEW(arena, config_filter_t, 1);
	filter_t filter = { arena,
			    allowed,
			    diags,
			    .knows = knows,
			    .is_multifactor = true,
			    .described.arena = arena };
	const char *gres;

	allowed->left_out.arena = arena;
	copy_slurm_conf(&filter, slurm_conf);
	gres = copy_file(&filter, path_in(&filter, folder, "gres.conf"),
			 copy_gres_line);
	allowed->gres_conf = arena_printf(
		arena, "%s%s", gres,
		gres_filter_fill(arena, filter.node_lines,
				 filter.node_line_count, &filter.described));
	allowed->topology_conf =
		copy_file(&filter, path_in(&filter, folder, "topology.conf"),
			  copy_topology_line);
	allowed->topology_yaml =
		copy_whole(&filter, path_in(&filter, folder, "topology.yaml"));
	allowed->resources_yaml =
		copy_whole(&filter, path_in(&filter, folder, "resources.yaml"));
	allowed->own_resources =
		copy_whole(&filter, path_in(&filter, folder, OWN_RESOURCES));
	return allowed;
}
