# SPDX-License-Identifier: GPL-2.0-or-later
# rpmbuild -tb --define 'slurm_source DIR' slurm-strata-VERSION.tar.gz
# DIR is the installed Slurm's source, after its configure has run.

%{!?slurm_source:%{error:define slurm_source as Slurm's configured source folder}}
%global slurm_version %(rpm -q --qf '%%{VERSION}-%%{RELEASE}' slurm)

# Clients load the plugins too, and lack the controller's symbols.
%undefine _hardened_build
%undefine _strict_symbol_defs_build
%global _lto_cflags %{nil}
%global __requires_exclude ^lib(slurmfull|strata)\\.so
%global __provides_exclude_from ^%{_libdir}/slurm-strata/
# The command finds libslurmfull.so by its run path.
%global __brp_check_rpaths %{nil}

Name:           slurm-strata
Version:        0.2.0
Release:        1%{?dist}
Summary:        Exact switch, block and layered-resource placement for Slurm
License:        GPL-2.0-or-later
Source0:        %{name}-%{version}.tar.gz
BuildRequires:  gcc make pkgconfig(yaml-0.1) pkgconfig(json-c) pkgconfig(check)
BuildRequires:  pkgconfig(powercap) slurm
Requires:       slurm = %{slurm_version}

%description
Plugins that an unpatched slurmctld loads to place jobs under switch, block and
layered limits such as power per rack, and the strata command to check and show
them.

%prep
%autosetup

%build
%configure --with-slurm-source=%{slurm_source} --with-slurm-prefix=%{_prefix}
%make_build

%check
%make_build check

%install
%make_install docdir=%{_docdir}/%{name}

%files
%license COPYING
%{_bindir}/strata
%{_libdir}/slurm-strata/
%{_datadir}/bash-completion/completions/strata
%{_docdir}/%{name}/
%{_mandir}/man1/strata.1*
%{_mandir}/man5/strata-*.5*
