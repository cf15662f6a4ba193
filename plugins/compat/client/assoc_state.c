/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compat/client/client.h"

#include "src/common/pack.h"
#include "src/common/slurm_protocol_common.h"
#include "src/common/slurmdbd_defs.h"
#include "src/common/slurmdbd_pack.h"

/* The caller frees it. */
static buf_t *open_bytes(const snapshot_t *file)
{
	char *copy = xmalloc(file->size + 1);

	if (file->at)
		memcpy(copy, file->at, file->size);
	return create_buf(copy, file->size);
}

static time_t read_header(buf_t *in, uint16_t *version)
{
	time_t saved;

	return unpack16(version, in) || unpack_time(&saved, in) ||
			       *version < SLURM_MIN_PROTOCOL_VERSION ||
			       *version > SLURM_PROTOCOL_VERSION
		       ? 0
		       : (uint32_t) saved;
}

time_t compat_state_time(const snapshot_t *file)
{
	buf_t *in = open_bytes(file);
	uint16_t version;
	time_t saved = read_header(in, &version);

	free_buf(in);
	return saved;
}

time_t compat_decay_time(const snapshot_t *file)
{
	buf_t *in = open_bytes(file);
	time_t ran;

	if (unpack_time(&ran, in))
		ran = 0;
	free_buf(in);
	return (uint32_t) ran;
}

/* It is a list such as 1=3600,2=90000. */
static void pack_tres_usage(char *list, double part, buf_t *out)
{
	char *scaled = NULL, *item;

	while ((item = strsep(&list, ","))) {
		const char *id = strsep(&item, "=");

		if (item)
			xstrfmtcat(scaled, "%s%s=%Lf", scaled ? "," : "", id,
				   strtold(item, NULL) * part);
	}
	packstr(scaled, out);
	xfree(scaled);
}

typedef struct {
	buf_t *in;
	buf_t *out;
	uint16_t version;
	usage_part_fn part_of;
	void *context;
} state_copy_t;

/* Each file is a header and then records. */
static bool rewrite(arena_t *arena, snapshot_t *file, state_copy_t copy,
		    bool (*copy_record)(const state_copy_t *))
{
	time_t saved;
	bool is_whole;

	copy.in = open_bytes(file);
	copy.out = init_buf(BUF_SIZE);
	is_whole = (saved = read_header(copy.in, &copy.version));
	pack16(copy.version, copy.out);
	pack_time(saved, copy.out);
	while (is_whole && remaining_buf(copy.in))
		is_whole = copy_record(&copy);
	file->size = get_buf_offset(copy.out);
	file->at = arena_copy(arena, get_buf_data(copy.out), file->size);
	free_buf(copy.in);
	free_buf(copy.out);
	return is_whole;
}

static bool scale_record(const state_copy_t *copy)
{
	uint32_t id, wall, size;
	long double usage;
	char *tres = NULL;
	bool is_whole = !unpack32(&id, copy->in) &&
			!unpacklongdouble(&usage, copy->in) &&
			!unpackstr_xmalloc(&tres, &size, copy->in) &&
			!unpack32(&wall, copy->in);

	if (is_whole) {
		double part = copy->part_of(copy->context, id, (double) usage);

		pack32(id, copy->out);
		packlongdouble(usage * part, copy->out);
		pack_tres_usage(tres, part, copy->out);
		pack32((uint32_t) (wall * part), copy->out);
	}
	xfree(tres);
	return is_whole;
}

bool compat_scale_usage(arena_t *arena, snapshot_t *file, usage_part_fn part_of,
			void *context)
{
	return rewrite(
		arena, file,
		(state_copy_t) { .part_of = part_of, .context = context },
		scale_record);
}

static int forget_uid(void *association, void *unused)
{
	(void) unused;
	((slurmdb_assoc_rec_t *) association)->uid = NO_VAL;
	return 0;
}

/* Slurm's reader exits on a type that is no list's. */
static bool copy_list(const state_copy_t *copy)
{
	dbd_list_msg_t *list = NULL;
	uint16_t type;

	if (unpack16(&type, copy->in) ||
	    (type != DBD_ADD_USERS && type != DBD_ADD_RES &&
	     type != DBD_ADD_QOS && type != DBD_ADD_WCKEYS &&
	     type != DBD_ADD_ASSOCS) ||
	    slurmdbd_unpack_list_msg(&list, copy->version, type, copy->in))
		return false;
	if (type == DBD_ADD_ASSOCS && list->my_list)
		list_for_each(list->my_list, forget_uid, NULL);
	pack16(type, copy->out);
	slurmdbd_pack_list_msg(list, copy->version, type, copy->out);
	slurmdbd_free_list_msg(list);
	return true;
}

bool compat_forget_uids(arena_t *arena, snapshot_t *file)
{
	return rewrite(arena, file, (state_copy_t) { 0 }, copy_list);
}

static int add_tres_name(void *item, void *names)
{
	const slurmdb_tres_rec_t *tres = item;

	if (tres->name && *tres->name)
		xstrfmtcat(*(char **) names, ",%s/%s", tres->type, tres->name);
	return 0;
}

const char *compat_list_tres(arena_t *arena, const snapshot_t *file)
{
	buf_t *in = open_bytes(file);
	dbd_list_msg_t *list = NULL;
	char *names = NULL;
	uint16_t version;

	if (read_header(in, &version) &&
	    !slurmdbd_unpack_list_msg(&list, version, DBD_ADD_TRES, in) &&
	    list->my_list) {
		names = xstrdup("cpu");
		list_for_each(list->my_list, add_tres_name, &names);
	}
	slurmdbd_free_list_msg(list);
	free_buf(in);
	return arena_adopt(arena, names);
}
