# SPDX-License-Identifier: GPL-2.0-or-later

noinst_LTLIBRARIES += libcore.la
libcore_la_LIBADD = $(YAML_LIBS)
libcore_la_SOURCES =
include src/util/Makefile.am
include src/model/Makefile.am
include src/config/Makefile.am
include src/price/Makefile.am
include src/ledger/Makefile.am
include src/format/Makefile.am
include src/power/Makefile.am
include src/throttle/Makefile.am
include src/place/Makefile.am
include src/sched/Makefile.am

noinst_LTLIBRARIES += libworkload.la
libworkload_la_CPPFLAGS = $(AM_CPPFLAGS) $(JSON_CFLAGS)
libworkload_la_LIBADD = $(JSON_LIBS) -lm
libworkload_la_SOURCES =
include src/workload/Makefile.am

bin_PROGRAMS = strata
strata_CPPFLAGS = $(AM_CPPFLAGS) $(JSON_CFLAGS) -DSTRATA_PLUGINS='"$(stratadir)"' \
	-DSLURM_PLUGINS='"$(SLURM_PLUGINS)"' \
	-DSLURM_DAEMONS='"$(SLURM_PREFIX)/sbin"'
strata_LDFLAGS = $(SLURM_RPATH)
strata_LDADD = libworkload.la libcore.la $(JSON_LIBS) $(SLURM_LIBS) -lm
strata_SOURCES =
include src/cli/Makefile.am
include src/simulate/Makefile.am

# It stands in for calls that a sanitizer would intercept.
libstrata_replay_la_SOURCES = src/simulate/preload.c
libstrata_replay_la_CFLAGS = -std=gnu11 -pthread $(WARN_CFLAGS)
libstrata_replay_la_LDFLAGS = -module -avoid-version
libstrata_replay_la_LIBADD = -ldl
