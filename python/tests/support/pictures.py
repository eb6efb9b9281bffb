# SPDX-License-Identifier: GPL-3.0-or-later
"""Finds things in a display's frame. A panel is (left, top, width, height)."""

import numpy as np

GRID, LIVE = (0x39, 0x44, 0x5A), (0xF2, 0xF5, 0xFA)


def spectrum_panels(picture):
    """Every panel that spans most of the width, by its frame."""
    frame = (picture[:, :, :3] == GRID).all(axis=2)
    rows = np.flatnonzero(frame.sum(axis=1) > picture.shape[1] / 2)
    edge = np.flatnonzero(frame[rows[0]])
    left = edge[0] + 1
    width = np.argmin(frame[rows[0], left:]) - 1
    return [(left, top + 1, width, bottom - top - 1) for top, bottom in rows.reshape(-1, 2)]


def chart_panel(picture):
    (panel,) = spectrum_panels(picture)
    return panel


def lit(pixels):
    """Where a chart's first trace shines. The grid is grey."""
    return pixels[:, :, 2].astype(int) - pixels[:, :, 0] > 25


def inside(picture, panel):
    left, top, width, height = panel
    return picture[top : top + height, left : left + width, :3].astype(int)


def peak_in(picture, panel):
    """How far across and down the traces' highest point is, from 0 to 1."""
    pixels = inside(picture, panel)
    lit = (pixels[:, :, 0] > 200) & (pixels[:, :, 1] > 130)
    row = lit.any(axis=1).argmax()
    return (np.flatnonzero(lit[row]).mean() + 0.5) / panel[2], (row + 1) / panel[3]
