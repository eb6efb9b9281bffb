# SPDX-License-Identifier: GPL-3.0-or-later
"""Derives files from the catalog. Each module writes one kind."""
