# SPDX-License-Identifier: GPL-3.0-or-later
"""Blocks whose output depends on earlier items too."""
