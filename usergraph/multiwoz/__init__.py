"""All that knows ConvLab and MultiWOZ."""
