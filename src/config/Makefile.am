# SPDX-License-Identifier: GPL-2.0-or-later

libcore_la_SOURCES += \
	src/config/config.c \
	src/config/config.h \
	src/config/diag.c \
	src/config/slurm_names.c \
	src/config/snapshot.c \
	src/config/sources.c \
	src/config/lint/likely_mistakes.c \
	src/config/lint/lint.h \
	src/config/lint/node_coverage.c \
	src/config/lint/slurm_settings.c \
	src/config/lint/stock_syntax.c \
	src/config/parse/keyvalue.c \
	src/config/parse/parse.h \
	src/config/parse/reader.c \
	src/config/parse/yaml_access.c \
	src/config/parse/yaml_tree.c \
	src/config/resources/amounts.c \
	src/config/resources/hardware_keys.c \
	src/config/resources/layers.c \
	src/config/resources/layers_read.c \
	src/config/resources/rates.c \
	src/config/resources/resources.c \
	src/config/resources/resources.h \
	src/config/resources/throttle_key.c \
	src/config/topology/build.c \
	src/config/topology/ring_torus.c \
	src/config/topology/topology.h \
	src/config/topology/topology_conf.c \
	src/config/topology/topology_yaml.c
