# SPDX-License-Identifier: GPL-3.0-or-later
"""Digital modulators, as hierarchies of GPU blocks."""

__all__: list[str] = []
