/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/slurm_conf/slurm_conf.h"

void node_line_read(arena_t *arena, const statement_t *statement,
		    node_line_t *line)
{
	const struct {
		const char *key;
		int *value;
	} counts[] = {
		{ "CPUs", &line->cpus },
		{ "Procs", &line->cpus },
		{ "Boards", &line->boards },
		{ "Sockets", &line->sockets },
		{ "SocketsPerBoard", &line->sockets_a_board },
		{ "CoresPerSocket", &line->cores },
		{ "ThreadsPerCore", &line->threads },
		{ "CoreSpecCount", &line->spare_cores },
	};

	FOR_EACH (const pair_t, pair, statement->pairs, statement->count) {
		int64_t value;

		if (pair->value && !strcasecmp(pair->key, "Gres"))
			line->gres = arena_strdup(arena, pair->value);
		if (pair->value && (!strcasecmp(pair->key, "Feature") ||
				    !strcasecmp(pair->key, "Features")))
			line->features = arena_strdup(arena, pair->value);
		for (int i = 0; pair->value && i < COUNT_OF(counts); i++) {
			if (!strcasecmp(pair->key, counts[i].key) &&
			    !number_parse(pair->value, UINT16_MAX, &value))
				*counts[i].value = (int) value;
		}
	}
}

void node_line_settle(node_line_t *line)
{
	int64_t a_socket, sockets = (int64_t) MAX(line->boards, 1) *
				    line->sockets_a_board;

	line->cores = MAX(line->cores, 1);
	line->threads = MAX(line->threads, 1);
	a_socket = (int64_t) line->cores * line->threads;
	if (!sockets)
		sockets = line->sockets ? line->sockets
					: MAX(line->cpus / a_socket,
					      MAX(line->boards, 1));
	line->sockets = (int) MIN(sockets, UINT16_MAX);
	if (!line->cpus)
		line->cpus = (int) MIN(line->sockets * a_socket, UINT16_MAX);
	/* A node may count its cores as its CPUs. */
	if (line->cpus < line->sockets * a_socket)
		line->threads = 1;
	line->cpus -= (int) MIN((int64_t) line->spare_cores * line->threads,
				line->cpus - 1);
}
