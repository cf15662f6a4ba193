/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "config/parse/parse.h"

#include <fnmatch.h>
#include <glob.h>

static const char *read_all(reader_t *reader, FILE *file, char **text,
			    size_t *size)
{
	struct stat status;

	if (fstat(fileno(file), &status))
		return strerror(errno);
	if (!S_ISREG(status.st_mode))
		return "it is not a regular file";
	if (status.st_size > reader->bytes_left)
		return "the configuration is larger than the limit of 32 MiB";
	reader->bytes_left -= status.st_size;
	*text = arena_alloc(reader->scratch, status.st_size + 1);
	*size = fread(*text, 1, status.st_size, file);
	if (ferror(file))
		return strerror(errno);
	return *size < (size_t) status.st_size ? "it shrank while being read"
					       : NULL;
}

static char *read_file(reader_t *reader, const char *path, where_t asked)
{
	/* O_NONBLOCK: opening a FIFO must not hang the controller. */
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	FILE *file = fd < 0 ? NULL : fdopen(fd, "r");
	char *text = NULL;
	size_t size = 0;
	const char *fault =
		!file ? strerror(errno) : read_all(reader, file, &text, &size);

	if (file)
		fclose(file);
	if (fault || !text) {
		diag_error(
			reader->diags, asked,
			"cannot read %s: %s; check the file and its permissions",
			path, fault);
		return NULL;
	}
	if (memchr(text, '\0', size)) {
		diag_error(
			reader->diags, (where_t) { path, 1 },
			"the file holds NUL bytes, as UTF-16 text does; save it as UTF-8");
		return NULL;
	}
	text_normalise(text);
	return text;
}

static bool has_all_texts(const reader_t *reader)
{
	return reader->sources && reader->sources->is_complete;
}

char *reader_text(reader_t *reader, const char *path, where_t asked)
{
	const char *kept;
	char *text;

	if (reader->sources && (kept = sources_find(reader->sources, path)))
		return arena_strdup(reader->scratch, kept);
	if (!has_all_texts(reader)) {
		if ((text = read_file(reader, path, asked)) && reader->sources)
			sources_add(reader->sources, path, text);
		return text;
	}
	diag_error(reader->diags, asked, "slurmctld did not send %s", path);
	return NULL;
}

static int by_path(const void *left, const void *right)
{
	return strcmp(*(const char *const *) left,
		      *(const char *const *) right);
}

int reader_glob(reader_t *reader, const char *pattern, const char ***paths)
{
	arena_t *arena = reader->model->arena;
	const char *const *at = NULL;
	glob_t found = { 0 };
	int count = 0, known = 0;

	if (has_all_texts(reader)) {
		at = reader->sources->paths.at;
		known = reader->sources->paths.count;
	} else if (!glob(pattern, GLOB_NOSORT, NULL, &found)) {
		at = (const char *const *) found.gl_pathv;
		known = (int) found.gl_pathc;
	}
	for (int i = 0; i < known; i++) {
		if (found.gl_pathc ||
		    !fnmatch(pattern, at[i], FNM_PATHNAME | FNM_PERIOD))
			*ARENA_PUSH(arena, *paths, count) =
				arena_strdup(arena, at[i]);
	}
	globfree(&found);
	if (count)
		qsort((void *) *paths, count, sizeof(**paths), by_path);
	return count;
}

bool reader_may_index(reader_t *reader, int64_t entries, where_t where)
{
	if (reader->indexed_left >= 0 && entries > reader->indexed_left)
		diag_error(
			reader->diags, where,
			"with this, the configuration is too large to index; use fewer resources or topologies for so many nodes, or fewer switches and parents over the same ones");
	reader->indexed_left -= entries;
	return reader->indexed_left >= 0;
}

