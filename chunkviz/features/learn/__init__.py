"""Learn: the lesson. It alone may import other features, since it shows them."""
