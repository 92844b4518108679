"""Rule-based bots with bugs to switch on. README.md has the interface."""
