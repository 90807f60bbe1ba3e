"""Files to text cells and back. What the cells mean is the business of `glyscreen.columns`."""
