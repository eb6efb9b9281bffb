# SPDX-License-Identifier: GPL-3.0-or-later
"""Blocks that make each output value from the input values at the same place."""
