# SPDX-License-Identifier: GPL-3.0-or-later
"""The terms in which blocks are described."""
