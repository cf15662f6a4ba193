# SPDX-License-Identifier: GPL-2.0-or-later

# libstrata.so has the core, the adapters and the state that they share. Each
# plugin is only its entry points.
strata_LTLIBRARIES = libstrata.la select_cons_tres.la job_submit_strata.la \
	topology_tree.la topology_block.la libstrata_replay.la
EXTRA_DIST += plugins/libstrata.map plugins/plugin.map

SHARED_LDFLAGS = -avoid-version
PLUGIN_LDFLAGS = -module $(SHARED_LDFLAGS) -Wl,--no-as-needed \
	-Wl,--version-script=$(srcdir)/plugins/plugin.map

libstrata_la_LDFLAGS = $(SHARED_LDFLAGS) -Wl,-z,nodelete \
	-Wl,--version-script=$(srcdir)/plugins/libstrata.map
libstrata_la_LIBADD = libselector.la libcore.la libhelpers.la -ldl
libstrata_la_SOURCES =

# The part that the unit tests link too.
noinst_LTLIBRARIES += libselector.la
libselector_la_CFLAGS = $(AM_CFLAGS) -ffunction-sections
libselector_la_SOURCES =

include plugins/ctld/Makefile.am
include plugins/cons_tres/Makefile.am
include plugins/topology/Makefile.am
include plugins/compat/Makefile.am

# Slurm's per-node core and GRES helpers, compiled from its own tree.
SLURM_HELPERS = slurm_common_topo.c slurm_eval_nodes.c slurm_gres_filter.c \
	slurm_gres_sched.c
noinst_LTLIBRARIES += libhelpers.la
nodist_libhelpers_la_SOURCES = $(SLURM_HELPERS)
libhelpers_la_CPPFLAGS = $(SLURM_CPPFLAGS) -include config.h \
	-include $(srcdir)/plugins/compat/weak.h
libhelpers_la_CFLAGS = -w -ffunction-sections -pthread -fno-strict-aliasing
CLEANFILES += $(SLURM_HELPERS)

$(SLURM_HELPERS):
	$(AM_V_GEN)echo '#include "src/plugins/topology/common/$(@:slurm_%=%)"' >$@

select_cons_tres_la_SOURCES = plugins/entry/select.c
select_cons_tres_la_LDFLAGS = $(PLUGIN_LDFLAGS)
select_cons_tres_la_LIBADD = libstrata.la

job_submit_strata_la_SOURCES = plugins/entry/job_submit.c
job_submit_strata_la_LDFLAGS = $(PLUGIN_LDFLAGS)
job_submit_strata_la_LIBADD = libstrata.la

topology_tree_la_SOURCES = $(TOPOLOGY_SOURCES)
topology_tree_la_CPPFLAGS = $(AM_CPPFLAGS) -DPLUGIN_KIND=1
topology_tree_la_LDFLAGS = $(PLUGIN_LDFLAGS)
topology_tree_la_LIBADD = libstrata.la

topology_block_la_SOURCES = $(TOPOLOGY_SOURCES)
topology_block_la_CPPFLAGS = $(AM_CPPFLAGS) -DPLUGIN_KIND=2
topology_block_la_LDFLAGS = $(PLUGIN_LDFLAGS)
topology_block_la_LIBADD = libstrata.la

TOPOLOGY_SOURCES = plugins/entry/topology.h
include plugins/entry/Makefile.am
include plugins/slurmd/Makefile.am

# Slurm looks only at the .so files.
install-data-hook:
	cd $(DESTDIR)$(stratadir) && rm -f $(strata_LTLIBRARIES)

uninstall-local:
	cd $(DESTDIR)$(stratadir) && rm -f $(strata_LTLIBRARIES:.la=.so)
