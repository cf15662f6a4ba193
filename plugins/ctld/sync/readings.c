/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/sync/sync.h"

#define MOST_BYTES (4 << 20)

/* Starts wait for the first reading, but not for a file system that hangs. */
#define FIRST_READ_SECONDS 5

/* Of different faults. Those of a file that is all wrong would fill the log. */
#define MOST_LOGGED 100

typedef struct {
	outside_t *outside;
	time_t opened; /* 0 once the file has been tried */
	names_t logged;
	struct stat last; /* of the file that was last taken */
} readings_state_t;

/* One look at the file, which is taken under no lock. */
typedef struct {
	arena_t *arena;
	const char *path;
	int loads; /* of the model that it is for */
	struct stat status;
	const char *fault;
	bool is_new;
	layer_reading_t *readings;
	int count;
} readings_look_t;

static readings_state_t state;

/*
 * A replay has the site's resource file, and must not follow the site's meters.
 */
void readings_open(ledger_t *ledger)
{
	if (compat_is_replay())
		return;
	state = (readings_state_t) {
		outside_create(ledger, list_count(job_list), time(NULL)),
		time(NULL), .logged.arena = arena_create()
	};
}

void readings_close(void)
{
	outside_destroy(state.outside);
	arena_destroy(state.logged.arena);
	state = (readings_state_t) { 0 };
}

const outside_t *readings_get(void)
{
	return state.outside;
}

bool readings_are_imminent(void)
{
	return state.outside &&
	       labs(time(NULL) - state.opened) < FIRST_READ_SECONDS;
}

static const char *check_file(const struct stat *status)
{
	if (!S_ISREG(status->st_mode))
		return "it is not a plain file";
	if ((status->st_uid && status->st_uid != slurm_conf.slurm_user_id) ||
	    (status->st_mode & (S_IWGRP | S_IWOTH)))
		return "someone other than root or SlurmUser can write it; change its owner or its mode";
	return status->st_size > MOST_BYTES ? "it is larger than 4 MiB" : NULL;
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_ino == b->st_ino && a->st_size == b->st_size &&
	       a->st_ctim.tv_sec == b->st_ctim.tv_sec &&
	       a->st_ctim.tv_nsec == b->st_ctim.tv_nsec;
}

static const char *read_lines(int fd, readings_look_t *look)
{
	char *text = arena_alloc(look->arena, look->status.st_size + 1);
	ssize_t length = read(fd, text, look->status.st_size);

	if (length < 0)
		return strerror(errno);
	if (memchr(text, '\0', length))
		return "it holds NUL bytes; write it as UTF-8";
	look->count = readings_parse(look->arena, text, look->status.st_mtime,
				     &look->readings);
	look->is_new = true;
	return look->count ? NULL : "it has no reading";
}

/* Opening a FIFO would otherwise wait for its writer. */
static void look_at_file(readings_look_t *look)
{
	struct stat last = look->status;
	int fd = open(look->path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);

	if (fd < 0 || fstat(fd, &look->status))
		look->fault = strerror(errno);
	else if (!(look->fault = check_file(&look->status)) &&
		 !is_same_file(&look->status, &last))
		look->fault = read_lines(fd, look);
	if (fd >= 0)
		close(fd);
}

static bool is_first_time(const char *key)
{
	int count = state.logged.count;

	return count < MOST_LOGGED && names_add(&state.logged, key) == count;
}

/* Each fault is logged once, until a file has none. */
static void log_faults(const readings_look_t *look)
{
	bool is_sound = !look->fault;

	if (look->fault && is_first_time(look->fault))
		error("Strata: cannot use the readings in %s: %s", look->path,
		      look->fault);
	FOR_EACH (const layer_reading_t, reading, look->readings, look->count) {
		char *text = reading->fault
				     ? text_printable(arena_printf(
					       look->arena, "\"%.80s\" %s",
					       reading->layer, reading->fault))
				     : NULL;

		if (text && is_first_time(text))
			error("Strata: %s:%d: %s", look->path, reading->line,
			      text);
		is_sound &= !text;
	}
	if (!is_sound || !look->is_new || !state.logged.count)
		return;
	info("Strata: the readings in %s are all good again", look->path);
	arena_destroy(state.logged.arena);
	state.logged = (names_t) { arena_create() };
}

static bool take(const readings_look_t *look)
{
	time_t now = time(NULL);
	bool is_first = state.opened;

	outside_note_loads(
		state.outside,
		throttle_surpluses(look->arena, throttling_get(), false), now);
	if (look->is_new)
		outside_take(state.outside, look->readings, look->count, now);
	log_faults(look);
	state.last = look->status;
	state.opened = 0;
	return outside_update(state.outside, now) || look->is_new || is_first;
}

bool readings_follow(void)
{
	readings_look_t look = { arena_create() };
	bool has_news = false;

	site_lock();
	look.path = state.outside ? arena_strdup(look.arena,
						 site.model->meter.readings)
				  : NULL;
	look.loads = site.loads;
	look.status = state.last;
	site_unlock();
	if (look.path) {
		look_at_file(&look);
		site_lock();
		has_news = state.outside && look.loads == site.loads &&
			   take(&look);
		site_unlock();
	}
	arena_destroy(look.arena);
	return has_news;
}
