"""Training pairs: clean pictures, simulated noise and real phone noise."""
