"""The MultiWOZ benchmark, and all code that depends on ConvLab: goals, bots, a user simulator and a scorer."""