bool reader_names(reader_t *reader, const char *expression, where_t where,
		  names_t *names, ints_t *ids)
{
	int64_t allowance = MIN(reader->names_left, MOST_NODES);
	int64_t before = allowance;
	const char *fault = hosts_expand(expression, names, ids, &allowance);

	reader->names_left -= before - allowance;
	if (!fault && names->count > MOST_NODES) {
		fault = "there are more than a million names; check the ranges";
		reader->names_left = 0;
	}
	if (fault)
		diag_error(reader->diags, where, "in \"%.80s\", %s", expression,
			   fault);
	return !fault;
}

bool reader_nodes(reader_t *reader, const char *expression, where_t where,
		  ints_t *ids)
{
	const slurm_names_t *known = reader->slurm_names;
	names_t *nodes = &reader->model->nodes;
	names_t written = { .arena = reader->scratch };
	ints_t order = { 0 };
	bool sound;

	if (!known || !known->hostnames.count)
		return reader_names(reader, expression, where, nodes, ids);
	sound = reader_names(reader, expression, where, &written, &order);
	for (int i = 0; i < order.count; i++)
		ints_push(nodes->arena, ids,
			  names_add(nodes,
				    slurm_names_node(known,
						     written.at[order.at[i]])));
	return sound;
}

bool reader_number(reader_t *reader, const char *key, const char *text,
		   where_t where, int64_t least, int64_t most, int64_t *value)
{
	bool negative = *text == '-';
	number_fault_t fault = number_parse(text + negative, most, value);

	if (fault == NUMBER_MALFORMED) {
		diag_error(
			reader->diags, where,
			"%s is \"%.40s\", which is not a whole number; write digits only, with no unit or separator",
			key, text);
		return false;
	}
	if (!fault && negative)
		*value = -*value;
	if (fault || *value < least) {
		diag_error(reader->diags, where,
			   "%s is %.40s, which is out of range; use %" PRId64
			   " to %" PRId64,
			   key, text, least, most);
		return false;
	}
	return true;
}

reader_t reader_open(diags_t *diags)
{
	return (reader_t) { .model = model_create(),
			    .diags = diags,
			    .scratch = arena_create(),
			    .names_left = MOST_NAMES,
			    .bytes_left = MOST_BYTES,
			    .indexed_left = MOST_INDEXED };
}

void reader_close(reader_t *reader)
{
	arena_destroy(reader->scratch);
	model_destroy(reader->model);
}

/* The hostlist that a name stands for; NULL for no set's, or after a fault. */
static const char *set_named(reader_t *reader, const char *name, where_t where)
{
	const slurm_names_t *known = reader->slurm_names;
	int id = known ? slurm_names_find_set(known, name) : NONE;

	if (id == NONE && !strcasecmp(name, ALL_NODES)) {
		reader->lacks_all = !reader->all_nodes;
		return reader->all_nodes;
	}
	if (id != NONE && !known->set_nodes[id])
		diag_error(
			reader->diags, where,
			"NodeSet %s is defined by an expression, which Strata cannot follow; list its nodes, or give it one feature",
			name);
	return id == NONE ? NULL : known->set_nodes[id];
}

bool reader_is_set(const reader_t *reader, const char *name)
{
	return !strcasecmp(name, ALL_NODES) ||
	       (reader->slurm_names &&
		slurm_names_find_set(reader->slurm_names, name) != NONE);
}

void reader_nodes_or_sets(reader_t *reader, const char *expression,
			  where_t where, ints_t *ids)
{
	const slurm_names_t *known = reader->slurm_names;
	names_t written = { .arena = reader->scratch },
		*nodes = &reader->model->nodes;
	ints_t order = { 0 };

	if (!xstrcasestr(expression, ALL_NODES) &&
	    (!known || known->nodesets.count <= 1)) {
		reader_nodes(reader, expression, where, ids);
		return;
	}
	reader_names(reader, expression, where, &written, &order);
	for (int i = 0; i < order.count; i++) {
		const char *name = written.at[order.at[i]], *set;

		if (!reader_is_set(reader, name))
			ints_push(nodes->arena, ids,
				  names_add(nodes, known ? slurm_names_node(
								   known, name)
							 : name));
		else if ((set = set_named(reader, name, where)) && *set)
			reader_nodes(reader, set, where, ids);
	}
}
