/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "simulate/simulate.h"
#include "compat/client/client.h"

#include <math.h>

enum {
	CLUSTER_NAME,
	ASSOCIATIONS,
	TRES,
	ASSOCIATION_USAGE,
	QOS_USAGE,
};

const char *const state_file_names[STATE_FILES] = {
	"clustername", "assoc_mgr_state", "last_tres",
	"assoc_usage", "qos_usage",
};

typedef struct {
	const history_t *history;
	double half_life;
	time_t saved; /* from the epoch */
	names_t associations; /* by their numbers */
	int summed; /* of those, that have jobs */

	/* By those: what the history's jobs add to the saved usage. */
	double *used;
} rewind_t;

/* Returns no bytes, with errno, if it cannot. */
static snapshot_t read_whole(arena_t *arena, const char *path)
{
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	snapshot_t file = { 0 };
	struct stat status;

	if (fd >= 0 && !fstat(fd, &status)) {
		void *bytes = arena_alloc(arena, status.st_size + 1);
		ssize_t size = read(fd, bytes, status.st_size);

		if (size >= 0)
			file = (snapshot_t) { bytes, size };
	}
	if (fd >= 0)
		close(fd);
	return file;
}

static double decay(const rewind_t *rewind, time_t from, time_t until)
{
	return rewind->half_life > 0
		       ? exp2((double) (from - until) / rewind->half_life)
		       : 1;
}

static int association(rewind_t *rewind, uint32_t id)
{
	char name[16];

	snprintf(name, sizeof(name), "%u", id);
	return names_add(&rewind->associations, name);
}

static void sum_jobs(rewind_t *rewind)
{
	FOR_EACH (const past_job_t, job, rewind->history->jobs,
		  rewind->history->count) {
		time_t start =
			job->start == NO_START ? job->submit : job->start;
		time_t end = MIN(start + job->run, rewind->saved);
		int billing = job->billing ? job->billing : job->cpus;

		if (start < end)
			rewind->used[association(rewind, job->association)] +=
				billing * (double) (end - start) *
				decay(rewind, (start + end) / 2, rewind->saved);
	}
}

/*
 * Undoing a long decay magnifies every error, so no usage is made higher than
 * it was saved.
 */
static double part_that_stays(void *context, uint32_t id, double usage)
{
	rewind_t *rewind = context;
	int at = association(rewind, id);
	double older = usage - (at < rewind->summed ? rewind->used[at] : 0);

	if (older <= 0)
		return 0;
	return MIN(older / usage *
			   decay(rewind, rewind->saved,
				 past_job_arrival(rewind->history->jobs)),
		   1);
}

static double nothing_stays(void *context, uint32_t id, double usage)
{
	(void) context;
	(void) id;
	(void) usage;
	return 0;
}

/* The history does not have a QOS's number, so a QOS begins with no usage. */
static bool rewind_usage(arena_t *arena, snapshot_t *files,
			 const history_t *history, time_t half_life)
{
	rewind_t rewind = { history,
			    (double) half_life,
			    compat_state_time(&files[ASSOCIATION_USAGE]) -
				    history->epoch,
			    { arena },
			    .used = ARENA_NEW(arena, double, history->count) };

	sum_jobs(&rewind);
	rewind.summed = rewind.associations.count;
	return compat_scale_usage(arena, &files[ASSOCIATION_USAGE],
				  part_that_stays, &rewind) &&
	       compat_scale_usage(arena, &files[QOS_USAGE], nothing_stays,
				  NULL);
}

/* Without the cluster's number, slurmctld would wait for slurmdbd. */
static const char *cluster_in(arena_t *arena, const char *text)
{
	size_t length = 0;

	while (isalnum((unsigned char) text[length]) ||
	       (text[length] && strchr("-_.", text[length])))
		length++;
	return length && text[length] == '|' &&
			       strtol(text + length + 1, NULL, 10) > 0
		       ? arena_strndup(arena, text, length)
		       : NULL;
}

static void read_files(arena_t *arena, const char *folder, snapshot_t *files,
		       diags_t *diags)
{
	for (int i = 0; i < STATE_FILES; i++) {
		where_t where = { arena_printf(arena, "%s/%s", folder,
					       state_file_names[i]),
				  0 };

		files[i] = read_whole(arena, where.file);
		if (!files[i].at)
			diag_error(
				diags, where,
				"cannot read it: %m; as SlurmUser, copy it from StateSaveLocation");
		else if (i == CLUSTER_NAME ? !cluster_in(arena, files[i].at)
					   : !compat_state_time(&files[i]))
			diag_error(
				diags, where,
				"it is no state file that Slurm " SLURM_VERSION_STRING
				" can read; copy it again from a controller that has slurmdbd");
	}
}

saved_state_t *saved_state_read(arena_t *arena, const char *folder,
				const history_t *history, time_t half_life,
				diags_t *diags)
{
	saved_state_t *state = ARENA_NEW(arena, saved_state_t, 1);
	snapshot_t *files = state->files;
	snapshot_t decayed = read_whole(
		arena,
		arena_printf(arena, "%s/priority_last_decay_ran", folder));

	read_files(arena, folder, files, diags);
	if (!diags->errors &&
	    (!(state->tres = compat_list_tres(arena, &files[TRES])) ||
	     strpbrk(state->tres, "\"\\\n") ||
	     !compat_forget_uids(arena, &files[ASSOCIATIONS]) ||
	     !rewind_usage(arena, files, history, half_life)))
		diag_error(
			diags, (where_t) { folder, 0 },
			"one of its state files is cut off; copy them again");
	if (diags->errors)
		return NULL;
	state->cluster = cluster_in(arena, files[CLUSTER_NAME].at);
	state->decayed_at = compat_decay_time(&decayed);
	return state;
}
