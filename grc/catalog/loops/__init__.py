# SPDX-License-Identifier: GPL-3.0-or-later
"""Feedback loops: gain, carrier and clock."""
