"""Networks, data, training and export for Degrain."""
