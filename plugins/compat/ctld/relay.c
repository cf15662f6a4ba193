/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compat/ctld/ctld.h"

#include "src/common/slurm_protocol_api.h"
#include "src/interfaces/auth.h"

#define TIMEOUT_MILLISECONDS 2000

void relay_route_add(relay_route_t *route, const void *record)
{
	const node_record_t *node = record;

	if (node->protocol_version &&
	    (!route->protocol || node->protocol_version < route->protocol))
		route->protocol = node->protocol_version;
	if (PACK_FANOUT_ADDRS(node))
		route->flags |= SLURM_PACK_ADDRS;
}

static relay_result_t result_of(const ret_data_info_t *reply)
{
	int rc = reply->type == RESPONSE_SLURM_RC
			 ? slurm_get_return_code(reply->type, reply->data)
			 : SLURM_ERROR;

	if (rc == ENOENT || rc == ECONNREFUSED)
		return RELAY_ABSENT;
	return rc ? RELAY_SILENT : RELAY_CONNECTED;
}

void relay_send(relay_route_t route, const names_t *names, const ints_t *chosen,
		const char *socket, const char *text, relay_result_t *results)
{
	forward_data_msg_t request = { .len = text ? strlen(text) : 0,
				       .data = (char *) text };
	slurm_msg_t message;
	list_t *replies;
	char *hosts;

	for (int i = 0; i < chosen->count; i++)
		results[chosen->at[i]] = RELAY_SILENT;
	if (!chosen->count || !compat_controller_is_up())
		return;
	hosts = hosts_format(names, chosen);
	request.address = xstrdup_printf("%s/" ORDER_FOLDER "/%s",
					 slurm_conf.slurmd_spooldir, socket);
	slurm_msg_t_init(&message);
	slurm_msg_set_r_uid(&message, SLURM_AUTH_UID_ANY);
	message.msg_type = REQUEST_FORWARD_DATA;
	message.data = &request;
	message.flags |= route.flags;
	message.protocol_version =
		route.protocol ? route.protocol : SLURM_PROTOCOL_VERSION;
	replies = slurm_send_recv_msgs(hosts, &message, TIMEOUT_MILLISECONDS);
	FOR_LIST (const ret_data_info_t, reply, replies) {
		int id = reply->node_name ? names_find(names, reply->node_name)
					  : NONE;

		if (id != NONE && results[id] == RELAY_SILENT)
			results[id] = result_of(reply);
	}
	FREE_NULL_LIST(replies);
	xfree(request.address);
	xfree(hosts);
}
