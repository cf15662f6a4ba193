/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A stand-in for locks.c: every node is up, its jobs run, and it answers each
 * order at once, with devices that can take off anything. Nothing is sent.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

#include "src/common/forward.h"
#include "src/common/node_conf.h"
#include "src/common/xstring.h"
#include "src/slurmctld/locks.h"
#include "src/slurmctld/slurmctld.h"

static int launch(void *item, void *unused)
{
	job_record_t *job = item;

	job_state_unset_flag(job, JOB_CONFIGURING | JOB_POWER_UP_NODE);
	job->state_reason = WAIT_NO_REASON;
	return unused != NULL;
}

void *stand_in(void *unused)
{
	slurmctld_lock_t locks = { .job = WRITE_LOCK, .node = WRITE_LOCK };
	node_record_t *node;

	prctl(PR_SET_NAME, "obedient");
	lock_slurmctld(locks);
	for (int i = 0; (node = next_node(&i)); i++) {
		node->node_state &=
			~(NODE_STATE_NO_RESPOND | NODE_STATE_POWERED_DOWN |
			  NODE_STATE_POWER_UP | NODE_STATE_POWERING_UP);
		node->slurmd_start_time = 1;
	}
	list_for_each(job_list, launch, NULL);
	unlock_slurmctld(locks);
	return unused;
}

/* The two numbers of a reach have every bit set, and all others are 0. */
static bool has_link(const forward_data_msg_t *request)
{
	static bool wants_reach;
	const char *link = strchr(strrchr(request->address, '/'), '.');

	if (request->len)
		wants_reach = strstr(request->data, "reach=1");
	if (!link || !strcmp(link, ".done"))
		return true;
	return !strcmp(link, ".zeros")
		       ? !wants_reach
		       : link[1] < '2' && (!link[2] || link[2] == '.');
}

list_t *slurm_send_recv_msgs(const char *nodes, slurm_msg_t *message,
			     int timeout)
{
	int rc = message->msg_type != REQUEST_FORWARD_DATA ||
				 has_link(message->data)
			 ? 0
			 : ENOENT;
	list_t *replies = list_create(destroy_data_info);
	hostlist_t *hosts = hostlist_create(nodes);

	(void) timeout;
	for (char *name; (name = hostlist_shift(hosts)); free(name)) {
		ret_data_info_t *reply = xmalloc(sizeof(*reply));
		return_code_msg_t *code = xmalloc(sizeof(*code));

		code->return_code = rc;
		*reply = (ret_data_info_t) { .type = RESPONSE_SLURM_RC,
					     .node_name = xstrdup(name),
					     .data = code };
		list_append(replies, reply);
	}
	hostlist_destroy(hosts);
	return replies;
}

/* Slurm's own pings must succeed too, or it would give the nodes up. */
int slurm_send_only_node_msg(slurm_msg_t *message)
{
	return message ? SLURM_SUCCESS : SLURM_ERROR;
}

list_t *start_msg_tree(hostlist_t *hosts, slurm_msg_t *message, int timeout)
{
	char *nodes = hostlist_ranged_string_xmalloc(hosts);
	list_t *replies = slurm_send_recv_msgs(nodes, message, timeout);

	xfree(nodes);
	return replies;
}

list_t *slurm_send_addr_recv_msgs(slurm_msg_t *message, char *name, int timeout)
{
	return slurm_send_recv_msgs(name, message, timeout);
}
