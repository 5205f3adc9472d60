"""DeamNet and VDN, each at the paper's size and at a compact size."""
