# SPDX-License-Identifier: GPL-3.0-or-later
"""Blocks that move items of any type without looking into them."""
