"""Sorts SpikeInterface's recordings with spikesort."""

from spikesort.adapter import read, sort
from spikesort.command import SpikesortError

__all__ = ["SpikesortError", "read", "sort"]
