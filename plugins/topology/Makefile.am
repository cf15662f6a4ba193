# SPDX-License-Identifier: GPL-2.0-or-later

libstrata_la_SOURCES += \
	plugins/topology/address.c \
	plugins/topology/internal.h \
	plugins/topology/load.c \
	plugins/topology/members.c \
	plugins/topology/route.c \
	plugins/topology/site.c \
	plugins/topology/topoinfo.c \
	plugins/topology/topology.h
