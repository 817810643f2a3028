"""Free text: telling it from other words, placing it in the distance, and finding its telling words."""
