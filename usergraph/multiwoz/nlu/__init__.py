"""The language understanding of ConvLab's bots, trained on its templates."""
