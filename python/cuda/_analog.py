# SPDX-License-Identifier: GPL-3.0-or-later
"""Analog transmitters and receivers, as hierarchies of GPU blocks."""

__all__: list[str] = []
