# SPDX-License-Identifier: GPL-2.0-or-later

# libstrata.so has the core, the adapters and the state that they share. Each
# plugin is only its entry points. Binding must be lazy, since clients load the
# plugins too and lack most of the controller's functions.
strata_LTLIBRARIES = libstrata.la select_cons_tres.la job_submit_strata.la \
	topology_tree.la topology_block.la
EXTRA_DIST += plugins/libstrata.map plugins/plugin.map

SHARED_LDFLAGS = -avoid-version -Wl,-z,lazy
PLUGIN_LDFLAGS = -module $(SHARED_LDFLAGS) \
	-Wl,--version-script=$(srcdir)/plugins/plugin.map

libstrata_la_LDFLAGS = $(SHARED_LDFLAGS) -Wl,-z,nodelete \
	-Wl,--version-script=$(srcdir)/plugins/libstrata.map
libstrata_la_LIBADD = libcore.la libhelpers.la -ldl
libstrata_la_SOURCES = \
	plugins/common/bits.h \
	plugins/common/hash.h \
	plugins/common/job.c \
	plugins/common/job.h \
	plugins/common/shape.c \
	plugins/common/shape.h \
	plugins/common/site.c \
	plugins/common/site.h \
	plugins/common/survey.h \
	plugins/common/weight.h \
	plugins/compat/client.h \
	plugins/compat/compat.c \
	plugins/compat/compat.h \
	plugins/compat/native.c \
	plugins/compat/one_node.c \
	plugins/compat/weak.h \
	plugins/job_submit/feasible.c \
	plugins/job_submit/feasible.h \
	plugins/job_submit/hooks.h \
	plugins/job_submit/submit.c \
	plugins/select/attempt.c \
	plugins/select/attempt.h \
	plugins/select/books.c \
	plugins/select/books.h \
	plugins/select/cut.c \
	plugins/select/cut.h \
	plugins/select/forecast.c \
	plugins/select/forecast.h \
	plugins/select/hardware.c \
	plugins/select/hardware.h \
	plugins/select/hooks.h \
	plugins/select/job_test.c \
	plugins/select/life.c \
	plugins/select/likeness.c \
	plugins/select/likeness.h \
	plugins/select/plan.c \
	plugins/select/plan.h \
	plugins/select/preempt.c \
	plugins/select/preempt.h \
	plugins/select/refresh.c \
	plugins/select/refresh.h \
	plugins/select/reservations.c \
	plugins/select/reservations.h \
	plugins/select/rows.c \
	plugins/select/rows.h \
	plugins/select/shortcut.c \
	plugins/select/shortcut.h \
	plugins/select/startup.c \
	plugins/select/stock.c \
	plugins/select/stock.h \
	plugins/select/stretch.c \
	plugins/select/stretch.h \
	plugins/select/usage.c \
	plugins/select/usage.h \
	plugins/spank/variable.h \
	plugins/topology/address.c \
	plugins/topology/assign.c \
	plugins/topology/assign.h \
	plugins/topology/candidates.c \
	plugins/topology/candidates.h \
	plugins/topology/choose.c \
	plugins/topology/cores.c \
	plugins/topology/cores.h \
	plugins/topology/future.c \
	plugins/topology/future.h \
	plugins/topology/guess.c \
	plugins/topology/guess.h \
	plugins/topology/hooks.h \
	plugins/topology/members.c \
	plugins/topology/round.c \
	plugins/topology/round.h \
	plugins/topology/route.c \
	plugins/topology/rows.c

# Slurm's per-node core and GRES helpers, compiled from its own tree.
SLURM_HELPERS = slurm_common_topo.c slurm_eval_nodes.c slurm_gres_filter.c \
	slurm_gres_sched.c
noinst_LTLIBRARIES += libhelpers.la
nodist_libhelpers_la_SOURCES = $(SLURM_HELPERS)
libhelpers_la_CPPFLAGS = $(SLURM_CPPFLAGS) -include config.h \
	-include $(srcdir)/plugins/compat/weak.h
libhelpers_la_CFLAGS = -w -pthread -fno-strict-aliasing
CLEANFILES += $(SLURM_HELPERS)

$(SLURM_HELPERS):
	$(AM_V_GEN)echo '#include "src/plugins/topology/common/$(@:slurm_%=%)"' >$@

select_cons_tres_la_SOURCES = plugins/compat/select_plugin.c
select_cons_tres_la_LDFLAGS = $(PLUGIN_LDFLAGS)
select_cons_tres_la_LIBADD = libstrata.la

job_submit_strata_la_SOURCES = plugins/job_submit/plugin.c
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

TOPOLOGY_SOURCES = plugins/compat/topology_plugin.h
include plugins/compat/Makefile.am

# Slurm looks only at the .so files.
install-data-hook:
	cd $(DESTDIR)$(stratadir) && rm -f $(strata_LTLIBRARIES)

uninstall-local:
	cd $(DESTDIR)$(stratadir) && rm -f $(strata_LTLIBRARIES:.la=.so)
