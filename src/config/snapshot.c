/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "config/config.h"

#define MARK "strata-snapshot-1"
#define SIZE_DIGITS 10
#define TAIL (SIZE_DIGITS + 1 + sizeof(MARK))

static const char *const uses[] = { [CONF_UNUSED] = "none",
				    [CONF_TREE] = "tree",
				    [CONF_BLOCK] = "block",
				    [CONF_EITHER] = "either" };

/* With no bytes yet, it only measures. */
static void put_field(snapshot_t *out, const char *text)
{
	size_t size = strlen(text) + 1;

	if (out->at)
		memcpy(out->at + out->size, text, size);
	out->size += size;
}

static void put_record(snapshot_t *out, const char *key, const char *name,
		       const char *value)
{
	if (!name)
		return;
	put_field(out, key);
	put_field(out, name);
	put_field(out, value);
}

typedef struct {
	char text[9];
} digest_t;

static digest_t digest_of(const char *text)
{
	digest_t digest;

	snprintf(digest.text, sizeof(digest.text), "%08" PRIx32,
		 name_hash(text));
	return digest;
}

static void put_contents(snapshot_t *out, const config_files_t *files)
{
	const slurm_names_t *names = files->slurm_names;
	const sources_t *sources = files->sources;

	for (int i = 0; i < sources->paths.count; i++)
		put_record(out, "text", sources->paths.at[i],
			   sources->texts[i]);
	for (int i = 0; i < names->nodes.count; i++)
		put_record(out, "node", names->nodes.at[i], "");
	for (int i = 0; i < names->hostnames.count; i++)
		put_record(out, "hostname", names->hostnames.at[i],
			   names->nodes.at[names->node_of.at[i]]);
	for (int i = 0; i < names->gres.count; i++)
		put_record(out, "gres", names->gres.at[i], "");
	for (int i = 0; i < names->nodesets.count; i++) {
		if (names->set_nodes[i])
			put_record(out, "nodeset", names->nodesets.at[i],
				   names->set_nodes[i]);
	}
}

static void put_all(snapshot_t *out, const config_files_t *files,
		    const snapshot_facts_t *facts)
{
	char size[32];

	put_record(out, "topology.conf", files->topology_conf,
		   uses[files->conf_use]);
	put_record(out, "topology.yaml", files->topology_yaml, "");
	put_record(out, "resources.yaml", files->resources_yaml, "");
	put_record(out, "host", facts->host, "");
	put_record(out, "fault",
		   facts->fault && facts->is_private ? "" : facts->fault, "");
	put_record(out, "reach", facts->reach, "");
	put_record(out, "private", facts->is_private ? "" : NULL, "");
	for (int i = 0; facts->is_private && i < files->sources->paths.count;
	     i++)
		put_record(out, "digest",
			   digest_of(files->sources->texts[i]).text, "");
	if (!facts->is_private)
		put_contents(out, files);
	snprintf(size, sizeof(size), "%0*zu", SIZE_DIGITS, out->size);
	put_field(out, size);
	put_field(out, MARK);
}

snapshot_t snapshot_write(const config_files_t *files,
			  const snapshot_facts_t *facts)
{
	snapshot_t out = { 0 };

	put_all(&out, files, facts);
	out = (snapshot_t) { xmalloc(out.size) };
	put_all(&out, files, facts);
	return out;
}

bool snapshot_is_of(const snapshot_facts_t *facts, const sources_t *sources)
{
	for (int i = 0; i < sources->paths.count; i++) {
		if (names_find(&facts->digests,
			       digest_of(sources->texts[i]).text) == NONE)
			return false;
	}
	return sources->paths.count >= facts->digests.count;
}

static void take_fact(snapshot_facts_t *facts, const char *key,
		      const char *value)
{
	if (!strcmp(key, "host"))
		facts->host = value;
	else if (!strcmp(key, "fault"))
		facts->fault = value;
	else if (!strcmp(key, "reach"))
		facts->reach = value;
	else if (!strcmp(key, "private"))
		facts->is_private = true;
	else if (!strcmp(key, "digest"))
		names_add(&facts->digests, value);
}

static void take_record(config_files_t *files, slurm_names_t *names,
			const char *const *fields)
{
	const char *key = fields[0], *name = fields[1], *value = fields[2];

	if (!strcmp(key, "topology.conf")) {
		int use = text_among(value, uses, COUNT_OF(uses));

		files->topology_conf = name;
		files->conf_use = use == NONE ? CONF_EITHER : use;
	} else if (!strcmp(key, "topology.yaml")) {
		files->topology_yaml = name;
	} else if (!strcmp(key, "resources.yaml")) {
		files->resources_yaml = name;
	} else if (!strcmp(key, "text")) {
		sources_add(files->sources, name, value);
	} else if (!strcmp(key, "node")) {
		names_add(&names->nodes, name);
	} else if (!strcmp(key, "hostname")) {
		slurm_names_add_hostname(names, name,
					 names_add(&names->nodes, value));
	} else if (!strcmp(key, "gres")) {
		names_add(&names->gres, name);
	} else if (!strcmp(key, "nodeset")) {
		slurm_names_put_set(names, name, value);
	}
}

/* The size of the records before the tail, or NONE. */
static int64_t size_in(const snapshot_t *bytes)
{
	const char *tail;
	int64_t size;

	if (bytes->size < TAIL)
		return NONE;
	tail = bytes->at + bytes->size - TAIL;
	if (memcmp(tail + SIZE_DIGITS, "\0" MARK, TAIL - SIZE_DIGITS) != 0 ||
	    number_parse(tail, UINT32_MAX, &size) || size > tail - bytes->at)
		return NONE;
	return size;
}

bool snapshot_read(arena_t *arena, const snapshot_t *bytes,
		   config_files_t *files, snapshot_facts_t *facts)
{
	slurm_names_t *names = ARENA_NEW(arena, slurm_names_t, 1);
	int64_t size = size_in(bytes);
	const char *at, *end, *fields[3];
	int count = 0;

	*facts = (snapshot_facts_t) { .digests.arena = arena };
	if (size == NONE)
		return false;
	*names = slurm_names_create(arena);
	*files = (config_files_t) { .slurm_names = names,
				    .sources = sources_create(arena) };
	/* With the tail, so that the last field ends whatever was sent. */
	at = arena_copy(arena, bytes->at + bytes->size - TAIL - size,
			size + TAIL);
	for (end = at + size; at < end; at += strlen(at) + 1) {
		fields[count++] = at;
		if ((count %= COUNT_OF(fields)))
			continue;
		take_record(files, names, fields);
		take_fact(facts, fields[0], fields[1]);
	}
	files->sources->is_complete = true;
	return at == end && !count;
}
