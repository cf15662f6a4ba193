/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The two functions with Slurm's names take the place of libslurm's in this
 * program. Those load a topology plugin by the files of this machine, and
 * refuse a reply from a plugin of another kind.
 */
#include "compat/client/client.h"

#include "src/common/pack.h"

int topology_g_init(void);
int COMPAT_TOPOINFO_UNPACK(void **rows, buf_t *buffer, uint16_t protocol);

static arena_t *reply_arena;
static snapshot_t last_reply;

int topology_g_init(void)
{
	return SLURM_SUCCESS;
}

int COMPAT_TOPOINFO_UNPACK(void **rows, buf_t *buffer, uint16_t protocol)
{
	(void) protocol;
	*rows = NULL;
	last_reply.size = remaining_buf(buffer);
	last_reply.at = arena_copy(
		reply_arena, get_buf_data(buffer) + get_buf_offset(buffer),
		last_reply.size);
	set_buf_offset(buffer, size_buf(buffer));
	return SLURM_SUCCESS;
}

bool compat_load_topology_reply(arena_t *arena, snapshot_t *reply)
{
	topo_info_response_msg_t *message = NULL;

	reply_arena = arena;
	last_reply = (snapshot_t) { 0 };
	if (COMPAT_LOAD_TOPO(&message))
		return false;
	xfree(message);
	*reply = last_reply;
	return true;
}
