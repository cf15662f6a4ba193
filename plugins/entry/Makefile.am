# SPDX-License-Identifier: GPL-2.0-or-later

strata_LTLIBRARIES += spank_strata.la

# The plugin for no topology has another name from 25.05 on.
if SLURM_2411
TOPOLOGY_SOURCES += plugins/entry/topology_2411.c
strata_LTLIBRARIES += topology_default.la
else
TOPOLOGY_SOURCES += plugins/entry/topology_2505.c
strata_LTLIBRARIES += topology_flat.la
endif

topology_default_la_SOURCES = $(TOPOLOGY_SOURCES)
topology_default_la_CPPFLAGS = $(AM_CPPFLAGS) -DPLUGIN_KIND=0
topology_default_la_LDFLAGS = $(PLUGIN_LDFLAGS)
topology_default_la_LIBADD = libstrata.la

topology_flat_la_SOURCES = $(TOPOLOGY_SOURCES)
topology_flat_la_CPPFLAGS = $(AM_CPPFLAGS) -DPLUGIN_KIND=0
topology_flat_la_LDFLAGS = $(PLUGIN_LDFLAGS)
topology_flat_la_LIBADD = libstrata.la

spank_strata_la_SOURCES = plugins/entry/spank.c
spank_strata_la_LDFLAGS = $(PLUGIN_LDFLAGS)
