"""Data and training for the `local` reader."""
