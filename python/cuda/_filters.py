# SPDX-License-Identifier: GPL-3.0-or-later
"""Filters that design their own taps, as hierarchies of GPU blocks."""

__all__: list[str] = []
