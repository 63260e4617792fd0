# SPDX-License-Identifier: GPL-2.0
# An empty package that has a name, and may need or give others.
Name: %{package_name}
Version: 6.0.0
Release: 1
Summary: Stands in for a package of the distribution
License: GPL-2.0-only
%{?needs:Requires: %{needs}}
%{?gives:Provides: %{gives}}

%description
%files
