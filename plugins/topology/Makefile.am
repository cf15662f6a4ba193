# SPDX-License-Identifier: GPL-2.0-or-later

libstrata_la_SOURCES += \
	plugins/topology/address.c \
	plugins/topology/load.c \
	plugins/topology/load.h \
	plugins/topology/members.c \
	plugins/topology/route.c \
	plugins/topology/site.c \
	plugins/topology/site.h \
	plugins/topology/topoinfo.c \
	plugins/topology/topology.h
