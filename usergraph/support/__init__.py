"""Utilities that the other layers share: the cache, plug-ins, seeds, secrets, threads and the console."""
