# SPDX-License-Identifier: GPL-3.0-or-later
"""Moves flowgraphs of stock blocks to the GPU: in a running script, or in a .grc file.

A script goes on making and holding stock blocks, so their types and names are what it expects.
`recipes` notes how each was made, and `wiring` how it is connected. As a flowgraph starts,
`flat_graph` lists its blocks, `choice` says which of them move, and `takeover` connects twins in
their place. From then on a moved block's methods act on its twin.

docs/moving.md has what users see of this.
"""
