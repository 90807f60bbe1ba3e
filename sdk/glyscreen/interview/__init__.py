"""What to ask next, and the terminal's way of asking."""
