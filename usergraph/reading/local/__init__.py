"""The `local` reader: a small trained model, with code for the values."""
