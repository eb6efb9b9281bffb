# SPDX-License-Identifier: GPL-3.0-or-later
"""Blocks that watch a stream for a level or a pattern."""
