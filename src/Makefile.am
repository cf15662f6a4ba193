# SPDX-License-Identifier: GPL-2.0-or-later

noinst_LTLIBRARIES += libcore.la
libcore_la_LIBADD = $(YAML_LIBS)
libcore_la_SOURCES =
include src/util/Makefile.am
include src/model/Makefile.am
include src/config/Makefile.am
include src/ledger/Makefile.am
include src/place/Makefile.am
include src/sched/Makefile.am

bin_PROGRAMS = strata
strata_CPPFLAGS = $(AM_CPPFLAGS) $(JSON_CFLAGS) -DSTRATA_PLUGINS='"$(stratadir)"' \
	-DSLURM_PLUGINS='"$(SLURM_PLUGINS)"'
strata_LDFLAGS = $(SLURM_RPATH)
strata_LDADD = libcore.la $(JSON_LIBS) $(SLURM_LIBS)
strata_SOURCES =
include src/cli/Makefile.am
