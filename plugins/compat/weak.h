/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Clients load the plugins too, and lack these. The dynamic linker resolves
 * data and functions' addresses at once, so the references must be weak.
 */
#ifndef STRATA_COMPAT_WEAK_H
#define STRATA_COMPAT_WEAK_H

#pragma weak acct_db_conn
#pragma weak assoc_mgr_qos_list
#pragma weak avail_node_bitmap
#pragma weak cg_node_bitmap
#pragma weak cloud_dns
#pragma weak cluster_license_list
#pragma weak default_part_loc
#pragma weak job_list
#pragma weak last_job_update
#pragma weak last_license_update
#pragma weak last_part_update
#pragma weak last_resv_update
#pragma weak license_free_rec
#pragma weak node_record_count
#pragma weak node_record_table_ptr
#pragma weak part_list
#pragma weak resv_list
#pragma weak slurmctld_config
#pragma weak slurmctld_diag_stats
#pragma weak up_node_bitmap

#endif
