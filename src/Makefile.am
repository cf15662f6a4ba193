# SPDX-License-Identifier: GPL-2.0-or-later

noinst_LTLIBRARIES += libcore.la
libcore_la_LIBADD = $(YAML_LIBS)
libcore_la_SOURCES = \
	src/config/config.c \
	src/config/config.h \
	src/config/coverage.c \
	src/config/diag.c \
	src/config/diag.h \
	src/config/document.c \
	src/config/document.h \
	src/config/forms.c \
	src/config/item.c \
	src/config/keyvalue.c \
	src/config/keyvalue.h \
	src/config/layers.c \
	src/config/layers.h \
	src/config/reader.c \
	src/config/reader.h \
	src/config/resources.c \
	src/config/topology_build.c \
	src/config/topology_build.h \
	src/config/topology_conf.c \
	src/config/topology_yaml.c \
	src/ledger/charge.c \
	src/ledger/charge.h \
	src/ledger/ledger.c \
	src/ledger/ledger.h \
	src/ledger/licence.c \
	src/ledger/licence.h \
	src/ledger/record.c \
	src/ledger/record.h \
	src/ledger/request.c \
	src/ledger/request.h \
	src/ledger/room.c \
	src/ledger/room.h \
	src/ledger/starts.c \
	src/ledger/starts.h \
	src/ledger/viewpoint.h \
	src/model/membership.c \
	src/model/membership.h \
	src/model/model.c \
	src/model/model.h \
	src/model/move.c \
	src/model/move.h \
	src/model/topology.c \
	src/model/topology.h \
	src/place/cells.c \
	src/place/cover.c \
	src/place/exhaust.c \
	src/place/explain.c \
	src/place/fill.c \
	src/place/offer.c \
	src/place/offer.h \
	src/place/pins.c \
	src/place/place.c \
	src/place/place.h \
	src/place/prefer.c \
	src/place/run.c \
	src/place/scatter.c \
	src/place/scopes.c \
	src/place/search.h \
	src/place/segments.c \
	src/place/solution.c \
	src/place/solution.h \
	src/place/supply.c \
	src/place/supply.h \
	src/place/task.c \
	src/place/task.h \
	src/place/tighten.c \
	src/util/arena.c \
	src/util/arena.h \
	src/util/base.h \
	src/util/hosts.c \
	src/util/hosts.h \
	src/util/names.c \
	src/util/names.h \
	src/util/number.c \
	src/util/number.h \
	src/util/sort.c \
	src/util/sort.h

bin_PROGRAMS = strata
strata_CPPFLAGS = $(AM_CPPFLAGS) $(JSON_CFLAGS) -DSTRATA_PLUGINS='"$(stratadir)"' \
	-DSLURM_PLUGINS='"$(SLURM_PLUGINS)"'
strata_LDFLAGS = $(SLURM_RPATH)
strata_LDADD = libcore.la $(JSON_LIBS) $(SLURM_LIBS)
strata_SOURCES = \
	src/cli/charges.c \
	src/cli/charges.h \
	src/cli/check.c \
	src/cli/command.h \
	src/cli/live.c \
	src/cli/main.c \
	src/cli/metrics.c \
	src/cli/outline.c \
	src/cli/outline.h \
	src/cli/output.c \
	src/cli/output.h \
	src/cli/picture.c \
	src/cli/settings.c \
	src/cli/settings.h \
	src/cli/show.c \
	src/cli/view.c \
	src/cli/view.h \
	src/cli/what_if.c \
	src/cli/why.c
