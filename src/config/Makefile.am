# SPDX-License-Identifier: GPL-2.0-or-later

libcore_la_SOURCES += \
	src/config/amounts.c \
	src/config/amounts.h \
	src/config/config.c \
	src/config/config.h \
	src/config/control.c \
	src/config/control.h \
	src/config/coverage.c \
	src/config/diag.c \
	src/config/diag.h \
	src/config/document.c \
	src/config/document.h \
	src/config/foreign.c \
	src/config/foreign.h \
	src/config/forms.c \
	src/config/intent.c \
	src/config/item.c \
	src/config/keyvalue.c \
	src/config/keyvalue.h \
	src/config/layers.c \
	src/config/layers.h \
	src/config/layers_read.c \
	src/config/layers_read.h \
	src/config/needs.c \
	src/config/needs.h \
	src/config/rates.c \
	src/config/rates.h \
	src/config/reader.c \
	src/config/reader.h \
	src/config/resources.c \
	src/config/slurm_names.c \
	src/config/slurm_names.h \
	src/config/snapshot.c \
	src/config/snapshot.h \
	src/config/sources.c \
	src/config/sources.h \
	src/config/topology_build.c \
	src/config/topology_build.h \
	src/config/topology_conf.c \
	src/config/topology_yaml.c
